// Run-time values. A vector or aggregate is the flat list of its scalar lanes, so poison is per lane.

import type { MemoryObject } from "./memory-object.js";

export const UNKNOWN_ROUTE = 1;

/** An address, with the object that it was derived from. */
export class Pointer {
  /** @internal Null if it has no provenance. */
  readonly object: MemoryObject | null;
  readonly address: bigint;
  /** @internal The distance from the start of the object, kept because every access needs it. */
  readonly offset: number;
  /** @internal The bit of the tested function's argument that it derives from. A loaded pointer has `UNKNOWN_ROUTE`. */
  readonly route: number;

  /** @internal */
  constructor(object: MemoryObject | null, address: bigint, route = UNKNOWN_ROUTE) {
    this.route = route;
    this.object = object;
    this.address = address;
    this.offset = object === null ? 0 : Number(address - object.base);
  }

  /** Such as `null`, `@table+8` or `0x1000`. */
  toString(): string {
    const { object, address } = this;
    if (object === null) return address === 0n ? "null" : `0x${address.toString(16)}`;
    const offset = BigInt.asIntN(64, address - object.origin);
    return offset === 0n ? object.name : `${object.name}${offset > 0n ? "+" : ""}${offset}`;
  }
}

export const NULL = new Pointer(null, 0n);

/** One scalar. Integers and floats are their bits, as an unsigned number. */
export type Lane = bigint | Pointer | "poison" | "undef";

/** A scalar, or the scalars of a vector or aggregate in order, without nesting. */
export type RuntimeValue = Lane | readonly Lane[];

export const NOTHING: readonly Lane[] = Object.freeze([]);

export function lanesOf(value: RuntimeValue): readonly Lane[] {
  return Array.isArray(value) ? value : [value as Lane];
}

/** Why a run ends early. It is no `Error`, because a stack trace would cost more than most runs. */
export class Stop {
  constructor(
    readonly kind: "undefined-behavior" | "unsupported" | "out-of-fuel" | "exited" | "trapped",
    readonly reason: string,
    readonly status = 0,
  ) {}
}

export function undefinedBehavior(reason: string): never {
  throw new Stop("undefined-behavior", reason);
}

export function unsupported(reason: string): never {
  throw new Stop("unsupported", reason);
}
