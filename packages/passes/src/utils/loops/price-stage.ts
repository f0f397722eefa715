// A stage of `splitLoop` on its own, to see what it costs. It is built in blocks that nothing leads to, and stand-ins
// take the place of the trip count and of the invariants. So it needs no guard, check or remainder, and no analysis
// is computed again.

import {
  BasicBlock,
  ConstantInt,
  FreezeInst,
  IRBuilder,
  type IRFunction,
  PoisonValue,
  type Type,
  type Value,
} from "sandbox-ir";
import { type CostModel, type Expression, type PartPrice, type Recurrence, scalarEvolution } from "#analysis";
import { eraseDeadCodeIn } from "../dead-code.js";
import type { SimpleLoop } from "./simple-loop.js";
import { blocksFrom, Splitter, type Stage } from "./splitter.js";

export interface StagePrice extends PartPrice {
  /** What its body costs if it has no backedge. */
  readonly once: number;
}

/** Builds a stage as the first and only one for a loop, prices one round of it with its set-up, and reverts it. */
export function priceStage(loop: SimpleLoop, stage: Stage, model: CostModel): StagePrice {
  const { header, snapshot } = loop;
  const fn = header.parent as IRFunction;
  const values = new Map(header.phis.map((phi) => [phi, loop.initialValue(phi)]));
  const recurrences = new Map<Value, Recurrence>();
  for (const phi of header.phis) {
    const recurrence = scalarEvolution(fn).recurrence(phi, snapshot);
    if (recurrence !== null) recurrences.set(phi, recurrence);
  }

  return fn.context.transaction((transaction) => {
    const [standIns, from, resume] = [0, 1, 2].map(() => BasicBlock.create(fn));
    new IRBuilder({ atEnd: resume }).unreachable();
    new IRBuilder({ atEnd: from }).br(resume);
    const before = new IRBuilder({ atEnd: standIns }).br(from);
    const standIn = (type: Type): Value => FreezeInst.create(PoisonValue.get(type), { before });
    const known: [Expression, Value][] = [];
    const expand = (expression: Expression): Value => {
      if (expression.constant !== null && expression.type.isInteger)
        return ConstantInt.get(expression.type, expression.constant);
      const value = known.find(([other]) => other.equals(expression))?.[1] ?? standIn(expression.type);
      known.push([expression, value]);
      return value;
    };

    const total = standIn(fn.context.i64);
    const start = { from, done: ConstantInt.get(total.type, 0), values };
    const original = { loop, snapshot, recurrences, total, resume, expand };
    const splitter = new Splitter(original, true, start, stage.step + 1);
    const main = splitter.addStage(stage, true);
    // What the stage hands on is part of its price, so it gets a user.
    for (const value of main.progress(total).values.values()) FreezeInst.create(value, { atStart: resume });
    eraseDeadCodeIn(blocksFrom(from, new Set([resume])));
    const price = model.priceBetween(from, [resume]);
    const once = splitter.mains[0].blocks.reduce((sum, block) => sum + model.blockCost(block), 0);
    transaction.revert();
    return { ...price, once };
  });
}
