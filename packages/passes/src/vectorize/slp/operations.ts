// Finds the one operation, or the few, that compute every lane of a bundle. Lanes that differ may
// be rewritten to match: a shift as a multiplication, a value as itself plus zero.

import {
  type BinaryOpcode,
  BinaryOperator,
  CallInst,
  CmpInst,
  Constant,
  ConstantFP,
  ConstantInt,
  Instruction,
  type IRFlag,
  identityOf,
  operationFacts,
  type Value,
} from "sandbox-ir";
import { laneOperands, shapeOf } from "../shared/lane-wise.js";
import { allSame, groupBy } from "../shared/lanes.js";

/** One lane's part in an operation. */
export interface Step {
  /** The lane's own opcode, or the one that it is rewritten to. */
  readonly opcode: string;
  /** Steps with equal keys are one vector instruction. */
  readonly shape: string;
  readonly operands: readonly Value[];
  /** Null if the lane is passed through unchanged. */
  readonly source: Instruction | null;
  /** The flags that it may keep. Null means any, as for an identity. */
  readonly flags: readonly IRFlag[] | null;
  readonly commutes: boolean;
}

export interface Operation {
  /** `alternate` computes several operations on all lanes and blends them. `partial` leaves some lanes as they are. */
  readonly form: "same" | "alternate" | "partial";
  readonly steps: readonly Step[];
}

/** Each further operation on all lanes gains less. */
const MAX_ALTERNATIVES = 3;

/** A comparison is mirrored to match the `leader`. */
function stepOf(inst: Instruction, leader = inst): Step {
  const operands = laneOperands(inst);
  if (inst instanceof CmpInst && inst.predicate !== (leader as CmpInst).predicate) operands.reverse();
  const { facts, flags, isCommutative: commutes } = inst;
  return { opcode: facts.name, shape: shapeOf(inst) as string, operands, source: inst, flags, commutes };
}

/** Whether an operator may also run on the operands of other lanes. */
const isHarmless = (lane: Value): lane is BinaryOperator =>
  lane instanceof BinaryOperator && !lane.facts.mayTrap && shapeOf(lane) !== null;

/** The lanes as they are written, if they need few operations, each of which can run on the operands of all. */
function asWritten(lanes: readonly Value[]): Operation | null {
  const byShape = groupBy(lanes as readonly Instruction[], shapeOf);
  if (byShape.has(null) || byShape.size > MAX_ALTERNATIVES) return null;
  const leaders = new Map([...byShape.values()].flatMap((alike) => alike.map((lane) => [lane, alike[0]])));
  const steps = (lanes as readonly Instruction[]).map((lane) => stepOf(lane, leaders.get(lane)));
  if (byShape.size === 1) return { form: "same", steps };
  // Operations of different kinds have operands that are unlike, which would only be packed.
  const kindOf = ({ source, operands }: Step): string =>
    `${source instanceof CallInst} ${operands.map(({ type }) => type)}`;
  const mayTrap = steps.some(({ source }) => source?.facts.mayTrap);
  return allSame(steps, kindOf) && !mayTrap ? { form: "alternate", steps } : null;
}

/** With `rewrite`, lanes may take a form that they were not written in. */
export function matchOperation(lanes: readonly Value[], rewrite: boolean): Operation | null {
  const alternate = asWritten(lanes);
  if (alternate?.form === "same") return alternate;
  const opcodes = new Set(alternate?.steps.map(({ opcode }) => opcode));
  const alternates = (a: string, b: string): boolean => opcodes.size === 2 && opcodes.has(a) && opcodes.has(b);
  if (!rewrite || alternates("fadd", "fsub")) return alternate;
  const rewritten = partialNegation(lanes) ?? rewriteLanes(lanes);
  // An `add` and a `sub` compute every lane, which beats a rewriting that only passes some through.
  if (alternates("add", "sub") && rewritten?.form !== "same") return alternate;
  return rewritten ?? alternate;
}

function passedThrough(opcode: string, operands: readonly Value[]): Step {
  // In `i1`, 1 is -1, whose square overflows.
  const flags = opcode === "mul" && operands[0].type.scalarSizeInBits === 1 ? [] : null;
  return { opcode, shape: opcode, operands, source: null, flags, commutes: false };
}

function partialNegation(lanes: readonly Value[]): Operation | null {
  const isNegation = (lane: Value): lane is Instruction => lane instanceof Instruction && lane.opcode === "fneg";
  if (!lanes.some(isNegation)) return null;
  return {
    form: "partial",
    steps: lanes.map((lane) => (isNegation(lane) ? stepOf(lane) : passedThrough("fneg", [lane]))),
  };
}

/** The right operand for the lanes that are passed through. */
function neutralOperand(opcode: BinaryOpcode, { type }: Value): Constant | null {
  if (opcode === "frem" || operationFacts(opcode).mayTrap) return null;
  // No float is an exact identity, since arithmetic may change a NaN's bits. Those lanes are blended back.
  return type.isFPOrFPVector ? ConstantFP.get(type, 1) : identityOf(opcode, type);
}

/** A lane written with another opcode, if it can be. Its flags do not carry over. */
function expressAs(opcode: BinaryOpcode, lane: Value): Step | null {
  if (!isHarmless(lane)) return null;
  if (lane.opcode === opcode) return stepOf(lane);
  const { lhs, rhs, type } = lane;
  let right: Value | null = opcode === "add" && lane.isDisjoint ? rhs : null;
  if (rhs instanceof ConstantInt) {
    const bits = rhs.bitWidth;
    if (opcode === "mul" && lane.opcode === "shl" && rhs.zextValue < bits)
      right = ConstantInt.get(type, 1n << rhs.zextValue);
    if (opcode === "add" && lane.opcode === "sub") right = ConstantInt.get(type, BigInt.asUintN(bits, -rhs.zextValue));
  }
  return right && { opcode, shape: opcode, operands: [lhs, right], source: lane, flags: [], commutes: true };
}

/** Tries each opcode that some lane has as the one for all. */
function rewriteLanes(lanes: readonly Value[]): Operation | null {
  let best: { score: number; operation: Operation } | null = null;
  for (const opcode of new Set(lanes.filter(isHarmless).map((lane) => lane.opcode))) {
    const neutral = neutralOperand(opcode, lanes[0]);
    if (neutral === null) continue;
    const steps = lanes.map((lane) => expressAs(opcode, lane) ?? passedThrough(opcode, [lane, neutral]));
    const real = steps.filter(({ source }) => source !== null);
    const complete = real.length === lanes.length;
    // With constants on the right, the lanes that are passed through cost nothing.
    const free = real.every(({ operands }) => operands[1] instanceof Constant);
    if (!free && real.length * 2 < lanes.length) continue;
    // The outermost operation is the one whose operands look like the lanes that lack it.
    const passed = steps.filter(({ source }) => source === null).flatMap(({ operands }) => shapeOf(operands[0]) ?? []);
    const outermost = real.some(({ operands }) => passed.includes(shapeOf(operands[0]) ?? ""));
    // Each of these outweighs all that follow it. The number of real lanes breaks ties.
    const rank = (complete ? 4 : 0) + (free ? 2 : 0) + (outermost ? 1 : 0);
    const score = rank * lanes.length + real.length;
    if (best === null || score > best.score)
      best = { score, operation: { form: complete ? "same" : "partial", steps } };
  }
  return best?.operation ?? null;
}
