// One main loop of `splitLoop`, while its stage builds it:
//
//   setup:   what is the same in every iteration
//   body:    index = phi(done, index + step); the stage's work; repeat until index + step is the end
//   middle:  the values with which the next stage, the remainder or the exit goes on

import { ArrayType, type BasicBlock, type Instruction, type IRBuilder, IRError, PHINode, type Value } from "sandbox-ir";
import { Expression, type Loop, type Recurrence, scalarEvolution } from "#analysis";
import { builderBefore } from "../builder.js";
import { integerOf } from "../integers.js";
import type { SimpleLoop } from "./simple-loop.js";

/** How far the work has come on one edge: the iterations that are done, and what the header's phis hold then. */
export interface Progress {
  readonly from: BasicBlock;
  readonly done: Value;
  readonly values: ReadonlyMap<PHINode, Value>;
}

/** What all the stages of one split know of the original loop. */
export interface Original {
  readonly loop: SimpleLoop;
  readonly snapshot: Loop;
  /** The header's phis and the live-outs that are recurrences. */
  readonly recurrences: ReadonlyMap<Value, Recurrence>;
  /** The iterations that the main loops may do between them. */
  readonly total: Value;
  /** Where the original loop takes over. */
  readonly resume: BasicBlock;
  /** Computes an invariant in the old preheader. */
  readonly expand: (expression: Expression) => Value;
}

/** What a stage of `splitLoop` builds its loop with. Each builder may add blocks, for instance with `ifThen`. */
export class MainLoop {
  /** Builds before the loop. */
  readonly setup: IRBuilder;
  /** Builds one iteration, which does the work of `step` iterations of the original. */
  readonly body: IRBuilder;
  /** Builds after the loop. */
  readonly middle: IRBuilder;
  /** @internal The ways out that `bailOut` has made. */
  readonly bailOuts: Progress[] = [];
  private readonly nextValues = new Map<PHINode, Value | null>();
  private readonly resumed = new Map<PHINode, Value>();
  private readonly lastValues = new Map<Value, Value>();
  private left: Value | null = null;

  /** @internal */
  constructor(
    private readonly original: Original,
    private readonly start: Progress,
    /** How many iterations of the original loop are done before this iteration. It grows by `step`. */
    readonly index: PHINode,
    private readonly anchors: { setup: Instruction; body: Instruction; middle: Instruction },
  ) {
    this.setup = builderBefore(anchors.setup);
    this.body = builderBefore(anchors.body);
    this.middle = builderBefore(anchors.middle);
  }

  /** What `index` starts from: the iterations that earlier stages have done. */
  get firstIndex(): Value {
    return this.start.done;
  }

  /** How many iterations come after iteration `index`. In a masked stage, lane k is active if k is at most this. */
  get remaining(): Value {
    if (this.left === null) {
      const top = builderBefore(this.index.parent?.firstInsertionPoint as Instruction);
      this.left = top.sub(this.invariantCount(), this.index, "remaining");
    }
    return this.left;
  }

  /** Computes an expression that is invariant in the original loop, before the main loop. */
  invariant(expression: Expression): Value {
    return this.original.expand(expression);
  }

  /** Computes in the body what a counter or an address is in iteration `index`. Null if it is not a recurrence. */
  valueOf(value: Value | Expression): Value | null {
    const { recurrences, snapshot } = this.original;
    let recurrence: Recurrence | null;
    if (value instanceof Expression) recurrence = value.recurrenceIn(snapshot);
    else recurrence = recurrences.get(value) ?? scalarEvolution(this.body.function).recurrence(value, snapshot);
    return recurrence && this.after(this.body, recurrence, this.index);
  }

  /** Builds with `b` what a recurrence is after so many iterations of the original loop. */
  after(b: IRBuilder, recurrence: Recurrence, iterations: Value): Value {
    return recurrenceAfter(b, recurrence, iterations, this.original.expand);
  }

  /** What a phi of the original header holds when this stage starts. */
  initialValue(phi: PHINode): Value {
    return this.start.values.get(phi) ?? this.notInHeader(phi);
  }

  /** A phi of the main loop. It needs a `setNext`. */
  carry(initial: Value, name = ""): PHINode {
    const before = this.index.parent?.firstNonPhi as Instruction;
    const phi = PHINode.create(initial.type, [[initial, this.anchors.setup.parent as BasicBlock]], { before, name });
    this.nextValues.set(phi, null);
    return phi;
  }

