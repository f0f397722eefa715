import { CallInst, type Instruction, type IRFunction, LoadInst } from "sandbox-ir";
import {
  type AliasAnalysis,
  aliasAnalysis,
  isSafeToSpeculate,
  type Loop,
  loopInfo,
  transfersExecution,
} from "#analysis";
import { definePass, type PassContext } from "../manager/pass.js";
import { ensurePreheader, hoist, isExpression } from "../utils/index.js";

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

function hoistFrom(loop: Loop, fn: IRFunction, pass: PassContext): void {
  const instructions = loop.blocks.flatMap((block) => block.instructions);
  const writes = instructions.filter((inst) => inst.mayWriteToMemory);
  const aliases = aliasAnalysis(fn);
  let destination: Instruction | null = null;
  // Whether entering the loop means reaching the instruction.
  let alwaysRuns = true;
  for (const inst of instructions) {
    if (isCandidate(inst) && inst.operands.every((operand) => loop.isInvariant(operand))) {
      const reason = obstacle(inst, alwaysRuns, writes, aliases);
      if (reason === null) {
        destination ??= ensurePreheader(loop)?.terminator ?? null;
        if (destination === null) {
          pass.remark("not hoisted: the loop cannot be given a preheader", inst);
          return;
        }
        hoist(inst, destination);
        pass.count("instructions hoisted");
        continue;
      }
      pass.remark(`not hoisted: ${reason}`, inst);
    }
    alwaysRuns &&= !inst.isTerminator && transfersExecution(inst);
  }
}

/** Outer loops go first, so that an instruction moves once, as far as it can. */
export const licm = definePass({
  name: "licm",
  description: "Hoist what is the same in every iteration out of its loop",
  runOnFunction(fn, pass) {
    for (const loop of loopInfo(fn).loops.toReversed()) if (loop.depth <= MAX_DEPTH) hoistFrom(loop, fn, pass);
  },
});
