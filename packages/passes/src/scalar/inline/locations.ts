import { type BasicBlock, CallBase, MDNode } from "sandbox-ir";
import { renewLoopIds } from "../../utils/index.js";

const isLocation = (node: unknown): node is MDNode => node instanceof MDNode && node.kind === "DILocation";

/**
 * Ends the `inlinedAt` chain of every copied location with the call's. If either side has no debug
 * info, the copies all stand at the call, and their variables are dropped.
 */
export function relocate(blocks: readonly BasicBlock[], call: CallBase): void {
  const { context, debugLoc } = call;
  const describesBoth =
    debugLoc !== null && call.calledFunction?.getMetadata("dbg") && call.function?.getMetadata("dbg");
  // It is distinct so that two calls in one place keep their variables apart.
  const site = describesBoth ? MDNode.getDI(context, "DILocation", debugLoc.fields, { distinct: true }) : null;
  // The call itself may lack a location where the copied calls need one.
  const scope = call.function?.getMetadata("dbg");
  const ofCalls = debugLoc ?? (scope ? MDNode.getDI(context, "DILocation", { line: 0, scope }) : null);
  const moved = new Map<MDNode, MDNode>();

  const move = (location: MDNode, root: MDNode): MDNode => {
    const chain: MDNode[] = [];
    let link: unknown = location;
    for (; isLocation(link) && !moved.has(link); link = link.getField("inlinedAt")) chain.push(link);
    let inlinedAt = moved.get(link as MDNode) ?? root;
    for (const each of chain.reverse()) {
      inlinedAt = each.withFields({ inlinedAt });
      moved.set(each, inlinedAt);
    }
    return inlinedAt;
  };

  for (const inst of blocks.flatMap((block) => block.instructions)) {
    for (const record of inst.debugRecords) {
      if (site === null) record.eraseFromParent();
      else record.setDebugLoc(move(record.debugLoc, site));
    }
    if (site !== null && inst.debugLoc !== null) inst.setDebugLoc(move(inst.debugLoc, site));
    else if (inst instanceof CallBase) inst.setDebugLoc(ofCalls);
    else if (site === null) inst.setDebugLoc(inst.opcode === "alloca" ? null : debugLoc);
  }
  renewLoopIds(blocks, (location) => site && move(location, site));
}
