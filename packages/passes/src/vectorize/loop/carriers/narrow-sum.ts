// A wide sum of narrow terms would spend most of its time extending them. Flags are counted as the bits of
// a mask instead, and bytes are added to their neighbours within the register that holds them.

import { ConstantInt, Instruction, IntegerType, type IRBuilder, type Value } from "sandbox-ir";
import { elementsOf, widen } from "../../shared/lanes.js";
import type { CarrierCode, CarrierRule } from "../carrier.js";
import type { VectorStage } from "../stage.js";
import { carryReduction } from "./reduction.js";

export const carryNarrowSum: CarrierRule = (phi, reduction, loop) => {
  if (reduction?.kind !== "reduction" || reduction.chain.length !== 1 || reduction.update.opcode !== "add") return null;
  const extension = reduction.update.operands.find((operand) => operand !== phi);
  if (!(extension instanceof Instruction) || extension.opcode !== "zext") return null;
  const term = extension.getOperand(0);
  const plain = carryReduction(phi, reduction, loop);
  if (
    plain === null ||
    ![1, 8, 16].includes(term.type.scalarSizeInBits) ||
    ![32, 64].includes(phi.type.scalarSizeInBits)
  )
    return null;
  return {
    ...plain,
    begin(stage, initial) {
      if (stage.emission.uses("wide-sums")) return plain.begin(stage, initial);
      return (term.type.scalarSizeInBits === 1 ? countFlags : addNeighbours)(term, stage, initial[0]);
    },
  };
};

function countFlags(flag: Value, { lanes }: VectorStage, initial: Value): CarrierCode {
  return {
    state: [initial],
    enter() {},
    leave(step, [count]) {
      const { b, masks } = step;
      const bits = b.bitcast(masks.both(masks.active, step.vector(flag)), IntegerType.get(b.context, lanes));
      return [b.add(count, b.intCast(b.intrinsic("llvm.ctpop", [bits]), count.type, false))];
    },
    finish: (_, state) => state,
  };
}

function addNeighbours(term: Value, { lanes }: VectorStage, initial: Value): CarrierCode {
  const bits = initial.type.scalarSizeInBits;
  const type = widen(initial.type, Math.max(1, (lanes * term.type.scalarSizeInBits) / bits));
  return {
    state: [ConstantInt.get(type, 0)],
    enter() {},
    leave(step, [sums]) {
      const { b } = step;
      let terms = step.vector(term);
      terms = step.whereActive(terms, ConstantInt.get(terms.type, 0));
      while (terms.type.scalarSizeInBits < bits && elementsOf(terms.type) > 1) terms = addPairs(b, terms);
      return [b.add(sums, b.intCast(terms, type, false))];
    },
    finish: (b, [sums]) => [b.reduce("add", sums, { start: initial })],
  };
}

/** Half as many lanes of twice the width. Which lane of a pair is the upper half makes no difference to their sum. */
function addPairs(b: IRBuilder, vector: Value): Value {
  const bits = vector.type.scalarSizeInBits;
  const pairs = b.bitcast(vector, widen(IntegerType.get(b.context, 2 * bits), elementsOf(vector.type) / 2));
  return b.add(b.and(pairs, (1n << BigInt(bits)) - 1n), b.lshr(pairs, bits));
}