  /** Says what a phi from `carry` is in the next iteration. */
  setNext(phi: PHINode, value: Value): void {
    if (!this.nextValues.has(phi)) throw new IRError(`${phi.ref} is not a phi that this stage carries`);
    this.nextValues.set(phi, value);
  }

  /** Says what a phi of the original header holds after this stage. Integer and pointer inductions need none. */
  resume(phi: PHINode, value: Value): void {
    if (!this.start.values.has(phi)) this.notInHeader(phi);
    this.resumed.set(phi, value);
  }

  /**
   * Says what a live-out was in the last iteration that this stage did. None is needed for a recurrence,
   * for the next value of a phi that is resumed, or if the remainder always runs.
   */
  leave(liveOut: Instruction, last: Value): void {
    this.lastValues.set(liveOut, last);
  }

  /**
   * If the condition is true, leaves the body, and the original loop takes over from the start of this iteration.
   * `resume` gives the header's phis that are not inductions. The iteration must have had no effect so far.
   */
  bailOut(condition: Value, resume?: (b: IRBuilder) => Iterable<readonly [PHINode, Value]>): void {
    const { body } = this;
    body.ifThen(condition, () => {
      const values = this.stateAfter(body, this.index, new Map(resume?.(body) ?? []));
      this.bailOuts.push({ from: body.block, done: this.index, values });
      body.br(this.original.resume);
    });
  }

  /** @internal Completes the phis from `carry`. A stage that runs only once has no latch. */
  closePhis(latch: BasicBlock | null): void {
    for (const [phi, next] of this.nextValues) {
      if (next === null) throw new IRError(`the main loop's phi ${phi.ref} has no next value; call setNext`);
      if (latch !== null) phi.addIncoming(next, latch);
    }
  }

  /** @internal The progress at the end of the middle block. */
  progress(done: Value): Progress {
    const values = this.stateAfter(this.middle, done, this.resumed);
    return { from: this.anchors.middle.parent as BasicBlock, done, values };
  }

  /** @internal What a value of the original loop is once all iterations are done. */
  lastValue(value: Value): Value {
    const { loop, recurrences } = this.original;
    if (loop.isInvariant(value)) return value;
    const recurrence = recurrences.get(value);
    if (recurrence !== undefined) return this.after(this.middle, recurrence, this.invariantCount());
    const resumed = [...this.resumed].find(([phi]) => loop.nextValue(phi) === value);
    const last = this.lastValues.get(value) ?? resumed?.[1];
    if (last === undefined) throw new IRError(`${value.ref} is used after the loop; call leave, or set keepLast`);
    return last;
  }

  private invariantCount(): Value {
    return this.setup.sub(this.original.total, 1, "count");
  }

  private stateAfter(b: IRBuilder, done: Value, given: ReadonlyMap<PHINode, Value>): Map<PHINode, Value> {
    const values = new Map<PHINode, Value>();
    for (const phi of this.start.values.keys()) {
      const recurrence = this.original.recurrences.get(phi);
      const value = recurrence === undefined ? given.get(phi) : this.after(b, recurrence, done);
      if (value === undefined) throw new IRError(`the loop cannot go on without a value for ${phi.ref}; resume it`);
      values.set(phi, value);
    }
    return values;
  }

  private notInHeader(phi: PHINode): never {
    throw new IRError(`${phi.ref} is not a phi of the header ${this.original.loop.header.ref}`);
  }
}

/** Builds `start + iterations * step`, without flags. `expand` computes an invariant. */
export function recurrenceAfter(
  b: IRBuilder,
  { start, step }: Recurrence,
  iterations: Value,
  expand: (invariant: Expression) => Value,
): Value {
  const first = expand(start);
  const stride = step.constant;
  if (stride === 0n) return first;
  const times = b.intCast(iterations, step.type, false);
  const { i8 } = b.context;
  // LLVM counts the size of a type in bits, which overflows for a huge array.
  if (first.type.isPointer && stride !== null && stride > 1n && stride < 2n ** 31n)
    return b.gep(ArrayType.get(i8, stride), first, [times]);
  const distance = stride === 1n ? times : b.mul(times, expand(step));
  if (first.type.isPointer) return b.gep(i8, first, [distance]);
  return integerOf(first) === 0n ? distance : b.add(first, distance);
}
