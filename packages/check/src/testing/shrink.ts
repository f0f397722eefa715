// Makes a counterexample small, one value at a time, for as long as it stays one.

import { ConstantFP } from "sandbox-ir";
import type { Input, InputLane } from "../inputs/input.js";
import type { LaneType } from "../interpreter/shape.js";
import type { Finding, Judge } from "../judging/judge.js";

const MAX_ATTEMPTS = 600;
const MAX_STEPS = 5_000_000;

/** Values that are simpler than `value`, simplest first. */
function simpler(type: LaneType | null, bits: number, value: InputLane): InputLane[] {
  if (typeof value === "object") return value.offset === 0 ? [0n] : [0n, { ...value, offset: 0 }];
  if (value === 0n || type?.kind === "pointer") return value === 0n ? [] : [0n];
  if (type?.kind === "float") {
    const plain = [0, 1, -1, 2].map((number) => (ConstantFP.get(type.type, number) as ConstantFP).bits);
    return plain.slice(0, plain.includes(value as bigint) ? plain.indexOf(value as bigint) : undefined);
  }
  if (value === "poison") return [0n, 1n];
  const signed = BigInt.asIntN(bits, value);
  const size = (number: bigint): bigint => (number < 0n ? 1n - 2n * number : 2n * number);
  const candidates = [
    0n,
    1n,
    -1n,
    2n,
    signed / 65536n,
    signed / 16n,
    signed / 2n,
    signed & (signed - 1n),
    signed - signed / 8n,
  ];
  const smaller = candidates.filter((number) => size(number) < size(signed));
  return [...new Set(smaller.map((number) => BigInt.asUintN(bits, number)))];
}

/** Inputs that differ from the finding's in one place. They share that place's name, to be tried in turn. */
function* variations({ input, source, target }: Finding): Generator<[string, () => Input]> {
  const edited = (edit: (copy: Input) => void) => () => {
    const copy = input.closed();
    edit(copy);
    return copy;
  };
  if (input.flavor.clobbers) yield ["clobbers", () => input.closed({ ...input.flavor, clobbers: false })];
  if (input.cells.size > 0) yield ["memory", edited((copy) => copy.cells.clear())];
  for (const [i, { shape }] of source.subject.code.parameters.entries()) {
    for (const [j, type] of shape.lanes.entries()) {
      for (const value of simpler(type, type.bits, input.args[i][j]))
        yield [`argument ${i} ${j}`, edited((copy) => copy.args.splice(i, 1, copy.args[i].with(j, value)))];
    }
  }
  for (const [key, { shape, lanes }] of input.results) {
    for (const [j, type] of shape.lanes.entries()) {
      for (const value of simpler(type, type.bits, lanes[j]))
        yield [`${key} ${j}`, edited((copy) => copy.results.set(key, { shape, lanes: lanes.with(j, value) }))];
    }
  }
  for (const [origin, cells] of input.cells) {
    for (const cell of new Set(cells.values())) {
      if (!source.world.memory.usedCells.has(cell) && !target.world.memory.usedCells.has(cell)) continue;
      for (const value of simpler(cell.type, cell.type?.bits ?? 8 * cell.size, cell.value)) {
        const replacement = { ...cell, value };
        const replace = (copy: Input): void => {
          for (let i = 0; i < cell.size; i++) copy.cells.get(origin)?.set(cell.offset + i, replacement);
        };
        yield [`${origin} ${cell.offset}`, edited(replace)];
      }
    }
  }
}

export function shrink(judge: Judge, first: Finding): Finding {
  const until = judge.steps + MAX_STEPS;
  let best = first;
  let attempts = 0;
  /** Places that no simpler value fits, until something else has changed. */
  const settled = new Set<string>();
  for (let improvedInRound = false; ; ) {
    const [place] = [...variations(best)].find(([name]) => !settled.has(name)) ?? [];
    if (place === undefined) {
      if (!improvedInRound) return best;
      improvedInRound = false;
      settled.clear();
      continue;
    }
    const before = best;
    for (const [name, make] of variations(before)) {
      if (name !== place || best !== before) continue;
      if (++attempts > MAX_ATTEMPTS || judge.steps > until) return best;
      const judgement = judge.judge(make());
      if (judgement.kind === "wrong") best = judgement;
    }
    if (best === before) settled.add(place);
    else improvedInRound = true;
  }
}
