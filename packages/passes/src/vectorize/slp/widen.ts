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
import { elementsOf, groupBy } from "../shared/lanes.js";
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
  const perElement = <Item>(item: (step: Step) => Item): Item[] =>
    steps.flatMap((step) => Array(count).fill(item(step)));
  if (form === "partial" && steps[0].opcode === "fneg") {
    const negated = perElement(({ source }) => source !== null);
    return flipSigns(operands[0], negated, position);
  }

  const results = new Map<string, Instruction>();
  let place = position;
  for (const [shape, alike] of groupBy(steps, (step) => step.shape)) {
    const sources = alike.flatMap(({ source }) => source ?? []);
    const flags = commonFlags(alike.map((step) => step.flags).filter((list) => list !== null));
    const result = widenInstruction(sources, operands, type, { ...place, flags }, alike[0].opcode);
    results.set(shape, result);
    place = { after: result };
  }
  const last = [...results.values()].at(-1) as Instruction;
  // Integers are passed through by an identity. Floats are blended back, as the results of several operations are.
  const vectorOf = ({ shape, source }: Step): Value =>
    source === null && type.isFPOrFPVector ? operands[0] : (results.get(shape) as Value);
  return shuffler.blend(perElement(vectorOf), last.next as Instruction);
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
