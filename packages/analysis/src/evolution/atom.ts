import type { BasicBlock, Value } from "sandbox-ir";
import type { Loop } from "../loops/loops.js";
import type { Expression } from "./expression.js";
import { type Interval, limits, modulusOf } from "./intervals.js";

export type Extreme = "smin" | "smax" | "umin" | "umax";

/**
 * - `value`: an IR value, or the address of a pointer.
 * - `iteration`: the backedges that a loop has taken since it was entered.
 * - `wrapped`: an expression that may have wrapped, and so differs from its polynomial.
 * - `second`: a quantity of its own. A dependence test uses it for what the second of two accesses sees.
 */
export type AtomKind = "value" | "iteration" | "wrapped" | "udiv" | Extreme | "second";

/** More iterations than any loop runs, and more than any counter that is analysed can count. */
const ITERATION_BITS = 160;

/** Padded, so that keys sort in the order in which values were made. */
const idOf = (value: Value): string => value.id.toString(36).padStart(6, "0");

const iterations = new WeakMap<BasicBlock, Atom>();

/** A variable of a polynomial: some bits, read as a signed or an unsigned integer. Equal keys mean equal atoms. */
export class Atom {
  readonly key: string;
  /** The values and iterations that it is computed from. */
  readonly leaves: readonly Atom[];
  private twin: Atom | null = null;

  private constructor(
    readonly kind: AtomKind,
    /** The key of the bits, however they are read. */
    readonly bitsKey: string,
    readonly width: number,
    readonly signed: boolean,
    readonly operands: readonly Expression[],
    /** The value, or the header of the loop. */
    readonly value: Value | null = null,
    /** The depth of the loop, for an iteration. */
    readonly depth = 0,
  ) {
    this.key = bitsKey + (signed ? "s" : "u");
    this.leaves = value === null ? operands.flatMap((operand) => operand.polynomial.leaves) : [this];
  }

  static value(value: Value, width: number): Atom {
    return new Atom("value", `v${idOf(value)}`, width, true, [], value);
  }

  static iteration({ header, depth }: Loop): Atom {
    let atom = iterations.get(header);
    if (atom?.depth !== depth) {
      atom = new Atom("iteration", `i${idOf(header)}`, ITERATION_BITS, false, [], header, depth);
      iterations.set(header, atom);
    }
    return atom;
  }

  static operation(kind: "wrapped" | "udiv" | Extreme, operands: readonly Expression[]): Atom {
    const key = `${kind}(${operands.map((operand) => operand.key).join()})`;
    return new Atom(kind, key, operands[0].width, true, operands);
  }

  static second({ bitsKey, width, signed }: Atom): Atom {
    return new Atom("second", `${bitsKey}'`, width, signed, []);
  }

  get size(): number {
    return this.operands.reduce((size, operand) => size + operand.polynomial.size, 1);
  }

  get isExtreme(): boolean {
    return this.operands.length === 2 && this.kind !== "udiv";
  }

  /** For an extreme: whether it compares its operands as signed. */
  get comparesSigned(): boolean {
    return this.kind === "smin" || this.kind === "smax";
  }

  get isMaximum(): boolean {
    return this.kind === "smax" || this.kind === "umax";
  }

  /** What it can be, whatever the IR says. */
  get limits(): Interval {
    const divisor = this.kind === "udiv" ? (this.operands[1].unsignedConstant ?? 0n) : 0n;
    return divisor > 1n ? { min: 0n, max: (modulusOf(this.width) - 1n) / divisor } : limits(this.width, this.signed);
  }

  /** The same bits, read in the given way. An iteration is always unsigned. */
  read(signed: boolean): Atom {
    if (signed === this.signed || this.kind === "iteration") return this;
    this.twin ??= new Atom(this.kind, this.bitsKey, this.width, signed, this.operands, this.value, this.depth);
    this.twin.twin = this;
    return this.twin;
  }

  isInvariantIn(loop: Loop): boolean {
    return this.leaves.every(({ kind, value }) =>
      kind === "iteration" ? !loop.contains(value as BasicBlock) : loop.isInvariant(value as Value),
    );
  }
}
