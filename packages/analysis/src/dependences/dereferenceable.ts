import {
  type BasicBlock,
  CallBase,
  type Instruction,
  type LoadInst,
  MemoryAccessInst,
  type StoreInst,
  type Value,
} from "sandbox-ir";
import { Atom } from "../evolution/atom.js";
import { isDefinedAt } from "../evolution/defined.js";
import type { Expression } from "../evolution/expression.js";
import { Polynomial } from "../evolution/polynomial.js";
import { type Tables, tablesAround } from "../evolution/tables.js";
import type { Loop } from "../loops/loops.js";
import { memoryLocation } from "../memory/memory.js";
import { isSanitized, readableExtent } from "../values/speculation.js";

/**
 * Whether the bytes of an access can be read, with its alignment, at `scalarEvolution(fn).of(pointer)` in every
 * iteration up to the loop's `symbolicMaxBackedgeTakenCount`, whichever branches and early exits are taken.
 */
export function isDereferenceableInLoop(access: LoadInst | StoreInst, stale: Loop): boolean {
  const tables = tablesAround(stale);
  const loop = tables.current(stale);
  const { pointer, size } = memoryLocation(access);
  const address = tables.expression(pointer);
  if (size === null || isSanitized(access) || address.recurrenceIn(loop) === null) return false;
  return (
    staysInObject(address, size, access.alignment, loop, tables) ||
    isAlwaysAccessed(address, size, access.alignment, loop, tables)
  );
}

function staysInObject(address: Expression, size: number, alignment: number, loop: Loop, tables: Tables): boolean {
  const extent = readableExtent(address.base as Value, tables.layout);
  const { offset } = address;
  const isAligned = [offset.polynomial.offset, offset.polynomial.commonFactor].every(
    (n) => n % BigInt(alignment) === 0n,
  );
  if (extent === null || extent.alignment < alignment || !isAligned) return false;
  // What is known of a value says nothing of what it is frozen to if it is poison.
  const isDefined = ({ values }: Expression): boolean =>
    values.every(
      (value) => loop.isInvariant(value) && isDefinedAt(value, loop.header, loop.header.front, tables.dominators),
    );
  // The facts inside the loop hold only of the iterations that it really runs.
  const onEntry = tables.factsOnEntry(loop);
  const counts = tables
    .knownCounts(loop, false)
    .map(({ count }) => count)
    .filter(isDefined);
  const facts = onEntry.with(
    ...counts.map((count) => onEntry.read(count, false).minus(Polynomial.of(Atom.iteration(loop)))),
  );
  return isDefined(offset) && facts.fits(facts.read(offset, true), { min: 0n, max: BigInt(extent.size - size) });
}

/** Whether each iteration accesses the same bytes anyway, in a loop that leaves only by its count and frees nothing. */
function isAlwaysAccessed(address: Expression, size: number, alignment: number, loop: Loop, tables: Tables): boolean {
  const mayFree = (block: BasicBlock): boolean =>
    block.instructions.some((inst) => inst.isAtomic || (inst instanceof CallBase && inst.mayWriteToMemory));
  const last = tables.lastCertainBlock(loop);
  if (last === null || tables.exactCount(loop, false) === null || loop.blocks.some(mayFree)) return false;
  const isAsLarge = (other: Instruction): other is MemoryAccessInst =>
    other instanceof MemoryAccessInst &&
    !other.isVolatile &&
    other.alignment >= alignment &&
    (memoryLocation(other).size ?? 0) >= size;
  const certain = loop.blocks
    .filter((block) => tables.dominators.dominates(block, last))
    .flatMap((block) => block.instructions);
  return certain.filter(isAsLarge).some((other) => tables.expression(other.pointerOperand).equals(address));
}
