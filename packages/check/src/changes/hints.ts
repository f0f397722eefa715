// The numbers in a function that good test inputs are made of.

import {
  Argument,
  Constant,
  ConstantFP,
  ConstantInt,
  Instruction,
  type IRFunction,
  MemoryAccessInst,
  type Value,
  type VectorType,
} from "sandbox-ir";
import { type Loop, loopInfo } from "#analysis";

export interface Hints {
  readonly integers: readonly bigint[];
  readonly floats: readonly { readonly type: string; readonly bits: bigint }[];
  /** Vector widths, and the steps of counters, which are widths times unroll factors. */
  readonly widths: readonly number[];
  /** The trip counts at which a narrow counter wraps, or at which a counter meets a constant. */
  readonly limits: readonly number[];
  /** The bytes of the scalars and lanes that are loaded and stored. */
  readonly accessSizes: readonly number[];
  /** The numbers of the integer and pointer arguments that decide when a loop ends. */
  readonly countArguments: readonly number[];
}

const MAX_WIDTH = 256;
/** Ordinary inputs reach trip counts up to this. */
const LEAST_LIMIT = 100;
/** A counter with more bits cannot be run to its limit. */
const MAX_NARROW_BITS = 24;
const MAX_VISITS = 64;

function scalarsOf(value: Value): Value[] {
  if (!(value instanceof Constant) || !value.type.isVector) return [value];
  return value.splatValue === null ? value.operands : [value.splatValue];
}

/** `start` and the values that `next` leads to from there, as far as a limit allows. */
function closure(start: readonly Value[], next: (value: Value) => readonly Value[]): Value[] {
  const reached = new Set(start);
  for (const value of reached) if (reached.size < MAX_VISITS) for (const other of next(value)) reached.add(other);
  return [...reached];
}

function countArguments({ exitingBlocks }: Loop): number[] {
  const operandsOf = (value: Value): Value[] =>
    value instanceof Instruction && !value.mayReadFromMemory ? value.operands : [];
  const exits = exitingBlocks.map(({ terminator }) => terminator as Instruction);
  return closure(exits, operandsOf).flatMap((value) =>
    value instanceof Argument && (value.type.isInteger || value.type.isPointer) ? [value.argNo] : [],
  );
}

/** The constants that a loop adds to its header's phis, by phi. Vector counters count too. */
function stepsOf({ header }: Loop): Map<Value, bigint> {
  const steps = new Map<Value, bigint>();
  for (const phi of header.phis) {
    for (const next of phi.incomingValues) {
      if (!(next instanceof Instruction) || (next.opcode !== "add" && next.opcode !== "sub")) continue;
      const step = next.operands.flatMap(scalarsOf).find((operand) => operand instanceof ConstantInt);
      if (step !== undefined) steps.set(phi, step.sextValue < 0n ? -step.sextValue : step.sextValue);
    }
  }
  return steps;
}

function limitsOf(counters: readonly Value[]): number[] {
  const FOLLOWED = ["trunc", "zext", "sext", "add", "sub", "and", "icmp"];
  const derived = closure(counters, (value) =>
    value.users.filter(
      (user) =>
        user instanceof Instruction &&
        FOLLOWED.includes(user.opcode) &&
        user.operands.every((operand) => operand === value || operand instanceof Constant),
    ),
  ) as Instruction[];
  return derived.flatMap(({ opcode, type, operands }) => {
    if (opcode === "icmp" || opcode === "and")
      return operands
        .flatMap(scalarsOf)
        .flatMap((each) => (each instanceof ConstantInt ? [Number(each.sextValue)] : []));
    const bits = type.scalarSizeInBits;
    return bits <= MAX_NARROW_BITS ? [2 ** (bits - 1), 2 ** bits] : [];
  });
}

export function hintsOf(fn: IRFunction): Hints {
  const constants = new Set<Value>();
  const widths = new Set<number>();
  const accessSizes = new Set<number>();
  for (const inst of fn.instructions) {
    for (const operand of inst.operands.flatMap(scalarsOf)) constants.add(operand);
    if (inst.type.isVector) widths.add((inst.type as VectorType).numElements);
    if (inst instanceof MemoryAccessInst && !inst.accessType.isAggregate && inst.accessType.scalarType.isSized)
      accessSizes.add(inst.dataLayout.getTypeStoreSize(inst.accessType.scalarType));
  }
  const { loops } = loopInfo(fn);
  const steps = loops.flatMap((loop) => [...stepsOf(loop)]);
  for (const [, step] of steps) widths.add(Number(step));
  return {
    integers: [...constants].flatMap((value) => (value instanceof ConstantInt ? [value.sextValue] : [])),
    floats: [...constants].flatMap((value) =>
      value instanceof ConstantFP ? [{ type: value.type.kind, bits: value.bits }] : [],
    ),
    widths: [...widths].filter((width) => width > 1 && width <= MAX_WIDTH),
    limits: [...new Set(steps.flatMap(([counter]) => limitsOf([counter])))].filter((limit) => limit > LEAST_LIMIT),
    accessSizes: [...accessSizes],
    countArguments: [...new Set(loops.flatMap(countArguments))],
  };
}

export function mergedHints(a: Hints, b: Hints): Hints {
  const both = <Item>(pick: (hints: Hints) => readonly Item[]): Item[] => [...new Set([...pick(a), ...pick(b)])];
  return {
    integers: both(({ integers }) => integers),
    floats: both(({ floats }) => floats),
    widths: both(({ widths }) => widths),
    limits: both(({ limits }) => limits),
    accessSizes: both(({ accessSizes }) => accessSizes),
    countArguments: both(({ countArguments }) => countArguments),
  };
}

export const NO_HINTS: Hints = {
  integers: [],
  floats: [],
  widths: [],
  limits: [],
  accessSizes: [],
  countArguments: [],
};
