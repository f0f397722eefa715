// The loads and stores of a loop or a nest, with their addresses as functions of its iterations.

import { type BasicBlock, type Instruction, LoadInst, StoreInst } from "sandbox-ir";
import type { Assumptions } from "../evolution/assumptions.js";
import { Atom } from "../evolution/atom.js";
import type { Expression } from "../evolution/expression.js";
import type { Facts } from "../evolution/facts.js";
import type { Polynomial } from "../evolution/polynomial.js";
import type { Tables } from "../evolution/tables.js";
import type { Loop } from "../loops/loops.js";
import { memoryLocation } from "../memory/memory.js";
import { intrinsicOf } from "../values/inspect.js";
import { limitsOfObject, type Movement, movementOf } from "./object-bounds.js";

/** Every pair of accesses is tested for every loop around both, so both numbers are bounded. */
const MAX_ACCESSES = 256;
const MAX_NESTING = 8;
/** These claim to touch memory only so that they are not deleted. */
const MARKERS = ["assume", "experimental.noalias.scope.decl", "sideeffect", "pseudoprobe"];

/** A load or a store that is neither volatile nor atomic. */
export interface LoopAccess {
  readonly inst: LoadInst | StoreInst;
  readonly isWrite: boolean;
  /** In bytes. */
  readonly size: number;
  readonly address: Expression;
  /** The bytes that it moves in an iteration, while the iterations of inner loops stay the same. Null if that varies. */
  readonly stride: Expression | null;
}

/** What the tests need to know of an access. */
export interface Site {
  readonly access: LoopAccess;
  /** Its place in program order. */
  readonly order: number;
  /** The loops around it, from the one asked about inwards. */
  readonly loops: readonly Loop[];
  /** What holds whenever it runs. */
  readonly facts: Facts;
  /** Its address as an unbounded integer, if flags show that it does not wrap. */
  readonly exact: Polynomial | null;
  readonly movement: Movement | null;
}

/** Like `loop.blocks`, but the blocks of an inner loop stay together, ahead of its exits. */
function programOrder(loop: Loop, tables: Tables): BasicBlock[] {
  return loop.blocks.flatMap((block) => {
    const inner = tables.loops.loopFor(block) as Loop;
    if (inner === loop) return [block];
    return inner.header === block && inner.parent === loop ? programOrder(inner, tables) : [];
  });
}

/** In such a cycle, an access may run several times in one iteration. */
function hasIrreducibleCycle(loop: Loop, { dominators }: Tables): boolean {
  const earlier = new Set<BasicBlock>();
  return loop.blocks.some((block) => {
    earlier.add(block);
    return block.successors.some((to) => earlier.has(to) && !dominators.dominates(to, block));
  });
}

/** The instructions that touch memory, in program order. */
export function memoryInstructions(
  loop: Loop,
  tables: Tables,
): { plain: (LoadInst | StoreInst)[]; others: Instruction[] } {
  const isTooDeep = loop.blocks.some((block) => tables.loops.depthOf(block) >= loop.depth + MAX_NESTING);
  const all = (isTooDeep ? loop.blocks : programOrder(loop, tables))
    .flatMap((block) => block.instructions)
    .filter((inst) => (inst.mayReadFromMemory || inst.mayWriteToMemory) && !MARKERS.includes(intrinsicOf(inst) ?? ""));
  if (isTooDeep || all.length > MAX_ACCESSES || hasIrreducibleCycle(loop, tables)) return { plain: [], others: all };
  const isPlain = (inst: Instruction): inst is LoadInst | StoreInst =>
    (inst instanceof LoadInst || inst instanceof StoreInst) &&
    !inst.isVolatile &&
    !inst.isAtomic &&
    memoryLocation(inst).size !== null;
  return { plain: all.filter(isPlain), others: all.filter((inst) => !isPlain(inst)) };
}

/** The address as the access sees it, before any assumption. */
export function plainAddress(inst: LoadInst | StoreInst, tables: Tables): Expression {
  const block = inst.parent as BasicBlock;
  return tables.factsIn(block).simplifyExpression(tables.reader.expression(inst.pointerOperand, block));
}

export function siteOf(
  inst: LoadInst | StoreInst,
  order: number,
  loop: Loop,
  tables: Tables,
  assumptions: Assumptions,
): Site {
  const block = inst.parent as BasicBlock;
  const loops = [tables.loops.loopFor(block) as Loop];
  while (loops[0] !== loop) loops.unshift(loops[0].parent as Loop);
  const facts = tables.factsIn(block);
  const plain = plainAddress(inst, tables);
  const address = plain.with(assumptions.linearize(plain.polynomial, facts));
  const exact = assumptions.apply(tables.reader.integer(inst.pointerOperand, false, block), facts);
  const size = memoryLocation(inst).size as number;
  const access = { inst, isWrite: inst instanceof StoreInst, size, address, stride: strideOf(address, loop) };
  const placed = { address, size, block };
  const known = facts.with(...limitsOfObject(placed, loops.at(-1) as Loop, tables));
  const movement = movementOf(placed, loops, known, tables);
  return { access, order, loops, facts: known, exact: mayWrap(exact, address.width) ? null : exact, movement };
}

/** Whether an address has a part that wraps at its own width. Reasoning modulo that width then sees more. */
export function mayWrap(address: Polynomial, width: number): boolean {
  return address.some((atom) => atom.kind === "wrapped" && atom.width >= width);
}

function strideOf(address: Expression, loop: Loop): Expression | null {
  const { polynomial } = address;
  if (polynomial.some((atom) => atom.kind !== "iteration" && !atom.isInvariantIn(loop))) return null;
  const factor = polynomial.split(Atom.iteration(loop))?.factor;
  return factor?.isInvariantIn(loop) ? address.integer(factor) : null;
}
