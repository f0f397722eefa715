// A loop's id is the `!llvm.loop` of its latches: a distinct tuple of itself, its source range and its named properties.

import {
  type BasicBlock,
  ConstantInt,
  type Context,
  type Instruction,
  IRError,
  MDNode,
  MDString,
  type Metadata,
  ValueAsMetadata,
} from "sandbox-ir";

/** A `Loop` or a `SimpleLoop`. */
export interface LoopWithLatches {
  readonly header: BasicBlock;
  readonly latches: readonly BasicBlock[];
}

const MAX_I32 = 2 ** 31 - 1;

const branchesOf = ({ latches }: LoopWithLatches): Instruction[] => latches.flatMap((latch) => latch.terminator ?? []);

function entriesOf(loop: LoopWithLatches): (Metadata | null)[] {
  const [id] = branchesOf(loop).flatMap((branch) => branch.getMetadata("llvm.loop") ?? []);
  return id?.operands.slice(1) ?? [];
}

function nameOf(entry: Metadata | null): string | null {
  const name = entry instanceof MDNode && entry.kind === "tuple" ? entry.operands[0] : null;
  return name instanceof MDString ? name.value : null;
}

function makeId(context: Context, entries: readonly (Metadata | null)[]): MDNode {
  const id = MDNode.getDistinct(context, [null, ...entries]);
  id.setOperand(0, id);
  return id;
}

function setEntries(loop: LoopWithLatches, entries: readonly (Metadata | null)[]): void {
  const id = entries.length === 0 ? null : makeId(loop.header.context, entries);
  for (const branch of branchesOf(loop)) branch.setMetadata("llvm.loop", id);
}

/** A property such as `llvm.loop.vectorize.width`: its number or boolean, true if it has neither, null if it is absent. */
export function loopProperty(loop: LoopWithLatches, name: string): number | boolean | null {
  const property = entriesOf(loop).find((entry) => nameOf(entry) === name);
  if (!(property instanceof MDNode)) return null;
  const operand = property.operands[1];
  const value = operand instanceof ValueAsMetadata ? operand.value : null;
  if (!(value instanceof ConstantInt)) return true;
  return value.bitWidth === 1 ? value.isOne : Number(value.zextValue);
}

/** Adds or replaces a property. A number becomes an `i32` and a boolean an `i1`. Without either it is a bare flag. */
export function setLoopProperty(loop: LoopWithLatches, name: string, value?: number | boolean): void {
  const { context } = loop.header;
  if (typeof value === "number" && !(Number.isInteger(value) && value >= 0 && value <= MAX_I32))
    throw new IRError(`the loop property ${name} must be a whole number from 0 to ${MAX_I32}, but is ${value}`);
  const type = typeof value === "boolean" ? context.i1 : context.i32;
  const operands = value === undefined ? [] : [ValueAsMetadata.get(ConstantInt.get(type, value))];
  const property = MDNode.get(context, [MDString.get(context, name), ...operands]);
  setEntries(loop, [...entriesOf(loop).filter((entry) => nameOf(entry) !== name), property]);
}

/** Removes the properties whose names start with a prefix, such as `llvm.loop.unroll.`. */
export function removeLoopProperties(loop: LoopWithLatches, prefix: string): void {
  const entries = entriesOf(loop);
  const kept = entries.filter((entry) => !nameOf(entry)?.startsWith(prefix));
  if (kept.length < entries.length) setEntries(loop, kept);
}

/** Where a loop starts in the source, by its id or else by its header's branch. */
export function loopLocation(loop: LoopWithLatches): MDNode | null {
  const stated = entriesOf(loop).find((entry) => entry instanceof MDNode && entry.kind === "DILocation");
  return (stated as MDNode | undefined) ?? loop.header.terminator?.debugLoc ?? null;
}

/** States how often the header runs each time that the loop is entered. A latch that has branch weights gets new ones. */
export function setEstimatedTripCount(loop: LoopWithLatches, estimate: number): void {
  const count = Math.min(MAX_I32, Math.max(0, Math.round(estimate)));
  setLoopProperty(loop, "llvm.loop.estimated_trip_count", count);
  for (const branch of branchesOf(loop)) {
    if (branch.opcode !== "br" || branch.branchWeights === null) continue;
    branch.setBranchWeights(branch.successors.map((to) => (to === loop.header ? Math.max(0, count - 1) : 1)));
  }
}

/** Gives the loops in copied blocks ids of their own. `rewrite` can change a source location, or drop it with null. */
export function renewLoopIds(copies: readonly BasicBlock[], rewrite?: (location: MDNode) => MDNode | null): void {
  const renewed = new Map<MDNode, MDNode>();
  for (const { terminator, context } of copies) {
    const id = terminator?.getMetadata("llvm.loop");
    if (!id) continue;
    const entries = id.operands.slice(1).flatMap((entry): (Metadata | null)[] => {
      if (rewrite === undefined || !(entry instanceof MDNode) || entry.kind !== "DILocation") return [entry];
      const location = rewrite(entry);
      return location === null ? [] : [location];
    });
    const fresh = renewed.get(id) ?? makeId(context, entries);
    renewed.set(id, fresh);
    terminator?.setMetadata("llvm.loop", fresh);
  }
}
