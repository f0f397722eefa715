// An expression is a polynomial modulo 2 to the width of its type. A recurrence {a,+,b} is the polynomial
// a + b * iteration, so sums, products and truncations of recurrences need no rules of their own.
// An extension reads an expression as an unbounded integer, which is an atom unless it is known not to wrap.

import { ConstantInt, type DataLayout, IntegerType, IRError, type Type, type Value } from "sandbox-ir";
import type { Loop } from "../loops/loops.js";
import { Atom, type Extreme } from "./atom.js";
import { formatExpression } from "./format.js";
import { limits, shiftInto } from "./intervals.js";
import { Polynomial, type Split } from "./polynomial.js";

/** `nusw` reads the value as unsigned and the step as signed, as for a pointer that moves down. */
export type WrapFlag = "nuw" | "nsw" | "nusw";

/** `start + n * step` in iteration n of a loop, in which both are invariant. A pointer's step is in bytes. */
export interface Recurrence {
  readonly start: Expression;
  readonly step: Expression;
}

type Operand = Expression | bigint | number;

/** An integer or a pointer, in terms of IR values and iterations of loops. It is immutable, and outlives edits. */
export class Expression {
  private constructor(
    readonly type: Type,
    /** The width of the type, or for a pointer that of its index. */
    readonly width: number,
    /** @internal For a pointer, it includes the address of the base. */
    readonly polynomial: Polynomial,
    /** What a pointer is an offset from. Null for an integer. */
    readonly base: Value | null,
    /** How it does not wrap, in any iteration of its innermost loop. Only the results of `of` have flags. */
    readonly flags: readonly WrapFlag[] = [],
  ) {}

  static constant(type: Type, value: bigint | number): Expression {
    return Expression.from(type, Polynomial.constant(BigInt(value)));
  }

  /** The value itself, whatever it is computed from. */
  static opaque(value: Value, layout: DataLayout): Expression {
    const { type } = value;
    if (value instanceof ConstantInt && type.isInteger) return Expression.constant(type, value.sextValue);
    if (!type.isInteger && !type.isPointer) {
      throw new IRError(`${value.ref} has no evolution: its type is ${type}, and not an integer or a pointer`);
    }
    const width = (type.isPointer ? layout.getIndexType(type) : type).scalarSizeInBits;
    return new Expression(type, width, Polynomial.of(Atom.value(value, width)), type.isPointer ? value : null);
  }

  /** @internal */
  static from(type: Type, polynomial: Polynomial): Expression {
    if (!(type instanceof IntegerType))
      throw new IRError(`expected an integer type for an expression, but got ${type}`);
    return new Expression(type, type.bitWidth, reduced(polynomial, type.bitWidth), null);
  }

  /** Its value, read as signed, if it is a constant. */
  get constant(): bigint | null {
    return this.polynomial.constant;
  }

  get unsignedConstant(): bigint | null {
    return this.constant === null ? null : BigInt.asUintN(this.width, this.constant);
  }

  /** The IR values that it mentions. */
  get values(): Value[] {
    return [...new Set(this.polynomial.leaves.flatMap(({ kind, value }) => (kind === "value" && value ? value : [])))];
  }

  /** @internal */
  get key(): string {
    return `${this.width}:${this.polynomial.key}`;
  }

  /** @internal */
  get integerType(): IntegerType {
    return IntegerType.get(this.type.context, this.width);
  }

  equals(other: Expression): boolean {
    return this.type === other.type && this.base === other.base && this.key === other.key;
  }

  plus(other: Operand): Expression {
    const addend = this.alike(other);
    if (this.base !== null && addend.base !== null) throw new IRError(`cannot add the pointers ${this} and ${addend}`);
    return (addend.base === null ? this : addend).with(this.polynomial.plus(addend.polynomial));
  }

  /** The difference of two pointers is an integer. */
  minus(other: Operand): Expression {
    const { base, polynomial } = this.alike(other);
    const difference = this.polynomial.minus(polynomial);
    return base === null ? this.with(difference) : this.integer(difference);
  }

  times(other: Operand): Expression {
    return this.integer(this.polynomial.times(this.alike(other).polynomial));
  }

  /** Dividing by 0 is the same as dividing by 1. */
  udiv(other: Operand): Expression {
    const [lhs, rhs] = [this.integer(), this.alike(other).integer()];
    const [dividend, divisor] = [lhs.unsignedConstant, rhs.unsignedConstant];
    if (dividend === 0n || (divisor !== null && divisor <= 1n)) return lhs;
    if (dividend !== null && divisor !== null) return Expression.constant(lhs.type, dividend / divisor);
    return this.integer(Polynomial.of(Atom.operation("udiv", [lhs, rhs])));
  }

  min(other: Operand, signed: boolean): Expression {
    return this.extreme(signed ? "smin" : "umin", this.alike(other));
  }

  max(other: Operand, signed: boolean): Expression {
    return this.extreme(signed ? "smax" : "umax", this.alike(other));
  }

  /** Truncates or extends it to an integer type. A pointer gives its address. */
  cast(type: Type, signed = false): Expression {
    return Expression.from(type, type.scalarSizeInBits > this.width ? this.read(signed) : this.polynomial);
  }

