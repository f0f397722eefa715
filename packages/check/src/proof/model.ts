// Turns the solver's model into an input for the interpreter.

import { type Cell, Input, type InputLane, PLAIN } from "../inputs/input.js";
import type { Query } from "./query.js";
import type { Solver } from "./solver.js";
import { bv } from "./terms.js";

const MAX_BUFFER = 1024;
const ADDRESSES = [0x10_0000, 0x1000_0000];

/** Asks for memory that the interpreter can set up: small, live objects that are the same or apart. */
export function realLayout({ regions: { all, bits }, args }: Query): string {
  const shared = all.filter(({ kind }) => kind !== "local");
  const [least, most] = ADDRESSES.map((address) => bv(address, bits));
  const facts = shared.flatMap(({ from, to, writable, alive, symbol }, i) => {
    const pointer = args.flat().find(({ regions }) => regions?.has(all.indexOf(shared[i])))?.bits ?? from;
    const size =
      symbol === undefined
        ? `(bvule (bvsub ${to} ${from}) ${bv(MAX_BUFFER, bits)})`
        : `(= (bvsub ${to} ${from}) ${bv(symbol.size, bits)})`;
    const isNear = `(bvule (bvadd (bvsub ${pointer} ${from}) ${bv(MAX_BUFFER, bits)}) ${bv(3 * MAX_BUFFER, bits)})`;
    const isNull = `(= ${pointer} ${from} ${to} ${bv(0, bits)})`;
    return [
      `(or ${isNull} (and ${alive} ${size} ${isNear} (bvuge ${from} ${least}) (bvule ${to} ${most})))`,
      ...shared.slice(0, i).map((other) => {
        const isSame = `(and (= ${from} ${other.from}) (= ${to} ${other.to}) (= ${writable} ${other.writable}))`;
        return `(or ${isSame} (bvult ${to} ${other.from}) (bvult ${other.to} ${from}))`;
      }),
    ];
  });
  return facts.map((fact) => `(assert ${fact})`).join("\n");
}

export async function inputFromModel(solver: Solver, { regions: { all, bits }, args }: Query): Promise<Input> {
  const input = new Input({ ...PLAIN, overlaps: true }, null);
  const keys = new Map<bigint, string>();
  const starts = new Map<number, bigint>();
  // Globals come first, so that an argument in one is known as such.
  const shared = [...all.entries()].filter(([, { kind }]) => kind !== "local");
  for (const [id, region] of shared.toSorted(
    ([, a], [, b]) => Number(a.kind === "argument") - Number(b.kind === "argument"),
  )) {
    const [from, to, writable] = await solver.values([region.from, region.to, region.writable]);
    starts.set(id, from);
    if (from === 0n || keys.has(from)) continue;
    const { symbol } = region;
    const key = symbol?.key ?? `buffer${input.buffers.size + 1}`;
    const size = Number(to - from);
    keys.set(from, key);
    input.occupy(Number(to));
    if (symbol !== undefined) input.globals.set(key, { address: Number(from), symbol });
    else
      input.buffers.set(key, { address: Number(from), from: 0, to: size, writable: writable === 1n, isolated: false });
    const addresses = Array.from({ length: Math.min(size, MAX_BUFFER) }, (_, i) => bv(from + BigInt(i), bits));
    const held = await solver.values(addresses.flatMap((address) => [`(memory ${address})`, `(poisoned ${address})`]));
    const cell = (offset: number): Cell => ({
      offset,
      size: 1,
      type: null,
      value: held[2 * offset + 1] === 1n ? "poison" : held[2 * offset],
    });
    input.cells.set(key, new Map(addresses.map((_, offset) => [offset, cell(offset)])));
  }
  for (const lanes of args) {
    const values = await solver.values(lanes.flatMap((lane) => [lane.bits, lane.poison]));
    input.args.push(
      lanes.map(({ regions }, i): InputLane => {
        if (values[2 * i + 1] === 1n) return "poison";
        const [id] = regions?.keys() ?? [];
        const start = starts.get(id) ?? 0n;
        return start === 0n ? values[2 * i] : { key: keys.get(start) as string, offset: Number(values[2 * i] - start) };
      }),
    );
  }
  return input;
}
