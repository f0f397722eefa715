// Finds floating-point work that a function does more than once. Every live lane is named by the
// expression that it computes, seen through shuffles, so equal names are copies of one operation.

import {
  CallInst,
  Constant,
  Instruction,
  type IRFunction,
  LoadInst,
  PHINode,
  ShuffleVectorInst,
  type Type,
  type Value,
} from "sandbox-ir";
import { addressOf, laneOperands } from "sandbox-ir/passes";

const MAY_DIFFER = /^(f(add|sub|mul|div|rem|pext|ptrunc)|freeze|llvm\.(fma|fmuladd|sqrt|m..num|m..imum|floor|ceil))$/;

const widthOf = ({ type }: Value): number => (type.isVector ? type.numElements : 1);

function nameOfLoad({ pointerOperand, dataLayout }: LoadInst, type: Type, lane: number): string {
  const { base, offset, terms } = addressOf(pointerOperand, dataLayout);
  const byte = Number(offset) + (lane * type.scalarSizeInBits) / 8;
  return `${type}@${base.ref}+${terms.map((term) => term.value.ref)}+${byte}`;
}

/** For each expression whose result may differ between runs, the number of live lanes that compute it. */
function countCopies(fn: IRFunction): Map<string, number> {
  const counts = new Map<string, number>();
  const names = new Map<string, string>();
  const live: [Value, number][] = [];

  function nameOf(value: Value, lane: number): string {
    const key = `${value.id} ${lane}`;
    if (!names.has(key)) names.set(key, describe(value, lane));
    return names.get(key);
  }

  function describe(value: Value, lane: number): string {
    if (value instanceof Constant) return `${value.type.isVector ? value.getAggregateElement(lane).ref : value.ref}`;
    if (!(value instanceof Instruction)) return `${value.ref}[${lane}]`;
    const [a, b, c] = value.operands;
    if (value instanceof LoadInst) return nameOfLoad(value, value.type.scalarType, lane);
    if (value instanceof PHINode) {
      // The first input comes from outside the loop. The others lead back here, so they are visited later.
      const [first, ...others] = value.incomingValues;
      for (const other of others) live.push([other, lane]);
      return `phi(${nameOf(first, lane)})`;
    }
    if (value instanceof ShuffleVectorInst) {
      const index = value.mask[lane];
      if (index < 0) return "poison";
      return index < widthOf(a) ? nameOf(a, index) : nameOf(b, index - widthOf(a));
    }
    if (value.opcode === "extractvalue" && a instanceof LoadInst) return nameOfLoad(a, value.type, value.indices[0]);
    if (value.opcode === "extractelement") return nameOf(a, Number(b.zextValue));
    if (value.opcode === "insertelement") return Number(c.zextValue) === lane ? nameOf(b, 0) : nameOf(a, lane);
    const opcode = (value instanceof CallInst && value.intrinsicID) || value.opcode;
    const inputs = laneOperands(value);
    const operands = inputs.flatMap((input) =>
      widthOf(input) === widthOf(value) ? nameOf(input, lane) : everyLaneOf(input),
    );
    if (value.isCommutative) operands.splice(0, 2, ...operands.slice(0, 2).sort());
    const name = `${opcode}.${value.type.scalarType}(${operands})`;
    if (MAY_DIFFER.test(opcode) || value.flags.includes("nsz")) counts.set(name, 1 + (counts.get(name) ?? 0));
    return name;
  }

  const everyLaneOf = (value: Value): string[] => Array.from({ length: widthOf(value) }, (_, i) => nameOf(value, i));
  for (const inst of fn.instructions) {
    if (inst.mayHaveSideEffects || inst.isTerminator) inst.operands.forEach(everyLaneOf);
  }
  for (const [value, lane] of live) nameOf(value, lane);
  return counts;
}

/** The nondeterministic expressions of `before` that `after` computes more often. */
export function extraCopies(before: IRFunction, after: IRFunction): string[] {
  const allowed = countCopies(before);
  return [...countCopies(after)].filter(([name, count]) => count > (allowed.get(name) ?? count)).map(([name]) => name);
}