  isInvariantIn(loop: Loop): boolean {
    return this.polynomial.isInvariantIn(loop);
  }

  /** Null unless it moves by the same amount in each iteration. The step of an invariant is 0. */
  recurrenceIn(loop: Loop): Recurrence | null {
    const split = splitByIteration(this.polynomial, loop);
    return split === null ? null : { start: this.with(split.rest), step: this.integer(split.factor) };
  }

  /** Its value after a loop has taken so many backedges. Null if anything else in it varies in the loop. */
  atIteration(loop: Loop, count: Operand): Expression | null {
    const iteration = count instanceof Expression ? count.read(false) : Polynomial.constant(BigInt(count));
    const { key } = Atom.iteration(loop);
    if (this.polynomial.leaves.some((leaf) => leaf.key !== key && !leaf.isInvariantIn(loop))) return null;
    return this.with(replaceLeaves(this.polynomial, (leaf) => (leaf.key === key ? iteration : null)));
  }

  /** In LLVM's notation, such as `{%a,+,4}<nuw><%loop>`. */
  toString(): string {
    return formatExpression(this);
  }

  /** @internal The unbounded integer that its bits stand for. */
  read(signed: boolean): Polynomial {
    const { polynomial, width } = this;
    if (polynomial.atom?.width === width) return Polynomial.of(polynomial.atom.read(signed));
    const shift = shiftInto(polynomial.bounds(), width, signed);
    if (shift !== null) return polynomial.plus(shift);
    return Polynomial.of(Atom.operation("wrapped", [this.integer()]).read(signed));
  }

  /** @internal Another expression of the same type and base. */
  with(polynomial: Polynomial): Expression {
    return new Expression(this.type, this.width, reduced(polynomial, this.width), this.base);
  }

  /** @internal */
  withFlags(flags: readonly WrapFlag[]): Expression {
    return new Expression(this.type, this.width, this.polynomial, this.base, flags);
  }

  /** @internal An integer of the same width. */
  integer(polynomial = this.polynomial): Expression {
    return Expression.from(this.integerType, polynomial);
  }

  /** @internal What a pointer adds to its base. */
  get offset(): Expression {
    const { base, polynomial, width } = this;
    return this.integer(base === null ? polynomial : polynomial.minus(Polynomial.of(Atom.value(base, width))));
  }

  private extreme(kind: Extreme, other: Expression): Expression {
    const operands = [this.integer(), other.integer()].sort((a, b) => (a.key < b.key ? -1 : 1));
    const atom = Atom.operation(kind, operands);
    const [a, b] = operands.map((operand) => operand.read(atom.comparesSigned));
    const { min, max } = a.minus(b).bounds();
    if (min >= 0n) return operands[atom.isMaximum ? 0 : 1];
    return max <= 0n ? operands[atom.isMaximum ? 1 : 0] : this.integer(Polynomial.of(atom));
  }

  private alike(other: Operand): Expression {
    if (!(other instanceof Expression)) return Expression.constant(this.integerType, other);
    if (other.width === this.width) return other;
    throw new IRError(`cannot combine ${this} and ${other}: their types are ${this.type} and ${other.type}; cast one`);
  }
}

/** The canonical form modulo 2 to the width, where it makes no difference how an atom at least that wide is read. */
function reduced(polynomial: Polynomial, width: number): Polynomial {
  const plain = polynomial.replace((atom) => {
    if (atom.width < width || atom.kind === "iteration") return null;
    if (atom.kind === "wrapped") return reduced(atom.operands[0].polynomial, width);
    return atom.signed ? null : Polynomial.of(atom.read(true));
  });
  const { min, max } = limits(width, true);
  const fits = (n: bigint): boolean => n >= min && n <= max;
  if (fits(plain.offset) && plain.terms.every(({ coefficient }) => fits(coefficient))) return plain;
  return plain.mapCoefficients((coefficient) => BigInt.asIntN(width, coefficient));
}

/** `rest + factor * iteration`, if both are invariant in the loop. */
export function splitByIteration(polynomial: Polynomial, loop: Loop): Split | null {
  const split = polynomial.split(Atom.iteration(loop));
  return split?.rest.isInvariantIn(loop) && split.factor.isInvariantIn(loop) ? split : null;
}

/** The operation of an atom, on other operands. */
export function rebuild(atom: Atom, [a, b]: readonly Expression[]): Expression {
  if (atom.kind === "wrapped") return a;
  if (atom.kind === "udiv") return a.udiv(b);
  return atom.isMaximum ? a.max(b, atom.comparesSigned) : a.min(b, atom.comparesSigned);
}

/** Replaces values and iterations, however deep inside atoms they are. */
export function replaceLeaves(polynomial: Polynomial, replacement: (leaf: Atom) => Polynomial | null): Polynomial {
  return polynomial.replace((atom) => {
    if (atom.operands.length === 0) return replacement(atom);
    if (atom.leaves.every((leaf) => replacement(leaf) === null)) return null;
    const operands = atom.operands.map((operand) => operand.with(replaceLeaves(operand.polynomial, replacement)));
    return rebuild(atom, operands).read(atom.signed);
  });
}
