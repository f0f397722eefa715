// Writes the vector form of an operation whose operands are vectors already.

import {
  type BinaryOpcode,
  BinaryOperator,
  CallInst,
  CastInst,
  CmpInst,
  type Constant,
  ConstantInt,
  ConstantVector,
  type CreateOptions,
  type InsertPosition,
  type Instruction,
  IntegerType,
  type IRFlag,
  type Module,
  SelectInst,
  type Type,
  UnaryOperator,
  type Value,
} from "sandbox-ir";
import { elementsOf, groupBy, range } from "../shared/lanes.js";
import { FLAGGED_INTRINSICS, type Operation, type Step } from "../shared/operations.js";
import { inheritMetadata } from "./accesses.js";
import type { Shuffler } from "./shuffles.js";

/** A binary operator, or an intrinsic such as `llvm.smax` that is overloaded on one type. */
export function createOperation(opcode: string, operands: readonly Value[], options: CreateOptions): Instruction {
  if (!opcode.startsWith("llvm."))
    return BinaryOperator.create(opcode as BinaryOpcode, operands[0], operands[1], options);
  const { type } = operands.find((operand) => operand.type.isVector) ?? operands[0];
  const module = (options.before ?? options.after)?.module as Module;
  return CallInst.create(module.getOrInsertIntrinsic(opcode, [type]), operands, options);
}

export function commonFlags(lists: readonly (readonly IRFlag[] | null)[]): IRFlag[] {
  const [first = [], ...rest] = lists.filter((list) => list !== null);
  return first.filter((flag) => rest.every((list) => list.includes(flag)));
}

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
  if (form === "partial" && steps[0].opcode === "fneg")
    return flipSigns(
      operands[0],
      perElement(({ source }) => source !== null),
      position,
    );

  const results: Instruction[] = [];
  for (const alike of groupBy(steps, ({ opcode }) => opcode).values()) {
    results.push(widenAlike(alike, operands, type, results.length === 0 ? position : { after: results[0] }));
  }
  if (form === "same" || (form === "partial" && type.isIntOrIntVector)) return results[0];
  const isFirst = ({ opcode, source }: Step): boolean =>
    form === "partial" ? source !== null : opcode === steps[0].opcode;
  const mask = perElement((step, element) => (isFirst(step) ? element : element + elementsOf(type)));
  return shuffler.shuffle(results[0], results[1] ?? operands[0], mask, results[results.length - 1].next as Instruction);
}

function widenAlike(
  steps: readonly Step[],
  operands: readonly Value[],
  type: Type,
  position: InsertPosition,
): Instruction {
  const sources = steps.flatMap(({ source }) => source ?? []);
  const [leader] = sources;
  const { opcode } = steps[0];
  const narrowed = type.scalarType !== leader.type.scalarType;
  const options = { ...position, flags: narrowed ? [] : commonFlags(steps.map(({ flags }) => flags)) };
  const [a, b, c] = operands;
  let vector: Instruction;
  if (leader instanceof CastInst) vector = CastInst.create(leader.opcode, a, type, options);
  else if (leader instanceof CmpInst) vector = CmpInst.create(leader.predicate, a, b, options);
  else if (opcode === "select") vector = SelectInst.create(a, b, c, options);
  else if (opcode === "fneg") vector = UnaryOperator.create("fneg", a, options);
  else if (FLAGGED_INTRINSICS.includes(opcode.slice("llvm.".length))) {
    const poisons = !narrowed && sources.every((call) => ((call as CallInst).getOperand(1) as Constant).isOneValue);
    vector = createOperation(opcode, [a, ConstantInt.getBool(type.context, poisons)], options);
  } else vector = createOperation(opcode, operands, options);
  inheritMetadata(vector, sources);
  return vector;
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
