// Reads phis as recurrences. To find a phi's step, a second reader reads one iteration of the loop, with the phis
// of the header opaque: the step is what the backedge brings, less the phi.

import { type BasicBlock, type DataLayout, Instruction, type PHINode, type Value } from "sandbox-ir";
import type { DominatorTree } from "../cfg/dominators.js";
import type { Loop, LoopInfo } from "../loops/loops.js";
import { Atom } from "./atom.js";
import type { Expression } from "./expression.js";
import { Polynomial } from "./polynomial.js";
import { Reader } from "./reader.js";

const MAX_PHI_INPUTS = 8;

/** What the readers of one state of a function share. */
export interface Surroundings {
  readonly layout: DataLayout;
  readonly loops: LoopInfo;
  readonly dominators: DominatorTree;
}

/** The one value that a phi takes from all of these blocks. */
export function commonIncoming(phi: PHINode, blocks: readonly BasicBlock[]): Value | null {
  const values = new Set(blocks.map((block) => phi.getIncomingValueForBlock(block)));
  return values.size === 1 ? [...values][0] : null;
}

/** Outside its loop a value is opaque, so an expression mentions only the iterations of loops around its block. */
export class LoopReader extends Reader {
  private readonly iterationReaders = new Map<Loop, LoopReader>();

  /** With `within`, it reads a single iteration of that loop. */
  constructor(
    private readonly around: Surroundings,
    private readonly within: { readonly loop: Loop; readonly outside: LoopReader } | null = null,
  ) {
    super(around.layout, within?.outside.walk);
  }

  override expression(value: Value, from: BasicBlock | null): Expression {
    const { within } = this;
    return within?.loop.isInvariant(value) ? within.outside.expression(value, from) : super.expression(value, from);
  }

  override integer(value: Value, signed: boolean, from: BasicBlock | null): Polynomial {
    const { within } = this;
    return within?.loop.isInvariant(value)
      ? within.outside.integer(value, signed, from)
      : super.integer(value, signed, from);
  }

  protected looksInto({ parent }: Instruction, from: BasicBlock | null): boolean {
    const loop = this.around.loops.loopFor(parent);
    return loop === null
      ? parent !== null && this.around.dominators.contains(parent)
      : from !== null && loop.contains(from);
  }

  protected override readPhi(phi: PHINode): Expression | null {
    const block = phi.parent as BasicBlock;
    if (this.around.loops.loopFor(block)?.header !== block) {
      if (phi.numIncoming === 0 || phi.numIncoming > MAX_PHI_INPUTS || !phi.isComplete) return null;
      const [first, ...others] = phi.incomingValues;
      // A phi that closes a loop stands for its value, so that what is expanded keeps closed SSA form.
      if (first instanceof Instruction && !this.looksInto(first, block)) return null;
      const expression = this.expression(first, block);
      return others.every((other) => this.expression(other, block).equals(expression)) ? expression : null;
    }
    const cycle = this.cycleOf(phi);
    if (cycle === null) return null;
    const { loop, start, next, once } = cycle;
    const [first, itself, after] = [this.expression(start, block), this.opaque(phi), once.expression(next, block)];
    const iteration = Atom.iteration(loop);
    const step = after.polynomial.minus(itself.polynomial);
    if (after.base === itself.base && step.isInvariantIn(loop)) {
      return first.with(first.polynomial.plus(step.times(Polynomial.of(iteration))));
    }
    // A phi may also trail another counter by one iteration.
    if (after.values.includes(phi)) return null;
    const leader = this.expression(next, block);
    const recurrence = leader.recurrenceIn(loop);
    return recurrence?.start.minus(recurrence.step).equals(first) ? leader.minus(recurrence.step) : null;
  }

  /** Once a counter with flags wraps it is poison for good, so wherever it is not, it has never wrapped. */
  protected override readCounter(phi: PHINode, signed: boolean): Polynomial | null {
    const cycle = this.cycleOf(phi);
    if (cycle === null) return null;
    const { loop, start, next, once } = cycle;
    const step = once.integer(next, signed, loop.header).minus(this.opaque(phi).read(signed));
    if (!step.isInvariantIn(loop)) return null;
    return this.integer(start, signed, loop.header).plus(step.times(Polynomial.of(Atom.iteration(loop))));
  }

  private cycleOf(phi: PHINode): { loop: Loop; start: Value; next: Value; once: LoopReader } | null {
    const loop = this.around.loops.loopFor(phi.parent);
    if (this.within !== null || loop === null || loop.header !== phi.parent) return null;
    const [start, next] = [commonIncoming(phi, loop.entering), commonIncoming(phi, loop.latches)];
    if (start === null || next === null) return null;
    const once = this.iterationReaders.get(loop) ?? new LoopReader(this.around, { loop, outside: this });
    this.iterationReaders.set(loop, once);
    return { loop, start, next, once };
  }
}
