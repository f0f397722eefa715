// Writes the vector form of an instruction whose operands are vectors already.

import {
  type BinaryOpcode,
  BinaryOperator,
  CallInst,
  CastInst,
  CmpInst,
  type Constant,
  ConstantInt,
  type CreateOptions,
  type Instruction,
  type IRFlag,
  type Module,
  SelectInst,
  type Type,
  UnaryOperator,
  type Value,
} from "sandbox-ir";

/** What stays true of a vector instruction if it is true of every lane. */
export const SHARED_METADATA = [
  "tbaa",
  "alias.scope",
  "noalias",
  "nontemporal",
  "invariant.load",
  "llvm.access.group",
  "fpmath",
];

/** Gives a vector instruction its first lane's location, and the metadata that all its lanes have. */
export function inheritMetadata(vector: Instruction, lanes: readonly Instruction[]): void {
  const [first] = lanes;
  vector.setDebugLoc(first.debugLoc);
  for (const { kind, node } of first.metadata) {
    if (SHARED_METADATA.includes(kind) && lanes.every((lane) => lane.getMetadata(kind) === node))
      vector.setMetadata(kind, node);
  }
}

export function commonFlags(lists: readonly (readonly IRFlag[])[]): IRFlag[] {
  const [first = [], ...rest] = lists;
  return first.filter((flag) => rest.every((list) => list.includes(flag)));
}

/** A binary operator, or an intrinsic such as `llvm.smax` that is overloaded on one type. */
export function createOperation(name: string, operands: readonly Value[], options: CreateOptions): Instruction {
  if (!name.startsWith("llvm.")) return BinaryOperator.create(name as BinaryOpcode, operands[0], operands[1], options);
  const { type } = operands.find((operand) => operand.type.isVector) ?? operands[0];
  const module = (options.before ?? options.after)?.module as Module;
  return CallInst.create(module.getOrInsertIntrinsic(name, [type]), operands, options);
}

/**
 * The vector instruction of `type` that does the work of `lanes`, given a vector for each of their
 * `laneOperands`. Unless the options give flags, it has those of all lanes, or none if `type` is narrower.
 * `name` is for lanes that are computed by another binary operator than their own.
 */
export function widenInstruction(
  lanes: readonly Instruction[],
  operands: readonly Value[],
  type: Type,
  given: CreateOptions,
  name = lanes[0].facts.name,
): Instruction {
  const [leader] = lanes;
  const narrowed = type.scalarType !== leader.type.scalarType;
  const flags = narrowed ? [] : (given.flags ?? commonFlags(lanes.map((lane) => lane.flags)));
  const options = { ...given, flags };
  const [a, b, c] = operands;
  let vector: Instruction;
  if (leader instanceof CastInst) vector = CastInst.create(leader.opcode, a, type, options);
  else if (leader instanceof CmpInst) vector = CmpInst.create(leader.predicate, a, b, options);
  else if (name === "select") vector = SelectInst.create(a, b, c, options);
  else if (name === "fneg") vector = UnaryOperator.create("fneg", a, options);
  else if (leader.facts.scalarOperands.length > 0) {
    // The flag of `abs`, `ctlz` and `cttz` makes one input poison, so it stays only if every lane sets it.
    const poisons = !narrowed && lanes.every((call) => (call.getOperand(1) as Constant).isOneValue);
    vector = createOperation(name, [a, ConstantInt.getBool(type.context, poisons)], options);
  } else vector = createOperation(name, operands, options);
  inheritMetadata(vector, lanes);
  return vector;
}
