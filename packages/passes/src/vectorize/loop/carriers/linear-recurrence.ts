// `hash = hash * 31 + x`, and every other integer recurrence of the form `h = c * h + term` with a constant `c`.
// Arithmetic modulo a power of two is exact, so `n` iterations give `c^n * h` plus the terms, each times a power of `c`.

import {
  type BasicBlock,
  ConstantInt,
  ConstantVector,
  type Instruction,
  PHINode,
  SelectInst,
  type Value,
} from "sandbox-ir";
import { choicesOf, computedFrom } from "#analysis";
import { range, widen } from "../../shared/lanes.js";
import type { CarrierCode, CarrierRule } from "../carrier.js";
import { choose } from "../rules/operations.js";
import type { VectorStage } from "../stage.js";
import type { VectorStep } from "../step.js";
import { type Scan, scanCode } from "./scan.js";

interface LinearRecurrence {
  readonly phi: PHINode;
  readonly update: Value;
  /** For each value between the phi and its update, in program order, the factor with which the phi is in it. */
  readonly factors: ReadonlyMap<Value, bigint>;
}

export const carryLinearRecurrence: CarrierRule = (phi, _, loop) => {
  if (!phi.type.isInteger) return null;
  const update = phi.getIncomingValueForBlock(loop.latch as BasicBlock) as Value;
  const running = computedFrom(phi, loop);
  const factors = new Map<Value, bigint>([[phi, 1n]]);
  const factorOf = (value: Value): bigint | null => {
    if (!running.has(value) || factors.has(value)) return factors.get(value) ?? 0n;
    const inst = value as Instruction;
    const factor = inst.parent === loop.header && inst instanceof PHINode ? null : factorIn(inst, factorOf, running);
    if (factor !== null) factors.set(inst, BigInt.asUintN(phi.type.scalarSizeInBits, factor));
    return factors.get(inst) ?? null;
  };
  if (!running.has(update) || factorOf(update) === null) return null;
  const recurrence = { phi, update, factors };
  const isRead = running.size > factors.size;
  const begin = (stage: VectorStage, [initial]: readonly Value[]): CarrierCode =>
    isRead ? scanCode(asScan(recurrence), stage, initial) : accumulate(recurrence, stage, initial);
  return { phis: [phi], begin };
};

/** Null unless the instruction is linear in the phi. */
function factorIn(
  inst: Instruction,
  factorOf: (value: Value) => bigint | null,
  running: ReadonlySet<Value>,
): bigint | null {
  if (inst instanceof PHINode || inst instanceof SelectInst) {
    if (inst instanceof SelectInst && running.has(inst.condition)) return null;
    const [first, ...others] = choicesOf(inst);
    // A choice without the phi would get rid of its poison, which a factor of 0 does not.
    if (![first, ...others].every((choice) => running.has(choice))) return null;
    const factor = factorOf(first);
    // Giving up at the first null keeps a chain of selects from being searched along all its paths.
    return factor !== null && others.every((choice) => factorOf(choice) === factor) ? factor : null;
  }
  if (!["add", "sub", "mul", "shl"].includes(inst.opcode)) return null;
  const [lhs, rhs] = inst.operands;
  const left = factorOf(lhs);
  const right = left === null ? null : factorOf(rhs);
  if (left === null || right === null) return null;
  if (inst.opcode === "add") return left + right;
  if (inst.opcode === "sub") return left - right;
  if (!(rhs instanceof ConstantInt)) return null;
  if (inst.opcode === "mul") return left * rhs.zextValue;
  return rhs.zextValue < inst.type.scalarSizeInBits ? left << rhs.zextValue : null;
}

/** What the update would be in each lane if the phi were 0. */
function termsOf({ phi, update, factors }: LinearRecurrence, step: VectorStep): Value {
  const { b } = step;
  const zero = ConstantInt.get(widen(phi.type, step.lanes), 0);
  const terms = new Map<Value, Value>([[phi, zero]]);
  const termOf = (value: Value): Value => terms.get(value) ?? step.vector(value);
  const build = (inst: Instruction): Value => {
    if (inst instanceof PHINode || inst instanceof SelectInst) return choose(inst, step, termOf);
    const [lhs, rhs] = inst.operands.map(termOf);
    if (inst.opcode === "add" && (lhs === zero || rhs === zero)) return lhs === zero ? rhs : lhs;
    return b.binary(inst.opcode as "add" | "sub" | "mul" | "shl", lhs, rhs);
  };
  for (const link of factors.keys()) if (link !== phi) terms.set(link, build(link as Instruction));
  return termOf(update);
}

/** The constant vector of `c` to each of these powers. */
function powers({ phi, update, factors }: LinearRecurrence, exponents: readonly number[]): Value {
  const power = (exponent: number): bigint =>
    BigInt.asUintN(phi.type.scalarSizeInBits, (factors.get(update) as bigint) ** BigInt(exponent));
  return ConstantVector.get(exponents.map((exponent) => ConstantInt.get(phi.type, power(exponent))));
}

function asScan(recurrence: LinearRecurrence): Scan {
  const { phi, update, factors } = recurrence;
  const isSum = factors.get(update) === 1n;
  return {
    phi,
    update,
    identity: ConstantInt.get(phi.type, 0),
    termsOf: (step) => termsOf(recurrence, step),
    combine: (b, earlier, later, distances) =>
      b.add(isSum ? earlier : b.mul(earlier, powers(recurrence, distances)), later),
  };
}

/** If only the final value is used, each lane is a recurrence of its own, and they are weighed after the loop. */
function accumulate(
  recurrence: LinearRecurrence,
  { lanes, interleave, setup }: VectorStage,
  initial: Value,
): CarrierCode {
  const stride = lanes * interleave;
  const zero: Value = ConstantInt.get(widen(recurrence.phi.type, lanes), 0);
  const perIteration = powers(recurrence, Array(lanes).fill(stride));
  return {
    state: [...Array(interleave - 1).fill(zero), setup.insertElement(zero, initial, lanes - 1)],
    enter() {},
    leave(step, state) {
      const { b, part } = step;
      return state.with(part, b.add(b.mul(state[part], perIteration), termsOf(recurrence, step)));
    },
    finish(b, state) {
      const weighed = state.map((sums, part) => {
        const ages = range(lanes).map((lane) => stride - 1 - part * lanes - lane);
        return b.mul(sums, powers(recurrence, ages));
      });
      return [
        b.reduce(
          "add",
          weighed.reduce((x, y) => b.add(x, y)),
        ),
      ];
    },
  };
}
