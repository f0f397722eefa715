// A step does the work of `lanes` scalar iterations. Its code is built on demand: asking for a store asks
// for its operands, its mask and the accesses that must come before it. What nothing asks for is never built.

import { type BasicBlock, type Instruction, type IRBuilder, LoadInst, PHINode, type Value } from "sandbox-ir";
import { isSafeToSpeculate } from "#analysis";
import type { LegalLoop } from "./legality.js";
import { Masks } from "./masks.js";
import { SEPARATE_ARRAYS } from "./memory.js";
import { LoopRefusal, type LoopRefusalReason } from "./refusal.js";
import type { VectorStage } from "./stage.js";

/** Builds the vector form of an instruction with `step.b`, or returns null to leave it to the next rule. */
export type WideningRule = (inst: Instruction, step: VectorStep) => Value | null;

export class VectorStep {
  readonly legal: LegalLoop;
  readonly lanes: number;
  readonly b: IRBuilder;
  readonly masks: Masks;
  private readonly vectors = new Map<Value, Value>();
  private readonly definitions = new Map<Value, () => Value>();
  private readonly underWay = new Set<Value>();
  private isSpeculating = false;

  /** `part` counts the steps before this one in the same vector iteration. */
  constructor(
    readonly stage: VectorStage,
    readonly part: number,
  ) {
    this.legal = stage.emission.legal;
    this.lanes = stage.lanes;
    this.b = stage.main.body;
    this.masks = new Masks(this);
  }

  /** How many scalar iterations of the same vector iteration come before this step. */
  get offset(): number {
    return this.part * this.lanes;
  }

  /** The vector that holds a value of the scalar loop for each lane. For a store, it emits the store. */
  vector(value: Value): Value {
    if (this.legal.loop.isInvariant(value)) return this.stage.splat(value);
    const inst = value as Instruction;
    const known = this.vectors.get(inst);
    if (known !== undefined) return known;
    if (this.underWay.has(inst)) this.refuseOrder("cyclic-order", inst);
    const { debugLoc } = this.b;
    this.underWay.add(inst);
    this.prepare(inst, [inst]);
    this.b.setDebugLoc(inst.debugLoc);
    const vector = this.definitions.get(inst)?.() ?? this.applyRules(inst);
    this.b.setDebugLoc(debugLoc);
    this.underWay.delete(inst);
    this.vectors.set(inst, vector);
    return vector;
  }

  /** Says how to build a value's vector in place of the rules, should it be asked for. */
  define(value: Value, build: () => Value): void {
    this.definitions.set(value, build);
  }

  /** Lets a rule that is widening `leader` do a whole group of accesses. `build` gives a result for each member. */
  together(leader: Instruction, members: readonly Instruction[], build: () => readonly Value[]): Value {
    const others = members.filter((member) => member !== leader);
    const taken = others.find((member) => this.underWay.has(member) || this.vectors.has(member));
    if (taken !== undefined) this.refuseOrder("cyclic-order", taken);
    for (const member of others) this.underWay.add(member);
    for (const member of others) this.prepare(member, members);
    for (const [i, vector] of build().entries()) this.vectors.set(members[i], vector);
    for (const member of others) this.underWay.delete(member);
    return this.vectors.get(leader) as Value;
  }

  /** The lanes in which an instruction may run, or null for all. */
  maskFor(inst: Instruction): Value | null {
    const isHarmless = this.legal.memory.accesses.get(inst)?.isAlwaysSafe ?? isSafeToSpeculate(inst);
    // No iteration vouches for the memory that the lanes past the loop's end would read.
    if (isHarmless) return inst instanceof LoadInst ? this.masks.active : null;
    return this.masks.ofBlock(inst.parent as BasicBlock);
  }

  /** `value` in the lanes that stand for an iteration, and `otherwise` in those past the loop's end. */
  whereActive(value: Value, otherwise: Value): Value {
    const { active } = this.masks;
    return active === null || value === otherwise ? value : this.b.select(active, value, otherwise);
  }

  /** Builds code that also runs for iterations that an early exit may cut off, and before any step's stores. */
  speculate<Result>(build: () => Result): Result {
    this.isSpeculating = true;
    const result = build();
    this.isSpeculating = false;
    return result;
  }

  /** Refuses an instruction that may not run now, and emits the accesses that it must follow. */
  private prepare(inst: Instruction, group: readonly Instruction[]): void {
    const { earlier, dependent } = this.stage.emission.memory;
    if (this.isSpeculating && !this.legal.linear.has(inst)) {
      const isSafe =
        this.legal.memory.accesses.get(inst)?.isAlwaysSafe ?? (inst instanceof PHINode || isSafeToSpeculate(inst));
      if (!isSafe) throw new LoopRefusal("unsafe-early-exit", inst);
      if (dependent.has(inst)) this.refuseOrder("unsafe-early-exit", inst);
    }
    for (const before of earlier.get(inst) ?? []) if (!group.includes(before)) this.vector(before);
  }

  /** Stricter run-time checks might let the accesses pass each other, so the search should try them. */
  private refuseOrder(reason: LoopRefusalReason, inst: Instruction): never {
    if (this.legal.memory.mayOverlap) this.stage.emission.uses(SEPARATE_ARRAYS);
    throw new LoopRefusal(reason, inst);
  }

  private applyRules(inst: Instruction): Value {
    for (const rule of this.stage.emission.rules) {
      const vector = rule(inst, this);
      if (vector !== null) return vector;
    }
    throw new LoopRefusal("no-vector-form", inst, inst.facts.name);
  }
}
