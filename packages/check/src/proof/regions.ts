// The memory that both sides start from. Each pointer argument, global and alloca has a region with
// bounds of its own. Those of arguments may overlap in any way, which covers every real layout.

import { GlobalVariable, type IRFunction } from "sandbox-ir";
import type { GlobalSymbol } from "../interpreter/program.js";
import { unsupported } from "../interpreter/values.js";
import { bv, FALSE, type Symbolic, sort, type Term, type Terms, TRUE } from "./terms.js";

export interface Region {
  readonly kind: "argument" | "global" | "local";
  readonly from: Term;
  readonly to: Term;
  readonly writable: Term;
  readonly alive: Term;
  /** The argument's number. */
  readonly index?: number;
  readonly symbol?: GlobalSymbol;
}

export class Regions {
  readonly all: Region[] = [];
  /** What holds in every real execution. */
  readonly facts: Term[] = [];
  private readonly globals = new Map<string, { pointer: Symbolic; text: string }>();

  constructor(
    private readonly t: Terms,
    readonly bits: number,
  ) {
    t.declarations.push(
      `(declare-fun memory (${sort(bits)}) ${sort(8)})`,
      ...["poisoned", "points"].map((name) => `(declare-fun ${name} (${sort(bits)}) Bool)`),
    );
  }

  private add(region: Region, address: Term, poison: Term): Symbolic {
    return { bits: address, poison, regions: new Map([[this.all.push(region) - 1, TRUE]]) };
  }

  /** An object does not wrap around, contains no null address, and fills less than half of all memory. */
  private bounded(from: Term, to: Term): Term {
    const { t, bits } = this;
    const isNull = t.eq(from, bv(0, bits));
    return t.and(
      t.op("bvule", from, to),
      t.not(t.isSet(t.op("bvsub", to, from), bits - 1)),
      t.or(t.not(isNull), t.eq(from, to)),
    );
  }

  argument(index: number, address: Term, poison: Term, source: IRFunction): Symbolic {
    const { t, bits } = this;
    const [from, to, writable, alive] = [sort(bits), sort(bits), "Bool", "Bool"].map((type) => t.fresh(type));
    this.facts.push(this.bounded(from, to));
    if (source.args[index].hasAttr("writable")) this.facts.push(writable);
    return this.add({ kind: "argument", from, to, writable, alive, index }, address, poison);
  }

  global(symbol: GlobalSymbol): Symbolic {
    const { t, bits } = this;
    const { global, key, size, alignment, isConstant, isOpenEnded } = symbol;
    if (
      !(global instanceof GlobalVariable) ||
      symbol.problem !== null ||
      global.linkage === "extern_weak" ||
      global.addressSpace !== 0
    )
      unsupported(`the address of ${symbol.ref}`);
    const text = `${global.isConstant} ${size} ${alignment} ${isOpenEnded} ${global.initializer}`;
    const known = this.globals.get(key);
    if (known !== undefined) return known.text === text ? known.pointer : unsupported(`a change to ${symbol.ref}`);
    if (size >= 2 ** (bits - 1)) unsupported(`a global of ${size} bytes`);
    const [from, to] = [t.fresh(sort(bits)), t.fresh(sort(bits))];
    this.facts.push(
      this.bounded(from, to),
      t.ne(from, bv(0, bits)),
      t.op(isOpenEnded ? "bvuge" : "=", t.op("bvsub", to, from), bv(size, bits)),
      this.isAligned(from, alignment),
    );
    for (const other of this.all) {
      // Constants may be merged, and two declarations may name one object.
      const mayShare = (isConstant && other.symbol?.isConstant) || (isOpenEnded && other.symbol?.isOpenEnded);
      if (other.kind === "global" && !mayShare)
        this.facts.push(t.or(t.op("bvule", to, other.from), t.op("bvule", other.to, from)));
    }
    const pointer = this.add(
      { kind: "global", from, to, writable: isConstant ? FALSE : TRUE, alive: TRUE, symbol },
      from,
      FALSE,
    );
    this.globals.set(key, { pointer, text });
    return pointer;
  }

  /** Nothing may look at its address, so it gets the one with the least alignment that is allowed. */
  local(size: number, alignment: number): Symbolic {
    if (size + alignment >= 2 ** (this.bits - 1)) unsupported(`an alloca of ${size} bytes`);
    const [from, to] = [bv(alignment, this.bits), bv(alignment + size, this.bits)];
    return this.add({ kind: "local", from, to, writable: TRUE, alive: TRUE }, from, FALSE);
  }

  isAligned(address: Term, alignment: number): Term {
    const low = Math.min(Math.log2(alignment), this.bits);
    return low === 0 ? TRUE : this.t.eq(this.t.extract(address, 0, low), bv(0, low));
  }

  /** Whether the pointer's region passes a test. A pointer without one passes none. */
  holds(pointer: Symbolic, test: (region: Region, id: number) => Term): Term {
    return this.t.or(...[...(pointer.regions ?? [])].map(([id, when]) => this.t.and(when, test(this.all[id], id))));
  }

  contains({ from, to }: Region, address: Term, size = 0): Term {
    const { t, bits } = this;
    if (size >= 2 ** bits) return FALSE;
    const fits = size === 0 ? TRUE : t.op("bvuge", t.op("bvsub", to, address), bv(size, bits));
    return t.and(t.op("bvule", from, address), t.op("bvule", address, to), fits);
  }

  mayBeLocal({ regions }: Symbolic): boolean {
    return [...(regions?.keys() ?? [])].some((id) => this.all[id].kind === "local");
  }
}
