// Makes a counterexample small, for as long as it stays one. Arguments come first, since the least trip count and
// the least distance between pointers leave the least memory to simplify.

import type { Cell, Input, InputLane } from "../inputs/input.js";
import { floatBits } from "../inputs/random.js";
import { argumentSlots, cellSlots, resultSlots, type Slot } from "../inputs/slots.js";
import type { Finding, Judge } from "../judging/judge.js";

const MAX_ATTEMPTS = 1500;
const MAX_STEPS = 12_000_000;
const MAX_ROUNDS = 3;
/** Up to here every trip count and distance is tried, since a vector loop may fail for few of them. */
const MAX_SCANNED = 256;

const range = (count: number): number[] => Array.from({ length: count }, (_, i) => i);

/** Orders 0, 1, -1, 2, -2 and so on. */
const sizeOf = (number: bigint): bigint => (number < 0n ? 1n - 2n * number : 2n * number);

/** Values that are simpler than the slot's, simplest first. */
function simpler({ type, bits, value }: Slot, isArgument: boolean): InputLane[] {
  if (typeof value === "object") {
    const offsets = range(Math.min(Math.abs(value.offset), isArgument ? MAX_SCANNED : 1));
    return [0n, ...offsets.map((offset) => ({ ...value, offset: value.offset < 0 ? 0 - offset : offset }))];
  }
  if (value === 0n) return [];
  if (type?.kind === "pointer") return [0n];
  if (type?.kind === "float") {
    const plain = [0, 1, -1, 2].map((number) => floatBits(type, number));
    return plain.includes(value as bigint) ? plain.slice(0, plain.indexOf(value as bigint)) : plain;
  }
  if (value === "poison") return [0n, 1n];
  const signed = BigInt.asIntN(bits, value);
  const counts = isArgument && signed > 0n ? range(Math.min(Number(signed), MAX_SCANNED)).map(BigInt) : [];
  const candidates = [0n, 1n, -1n, 2n, ...counts, signed / 65536n, signed / 16n, signed & (signed - 1n)];
  const smaller = candidates.filter((number) => sizeOf(number) < sizeOf(signed));
  return [...new Set(smaller.map((number) => BigInt.asUintN(bits, number)))];
}

class Shrinker {
  private attempts = 0;
  private readonly until: number;

  constructor(
    private readonly judge: Judge,
    public best: Finding,
  ) {
    this.until = judge.steps + MAX_STEPS;
  }

  round(): void {
    const { flavor } = this.best.input;
    if (flavor.clobbers) this.keep(this.best.input.closed({ ...flavor, clobbers: false }));
    if (this.usedCells().length > 0) this.keepEdited((copy) => copy.cells.clear());
    this.rebase();
    for (const [i, parameter] of this.best.source.subject.code.parameters.entries())
      for (const slot of argumentSlots(this.best.input, parameter, i)) this.simplify(slot, true);
    for (const index of resultSlots(this.best.input).keys()) this.simplify(resultSlots(this.best.input)[index], false);
    this.zero(this.usedCells());
    for (const slot of this.usedCells()) this.simplify(slot, false);
  }

  private get isSpent(): boolean {
    return this.attempts >= MAX_ATTEMPTS || this.judge.steps > this.until;
  }

  /** Those that are not zero yet. */
  private usedCells(): Slot[] {
    const { input, source, target } = this.best;
    const isUsed = (cell: Cell): boolean =>
      source.world.memory.usedCells.has(cell) || target.world.memory.usedCells.has(cell);
    return cellSlots(input, (cell) => cell.value !== 0n && isUsed(cell));
  }

  private keep(input: Input): boolean {
    this.attempts++;
    const judgement = this.judge.judge(input);
    if (judgement.kind === "wrong") this.best = judgement;
    return judgement.kind === "wrong";
  }

  private keepEdited(edit: (copy: Input) => void): boolean {
    if (this.isSpent) return false;
    const copy = this.best.input.closed();
    edit(copy);
    return this.keep(copy);
  }

  /** Makes the lowest argument in each buffer its offset 0, so that the other offsets are distances. */
  private rebase(): void {
    const pointers = this.best.input.args.flat().filter((lane) => typeof lane === "object");
    for (const key of this.best.input.buffers.keys()) {
      const lowest = Math.min(...pointers.filter((pointer) => pointer.key === key).map(({ offset }) => offset));
      if (lowest !== 0 && Number.isFinite(lowest)) this.keepEdited((copy) => copy.rebase(key, lowest));
    }
  }

  /** Zeroes all the slots at once, or else as much as it can of each half. */
  private zero(slots: readonly Slot[]): void {
    if (slots.length < 2 || this.isSpent) return;
    const isKept = this.keepEdited((copy) => {
      for (const slot of slots) slot.set(copy, 0n);
    });
    if (isKept) return;
    this.zero(slots.slice(0, slots.length >> 1));
    this.zero(slots.slice(slots.length >> 1));
  }

  private simplify(slot: Slot, isArgument: boolean): void {
    const takes = (value: InputLane): boolean => this.keepEdited((copy) => slot.set(copy, value));
    const value = simpler(slot, isArgument).find(takes) ?? slot.value;
    if (typeof value !== "bigint" || (slot.type !== null && slot.type.kind !== "int")) return;
    // Past the values that were tried, bisection finds where a large number starts to fail.
    let failing = BigInt.asIntN(slot.bits, value);
    let passing = 0n;
    if (sizeOf(failing) <= sizeOf(isArgument && failing > 0n ? BigInt(MAX_SCANNED) : 2n)) return;
    while (sizeOf(failing - passing) > sizeOf(-1n) && !this.isSpent) {
      const middle = (failing + passing) / 2n;
      if (takes(BigInt.asUintN(slot.bits, middle))) failing = middle;
      else passing = middle;
    }
  }
}

export function shrink(judge: Judge, first: Finding): Finding {
  const shrinker = new Shrinker(judge, first);
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const before = shrinker.best;
    shrinker.round();
    if (shrinker.best === before) break;
  }
  judge.limits = { ...judge.limits, keepsTypes: true };
  const typed = judge.judge(shrinker.best.input.closed());
  return typed.kind === "wrong" ? typed : shrinker.best;
}
