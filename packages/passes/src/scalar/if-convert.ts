import type { BasicBlock, BranchInst } from "sandbox-ir";
import * as z from "zod/mini";
import { isSafeToSpeculate, postOrder, reversePostOrder } from "#analysis";
import { definePass, type PassContext } from "../manager/pass.js";
import {
  type Conditional,
  conditionalAt,
  flattenConditional,
  mergeSuccessor,
  simplifyInstructions,
} from "../utils/index.js";

const MAX_SPECULATED = 32;

const options = z.object({
  /** The cost of a wrong guess, which is paid as often as the rarer way is taken. */
  mispredict: z._default(z.number().check(z.gte(0)), 8),
});

function convert(conditional: Conditional, pass: PassContext<z.infer<typeof options>>): boolean {
  const { head, arms, body } = conditional;
  const branch = head.terminator as BranchInst;
  const obstacle = body.find((inst) => !isSafeToSpeculate(inst));
  if (obstacle !== undefined || body.length > MAX_SPECULATED) {
    const reason = obstacle
      ? `this ${obstacle.opcode} must not run on the other path`
      : `its arms have more than ${MAX_SPECULATED} instructions`;
    pass.remark(`branch kept: ${reason}`, obstacle ?? branch);
    return false;
  }

  const { costModel } = pass;
  const [taken, notTaken] = branch.branchWeights?.map(Number) ?? [1, 1];
  const odds = taken + notTaken > 0 ? taken / (taken + notTaken) : 0.5;
  const first = branch.successors[0];
  const chanceOf = (arm: BasicBlock): number => (arm === first ? odds : 1 - odds);
  const branching = arms.reduce(
    (sum, arm) => sum + chanceOf(arm) * costModel.blockCost(arm),
    pass.options.mispredict * Math.min(odds, 1 - odds),
  );
  return pass.attempt(
    "turn a branch into selects",
    () => {
      flattenConditional(conditional);
      simplifyInstructions([head]);
    },
    { at: branch, cost: () => costModel.blockCost(head) + (branch.isErased ? 0 : branching) },
  );
}

export const ifConvert = definePass({
  name: "if-convert",
  description: "Try to turn each if into selects, and keep that if it is expected to run faster",
  options,
  runOnFunction(fn, pass) {
    let changed = false;
    // Inner ifs go first. A long join is merged only at the end, or each merge would move all that follows.
    for (const head of postOrder(fn)) {
      const conditional = head.isErased ? null : conditionalAt(head);
      if (conditional === null || !convert(conditional, pass)) continue;
      pass.count("branches converted");
      mergeSuccessor(head, (join) => join.instructions.length <= MAX_SPECULATED);
      changed = true;
    }
    if (changed) for (const block of reversePostOrder(fn)) while (!block.isErased && mergeSuccessor(block));
  },
});
