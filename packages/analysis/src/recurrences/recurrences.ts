// What each phi of a loop's header does from one iteration to the next.

import { Instruction, type IRFunction, type PHINode, type Value } from "sandbox-ir";
import { defineAnalysis } from "../cache.js";
import type { Expression } from "../evolution/expression.js";
import { scalarEvolution } from "../evolution/scalar-evolution.js";
import type { Loop } from "../loops/loops.js";
import { type Reduction, reductionOf } from "./reductions.js";

/** An integer or a pointer that grows by an invariant step. */
export interface Induction {
  readonly kind: "induction";
  readonly phi: PHINode;
  readonly start: Expression;
  /** In bytes, for a pointer. */
  readonly step: Expression;
}

/** A float to which each iteration adds an invariant, or from which it subtracts one. */
export interface FloatInduction {
  readonly kind: "float-induction";
  readonly phi: PHINode;
  /** The `fadd` or `fsub`. Unless it is `reassoc`, `n` steps are not the same as one step `n` times as large. */
  readonly update: Instruction;
  readonly step: Value;
}

/** A value of the iteration before, which is not computed from the phi. If it is another such phi, it is older still. */
export interface CarriedValue {
  readonly kind: "carried";
  readonly phi: PHINode;
  readonly previous: Value;
}

export type PhiRecurrence = Induction | FloatInduction | Reduction | CarriedValue;

/** The phis of a loop's header, by kind. */
export class Recurrences {
  /** @internal */
  constructor(private readonly found: ReadonlyMap<PHINode, PhiRecurrence | null>) {}

  of(phi: PHINode): PhiRecurrence | null {
    return this.found.get(phi) ?? null;
  }

  get inductions(): Induction[] {
    return this.all.filter((each) => each.kind === "induction");
  }

  get floatInductions(): FloatInduction[] {
    return this.all.filter((each) => each.kind === "float-induction");
  }

  get reductions(): Reduction[] {
    return this.all.filter((each) => each.kind === "reduction");
  }

  get carried(): CarriedValue[] {
    return this.all.filter((each) => each.kind === "carried");
  }

  /** The phis that are none of these. In a loop with several latches, only inductions are recognised. */
  get unknown(): PHINode[] {
    return [...this.found.keys()].filter((phi) => this.of(phi) === null);
  }

  private get all(): PhiRecurrence[] {
    return [...this.found.values()].filter((each) => each !== null);
  }
}

const byHeader = defineAnalysis("body and module", () => new Map<Value, Recurrences>());

/** Sorts the phis of a loop's header into inductions, reductions and values carried from earlier iterations. */
export function recurrences(loop: Loop): Recurrences {
  const { header } = loop;
  const cache = byHeader(header.parent as IRFunction);
  let result = cache.get(header);
  if (result === undefined) {
    result = new Recurrences(new Map(header.phis.map((phi) => [phi, classify(phi, loop)])));
    cache.set(header, result);
  }
  return result;
}

function classify(phi: PHINode, loop: Loop): PhiRecurrence | null {
  const induction = inductionOf(phi, loop);
  const next = loop.latch && phi.getIncomingValueForBlock(loop.latch);
  if (induction !== null || next === null) return induction;
  if (!dependsOn(next, phi, loop)) return { kind: "carried", phi, previous: next };
  // A float counter that nothing reads is a sum, which needs no lane's exact value.
  return reductionOf(phi, next as Instruction, loop) ?? floatInductionOf(phi, next as Instruction, loop);
}

function inductionOf(phi: PHINode, loop: Loop): Induction | null {
  const linear = scalarEvolution(phi.function as IRFunction).recurrence(phi, loop);
  return linear && { kind: "induction", phi, ...linear };
}

function floatInductionOf(phi: PHINode, update: Instruction, loop: Loop): FloatInduction | null {
  if (update.opcode !== "fadd" && update.opcode !== "fsub") return null;
  const [lhs, rhs] = update.operands;
  const step = lhs === phi ? rhs : rhs === phi && update.isCommutative ? lhs : null;
  return step !== null && loop.isInvariant(step) ? { kind: "float-induction", phi, update, step } : null;
}

/** Whether `value` is computed from `phi`, in this iteration or through any number of earlier ones. */
function dependsOn(value: Value, phi: PHINode, loop: Loop): boolean {
  const reached = new Set([value]);
  for (const each of reached) {
    if (each === phi) return true;
    if (each instanceof Instruction && loop.contains(each)) for (const operand of each.operands) reached.add(operand);
  }
  return false;
}
