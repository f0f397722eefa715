// SMT-LIB terms as text. Each compound term is named once, so equal computations are one term.

import type { Shape } from "../interpreter/shape.js";
import { unsupported } from "../interpreter/values.js";

export type Term = string;

export const TRUE = "true";
export const FALSE = "false";
/** A larger problem would not be solved in any time worth waiting for. */
const MAX_TERMS = 200_000;

export const bv = (value: bigint | number, bits: number): Term =>
  `(_ bv${BigInt.asUintN(bits, BigInt(value))} ${bits})`;
export const sort = (bits: number): string => `(_ BitVec ${bits})`;

/** One lane. */
export interface Symbolic {
  readonly bits: Term;
  readonly poison: Term;
  /** When it is an undef that has only been moved about. Then `bits` and `poison` are a safe stand-in. */
  readonly undef?: Term;
  /** The same value as a float term, where that saves a conversion. */
  readonly float?: Term;
  /** For a pointer, the regions that it may derive from, each with the condition under which it does. */
  readonly regions?: ReadonlyMap<number, Term>;
}

export type SymbolicValue = readonly Symbolic[];

export class Terms {
  readonly declarations: string[] = [];
  private readonly names = new Map<string, Term>();

  declare(name: string, type: string): Term {
    this.declarations.push(`(declare-const ${name} ${type})`);
    return name;
  }

  fresh(type: string): Term {
    return this.declare(`v${this.declarations.length}`, type);
  }

  op(operator: string, ...operands: Term[]): Term {
    const text = `(${operator} ${operands.join(" ")})`;
    let name = this.names.get(text);
    if (name === undefined) {
      if (this.names.size >= MAX_TERMS) unsupported("a function of this size");
      name = `t${this.names.size}`;
      this.names.set(text, name);
    }
    return name;
  }

  /** `body`, under the definitions of all names. */
  close(body: Term): string {
    return (
      [...this.names].map(([text, name]) => `(let ((${name} ${text}))\n`).join("") + body + ")".repeat(this.names.size)
    );
  }

  not(a: Term): Term {
    return a === TRUE ? FALSE : a === FALSE ? TRUE : this.op("not", a);
  }

  and(...terms: Term[]): Term {
    return this.connect("and", TRUE, FALSE, terms);
  }

  or(...terms: Term[]): Term {
    return this.connect("or", FALSE, TRUE, terms);
  }

  eq(a: Term, b: Term): Term {
    if (a === b) return TRUE;
    return a.startsWith("(_ bv") && b.startsWith("(_ bv") ? FALSE : this.op("=", a, b);
  }

  ne(a: Term, b: Term): Term {
    return this.not(this.eq(a, b));
  }

  ite(condition: Term, a: Term, b: Term): Term {
    return condition === TRUE || a === b ? a : condition === FALSE ? b : this.op("ite", condition, a, b);
  }

  /** `count` bits from bit `low` up. */
  extract(a: Term, low: number, count: number): Term {
    return this.op(`(_ extract ${low + count - 1} ${low})`, a);
  }

  isSet(a: Term, bit = 0): Term {
    return this.eq(this.extract(a, bit, 1), bv(1, 1));
  }

  fromBool(condition: Term): Term {
    return this.ite(condition, bv(1, 1), bv(0, 1));
  }

  /** The first part is the most significant. */
  concat(parts: readonly Term[]): Term {
    return parts.length === 1 ? parts[0] : this.op("concat", ...parts);
  }

  resize(a: Term, from: number, to: number, signed = false): Term {
    if (to <= from) return to === from ? a : this.extract(a, 0, to);
    return this.op(`(_ ${signed ? "sign" : "zero"}_extend ${to - from})`, a);
  }

  select(condition: Term, a: Symbolic, b: Symbolic): Symbolic {
    const keys = new Set([...(a.regions?.keys() ?? []), ...(b.regions?.keys() ?? [])]);
    const held = (side: Symbolic, key: number): Term => side.regions?.get(key) ?? FALSE;
    return {
      bits: this.ite(condition, a.bits, b.bits),
      poison: this.ite(condition, a.poison, b.poison),
      undef: this.ite(condition, a.undef ?? FALSE, b.undef ?? FALSE),
      regions: new Map([...keys].map((key) => [key, this.ite(condition, held(a, key), held(b, key))])),
    };
  }

  poisonIf(lane: Symbolic, ...conditions: Term[]): Symbolic {
    return this.or(...conditions) === FALSE
      ? lane
      : { ...lane, undef: FALSE, poison: this.or(lane.poison, ...conditions) };
  }

  private connect(operator: string, neutral: Term, absorbing: Term, terms: readonly Term[]): Term {
    const kept = [...new Set(terms)].filter((term) => term !== neutral);
    if (kept.includes(absorbing)) return absorbing;
    return kept.length <= 1 ? (kept[0] ?? neutral) : this.op(operator, ...kept);
  }
}

export function poisonOf({ lanes }: Shape): SymbolicValue {
  return lanes.map(({ bits }) => ({ bits: bv(0, bits), poison: TRUE }));
}

/**
 * What encoding an operation needs from the side that it is on. A proof stays sound if the source is
 * given fewer behaviours than it has, and the target more.
 */
export interface Side {
  readonly terms: Terms;
  readonly isSource: boolean;
  /** Undefined behaviour, if the current instruction is reached and the condition holds. */
  undefinedIf(condition: Term): void;
  /** A value that this side is free to pick. Choices with equal signatures probably correspond. */
  choose(bits: number, signature: string): Term;
  /** A condition that the LangRef leaves open, and that both sides see alike. */
  unspecified(signature: string): Term;
}
