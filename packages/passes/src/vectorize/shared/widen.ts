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
  FreezeInst,
  type Instruction,
  type IRFlag,
  type Module,
  SelectInst,
  type Type,
  UnaryOperator,
  type Value,
} from "sandbox-ir";
import { TAKE_POISON_FLAG } from "./lane-wise.js";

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

function moduleAt({ before, after, atStart, atEnd }: CreateOptions): Module {
  return ((before ?? after)?.parent ?? atStart ?? atEnd)?.parent?.parent as Module;
}

/** A binary operator, or an intrinsic such as `llvm.smax` that is overloaded on one type. */
export function createOperation(name: string, operands: readonly Value[], options: CreateOptions): Instruction {
  if (!name.startsWith("llvm.")) return BinaryOperator.create(name as BinaryOpcode, operands[0], operands[1], options);
  const { type } = operands.find((operand) => operand.type.isVector) ?? operands[0];
  return CallInst.create(moduleAt(options).getOrInsertIntrinsic(name, [type]), operands, options);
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
  else if (name === "freeze") vector = FreezeInst.create(a, options);
  else if (leader instanceof CallInst) vector = widenCall(lanes as CallInst[], operands, type, options);
  else vector = BinaryOperator.create(name as BinaryOpcode, a, b, options);
  inheritMetadata(vector, lanes);
  return vector;
}

function widenCall(
  calls: readonly CallInst[],
  vectors: readonly Value[],
  type: Type,
  options: CreateOptions,
): Instruction {
  const [leader] = calls;
  const { name, scalarOperands } = leader.facts;
  const rest = [...vectors];
  const args = leader.args.map((arg, index) => (scalarOperands.includes(index) ? arg : (rest.shift() as Value)));
  if (TAKE_POISON_FLAG.includes(name)) {
    const narrowed = type.scalarType !== leader.type.scalarType;
    const poisons = !narrowed && calls.every((call) => (call.getOperand(1) as Constant).isOneValue);
    args[1] = ConstantInt.getBool(type.context, poisons);
  }
  const operands = args.filter((arg) => arg.type.kind !== "metadata");
  // Most are overloaded on their first operand alone. The others, such as `scmp` and `powi`, on the result and the last.
  const suffixes = leader.calledOperand.name.slice(name.length + 1).split(".");
  const overloads = suffixes.length === 1 ? [args[0].type] : [type, operands[operands.length - 1].type];
  return CallInst.create(moduleAt(options).getOrInsertIntrinsic(name, overloads), args, options);
}
