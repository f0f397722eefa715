import { CallInst, type Instruction, type IRFunction, LoadInst } from "sandbox-ir";
import { type AliasAnalysis, aliasAnalysis, isSafeToSpeculate, transfersExecution } from "#analysis";
import { definePass, type PassContext } from "../manager/pass.js";
import { hoist, invariantLocations, isExpression, promoteLocation, type SimpleLoop } from "../utils/index.js";
import { simpleLoopsOf } from "./canonical-forms.js";

// Each load is compared with each write, and each instruction is seen once for each loop around it.
const MAX_WRITES = 64;
const MAX_DEPTH = 16;

/** Why an instruction with invariant operands must stay in its loop, or null if it need not. */
function obstacle(
  inst: Instruction,
  alwaysRuns: boolean,
  writes: readonly Instruction[],
  aliases: AliasAnalysis,
): string | null {
  if (!alwaysRuns && !isSafeToSpeculate(inst)) return "it may trap, and may not run at all";
  if (!(inst instanceof LoadInst)) return inst.mayReadFromMemory ? "it reads memory" : null;
  if (writes.length > MAX_WRITES) return `the loop has more than ${MAX_WRITES} writes`;
  const isWritten = writes.some((write) => aliases.mayWrite(write, inst, { acrossIterations: true }));
  return isWritten ? "the loop may write its memory" : null;
}

function isCandidate(inst: Instruction): boolean {
  if (inst instanceof LoadInst) return inst.isSimple;
  return (
    isExpression(inst) && !(inst instanceof CallInst && (inst.mayHaveSideEffects || inst.hasFnAttr("noduplicate")))
  );
}

function hoistFrom(loop: SimpleLoop, fn: IRFunction, pass: PassContext): void {
  const instructions = loop.blocks.flatMap((block) => block.instructions);
  const writes = instructions.filter((inst) => inst.mayWriteToMemory);
  const aliases = aliasAnalysis(fn);
  const destination = loop.preheader.terminator as Instruction;
  // Whether entering the loop means reaching the instruction.
  let alwaysRuns = true;
  for (const inst of instructions) {
    if (isCandidate(inst) && inst.operands.every((operand) => loop.isInvariant(operand))) {
      const reason = obstacle(inst, alwaysRuns, writes, aliases);
      if (reason === null) {
        // The type of an access that is sure to happen holds before the loop too.
        const tbaa = alwaysRuns ? inst.getMetadata("tbaa") : null;
        hoist(inst, destination);
        if (tbaa !== null) inst.setMetadata("tbaa", tbaa);
        pass.count("instructions hoisted");
        continue;
      }
      pass.remark(`not hoisted: ${reason}`, inst);
    }
    alwaysRuns &&= inst.isTerminator ? fallsThrough(inst) : transfersExecution(inst);
  }
}

/** Whether a terminator just continues its block in another. */
const fallsThrough = ({ successors }: Instruction): boolean =>
  successors.length === 1 && successors[0].singlePredecessor !== null;

function promoteIn(loop: SimpleLoop, pass: PassContext): void {
  for (const location of invariantLocations(loop)) {
    const { accesses, conflicts, obstacle } = location;
    const hasLoads = accesses.some((access) => access instanceof LoadInst);
    if (obstacle === null && conflicts.length === 0) {
      promoteLocation(loop, location);
      pass.count("locations promoted");
    } else if (obstacle === null && hasLoads && !conflicts.some((inst) => inst.mayWriteToMemory)) {
      promoteLocation(loop, location, { keepStores: true });
      pass.count("locations no longer loaded");
    } else pass.remark(`not kept in a register: ${obstacle ?? "the loop may access it in another way"}`, accesses[0]);
  }
}

export const licm = definePass({
  name: "licm",
  description: "Hoist what is the same in every iteration out of its loop, and keep its memory locations in registers",
  runOnFunction(fn, pass) {
    const loops = simpleLoopsOf(fn, pass).filter((loop) => loop.snapshot.depth <= MAX_DEPTH);
    // Outer loops go first, so that an instruction moves once, as far as it can.
    for (const loop of loops.toReversed()) hoistFrom(loop, fn, pass);
    // Inner loops go first, so that the load and the stores around one can leave the next loop too.
    for (const loop of loops) promoteIn(loop, pass);
  },
});
