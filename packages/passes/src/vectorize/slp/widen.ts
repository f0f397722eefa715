// Writes the vector code for an `Operation`, whose lanes need not all do the same.

import {
  BinaryOperator,
  CastInst,
  ConstantInt,
  ConstantVector,
  type InsertPosition,
  type Instruction,
  IntegerType,
  type Type,
  type Value,
} from "sandbox-ir";
import { elementsOf, groupBy, range } from "../shared/lanes.js";
import type { Shuffler } from "../shared/shuffles.js";
import { commonFlags, widenInstruction } from "../shared/widen.js";
import type { Operation, Step } from "./operations.js";

/** `type` is the result's. If it is narrower than the lanes, no flag is known to hold. */
export function widenOperation(
  { form, steps }: Operation,
  operands: readonly Value[],
  type: Type,
  position: InsertPosition,
  shuffler: Shuffler,
): Value {
  const count = elementsOf(type) / steps.length;
  const perElement = <Item>(item: (step: Step, element: number) => Item): Item[] =>
    steps.flatMap((step, lane) => range(count, lane * count).map((element) => item(step, element)));
  if (form === "partial" && steps[0].opcode === "fneg") {
    const negated = perElement(({ source }) => source !== null);
    return flipSigns(operands[0], negated, position);
  }

  const results: Instruction[] = [];
  for (const [opcode, alike] of groupBy(steps, (step) => step.opcode)) {
    const sources = alike.flatMap(({ source }) => source ?? []);
    const flags = commonFlags(alike.map((step) => step.flags).filter((list) => list !== null));
    const place = results.length === 0 ? position : { after: results[0] };
    results.push(widenInstruction(sources, operands, type, { ...place, flags }, opcode));
  }
  if (form === "same" || (form === "partial" && type.isIntOrIntVector)) return results[0];
  // Blend the two opcodes, or the result with the floats that are passed through.
  const isFirst = ({ opcode, source }: Step): boolean =>
    form === "partial" ? source !== null : opcode === steps[0].opcode;
  const mask = perElement((step, element) => (isFirst(step) ? element : element + elementsOf(type)));
  return shuffler.shuffle(results[0], results[1] ?? operands[0], mask, results[results.length - 1].next as Instruction);
}

/** `fneg` only flips the sign bit, so one `xor` negates some elements and leaves the others exactly as they are. */
function flipSigns(vector: Value, flipped: readonly boolean[], position: InsertPosition): Value {
  const { type } = vector;
  const bits = IntegerType.get(type.context, type.scalarSizeInBits);
  const signs = ConstantVector.get(
    flipped.map((on) => ConstantInt.get(bits, on ? 1n << BigInt(bits.bitWidth - 1) : 0n)),
  );
  const raw = CastInst.create("bitcast", vector, signs.type, position);
  const result = BinaryOperator.create("xor", raw, signs, { after: raw });
  return CastInst.create("bitcast", result, type, { after: result });
}
