// Branches become masks: for each block and edge, the lanes whose iteration goes that way. Null means all lanes.

import { type BasicBlock, BranchInst, ConstantInt, type SwitchInst, type Value } from "sandbox-ir";
import type { VectorStep } from "./step.js";

type Mask = Value | null;

export class Masks {
  /** The lanes that stand for an iteration at all. Only a masked remainder has others. */
  readonly active: Mask;
  private readonly known = new Map<string, Mask>();

  constructor(private readonly step: VectorStep) {
    this.active = step.stage.shape.tail === "masked" ? activeLanes(step) : null;
  }

  ofBlock(block: BasicBlock): Mask {
    if (this.step.legal.unconditional.has(block)) return this.active;
    const entries = [...new Set(block.predecessors)].filter((from) => this.step.legal.loop.contains(from));
    return this.remember(`${block.id}`, () => this.either(entries.map((from) => this.ofEdge(from, block))));
  }

  ofEdge(from: BasicBlock, to: BasicBlock): Mask {
    const { loop } = this.step.legal;
    // The vector loop does no iteration that takes an exit, so a way out is no alternative.
    if (from.successors.every((next) => next === to || (loop.contains(to) && !loop.contains(next))))
      return this.ofBlock(from);
    return this.remember(`${from.id} ${to.id}`, () => this.both(this.ofBlock(from), this.condition(from, to)));
  }

  /** For each way from a block out of the loop, the lanes that take it. */
  ofExits(block: BasicBlock): Value[] {
    const exits = [...new Set(block.successors)].filter((next) => !this.step.legal.loop.contains(next));
    return exits.map((exit) => this.ofEdge(block, exit) as Value);
  }

  either(masks: readonly Mask[]): Mask {
    return masks.includes(null) ? null : (masks as Value[]).reduce((any, mask) => this.step.b.or(any, mask));
  }

  /** Where `outer` is false, `inner` may be poison, so this is a select and not an `and`. */
  both(outer: Mask, inner: Value): Value {
    return outer === null ? inner : this.step.b.select(outer, inner, ConstantInt.get(inner.type, 0));
  }

  private condition(from: BasicBlock, to: BasicBlock): Value {
    const { step } = this;
    const { b } = step;
    const terminator = from.terminator as BranchInst | SwitchInst;
    const tested = step.vector(terminator.condition as Value);
    if (terminator instanceof BranchInst) return from.successors[0] === to ? tested : b.not(tested);

    const isDefault = terminator.defaultDest === to;
    const cases = terminator.cases.filter(({ dest }) => (dest === to) !== isDefault);
    const matches = cases.map(({ value }) =>
      this.remember(`${tested.id} = ${value.id}`, () => b.icmp("eq", tested, step.vector(value))),
    );
    const any = this.either(matches) as Value;
    return isDefault ? b.not(any) : any;
  }

  private remember(key: string, build: () => Mask): Mask {
    if (!this.known.has(key)) this.known.set(key, build());
    return this.known.get(key) as Mask;
  }
}

/** Lane `k` is active if `k` iterations or more follow the first lane's. The clamped count fits a narrow lane. */
function activeLanes({ b, stage, lanes, offset }: VectorStep): Value {
  const { i32 } = b.context;
  const last = b.intCast(b.intrinsic("llvm.umin", [stage.main.remaining, lanes * stage.interleave]), i32, false);
  return b.icmp("sle", b.add(stage.laneNumbers(i32), offset), b.splat(last, lanes));
}
