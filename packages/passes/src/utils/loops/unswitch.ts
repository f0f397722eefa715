import { BranchInst, type Instruction, IRError, type IRFunction, replaceTerminator, type Value } from "sandbox-ir";
import { loopInfo } from "#analysis";
import { simplifyBlocks } from "../simplify.js";
import { versionLoop } from "./copies.js";
import type { SimpleLoop } from "./simple-loop.js";
import { restoreForm } from "./simplify.js";

/** The branches on invariants that choose between two ways round a loop. Those of its inner loops are not listed. */
export function invariantBranches(loop: SimpleLoop): BranchInst[] {
  const { snapshot, blocks, header } = loop;
  const loops = loopInfo(header.parent as IRFunction);
  // In a cycle with several entries, one of the two ways might lead only back to the branch.
  if (loops.hasIrreducibleCycle) return [];
  return blocks.flatMap(({ terminator: branch }) => {
    if (!(branch instanceof BranchInst) || branch.condition === null || !loop.isInvariant(branch.condition)) return [];
    const staysInside = branch.successors.every((to) => loop.contains(to));
    return staysInside && loops.loopFor(branch.parent) === snapshot ? [branch] : [];
  });
}

/** Takes one of the `invariantBranches` out of a loop. Returns the loops for a true and for a false condition. */
export function unswitchLoop(loop: SimpleLoop, branch: BranchInst): [SimpleLoop, SimpleLoop] {
  if (!invariantBranches(loop).includes(branch))
    throw new IRError(
      `cannot unswitch the loop ${loop.header.ref} on ${branch}: it is not one of its invariant branches`,
    );
  const { preheader } = loop;
  const { checked, fallback, copyOf } = versionLoop(loop, branch.condition as Value);
  preheader.terminator?.setMetadata("prof", branch.getMetadata("prof"));
  const branches: Instruction[] = [branch, copyOf(branch)];
  for (const [way, version] of [checked, fallback].entries()) {
    const { blocks } = version;
    replaceTerminator(branches[way], BranchInst.create(branches[way].successors[way]));
    simplifyBlocks(blocks, { keepEdges: true });
  }
  return [restoreForm(checked), restoreForm(fallback)];
}
