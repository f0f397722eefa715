import { newInstruction } from "../core/build.js";
import { type Place, parentAt } from "../core/changes.js";
import { create } from "../core/edits.js";
import type { Graph } from "../core/graph.js";
import { handleOf, moduleOf, type Node, operandsOf } from "../core/node.js";
import { moduleData, signatureOf } from "../core/payloads.js";
import { checkedLocation, type MDNode } from "../metadata/metadata.js";
import { describe } from "../text/print.js";
import { DataLayout } from "../types/data-layout.js";
import type { Type } from "../types/type.js";
import type { BasicBlock } from "../values/basic-block.js";
import { cannot, checkName, fail, type Handle, usable, usableAs } from "../values/checks.js";
import type { IRFlag } from "./flags.js";
import type { Instruction } from "./instruction.js";
import type { OpcodeInfo } from "./opcodes.js";
import { flagBits, opaqueProblem, typingProblem } from "./typing.js";

/** A place in a block. Give one of the four. */
export interface InsertPosition {
  readonly before?: Instruction;
  readonly after?: Instruction;
  readonly atStart?: BasicBlock;
  readonly atEnd?: BasicBlock;
}

/** Where a new instruction goes, and what it is called. Without a position it is in no block. */
export interface CreateOptions extends InsertPosition {
  readonly name?: string;
  readonly flags?: readonly (IRFlag | "fast")[];
  readonly debugLoc?: MDNode | null;
  /** @internal May give a constant to stand for the checked instruction, which is then not created. */
  readonly fold?: (node: Node) => Node | null;
}

export const NOWHERE: CreateOptions = Object.freeze({});

/** Resolves a position for `node`. Null means that none was given. */
export function placeOf(node: Node, position: InsertPosition): Place {
  const { before, after, atStart, atEnd } = position;
  const isBefore = before !== undefined && after === undefined && atStart === undefined && atEnd === undefined;
  return isBefore ? placeBefore(node, before) : otherPlace(node, position);
}

function otherPlace(node: Node, position: InsertPosition): Place {
  const { graph } = node;
  const { before, after, atStart, atEnd } = position;
  const count = (part: unknown): number => (part === undefined ? 0 : 1);
  const given = count(before) + count(after) + count(atStart) + count(atEnd);
  if (given === 0) {
    if ((position as Partial<Handle>).node !== undefined)
      fail("expected a position, such as { before: instruction } or { atEnd: block }");
    return null;
  }
  if (given > 1) fail("a position has just one of 'before', 'after', 'atStart' and 'atEnd'");
  if (after !== undefined) {
    const neighbour = inBlock(graph, after);
    return neighbour.next ?? neighbour.parent;
  }
  const block = usableAs(graph, (atStart ?? atEnd) as BasicBlock, "block");
  return atStart === undefined ? aheadOfRecords(node, block, block.last) : (block.first ?? block);
}

export function placeBefore(node: Node, before: Instruction): Place {
  const neighbour = inBlock(node.graph, before);
  return node.op.leading ? aheadOfRecords(node, neighbour, neighbour.prev) : neighbour;
}

/** Debug records may not come before a phi or a pad. */
function aheadOfRecords(node: Node, place: Node, previous: Node | null): Place {
  let found = place;
  if (node.op.leading) for (let record = previous; record?.kind === "record"; record = record.prev) found = record;
  return found;
}

function inBlock(graph: Graph, instruction: Instruction): Node {
  const node = usableAs(graph, instruction, "instruction");
  return node.parent === null ? cannot("insert next to", node, "it is not in a block") : node;
}

/** The layout of the module around a node, or LLVM's default. */
export function layoutAround(node: Node | null): DataLayout {
  const module = node === null ? null : moduleOf(node);
  return module === null ? new DataLayout() : moduleData(module).dataLayout;
}

export function layoutAt({ before, after, atStart, atEnd }: InsertPosition): DataLayout {
  return layoutAround((before ?? after ?? atStart ?? atEnd)?.node ?? null);
}

/** The nodes of operands, which must all be live values of one context. */
export function operandNodes(graph: Graph, values: readonly Handle[]): Node[] {
  if (!Array.isArray(values)) fail(`expected an array of values, but got ${values}`);
  return values.map((value) => usable(graph, value));
}

/** Checks a new instruction, and only then puts it into the IR. */
export function createInstruction<Result>(
  op: OpcodeInfo,
  type: Type,
  operands: readonly Node[],
  data: unknown,
  options: CreateOptions,
  flags = 0,
): Result {
  const node = newInstruction(type.context.graph, op, type, operands, data);
  node.flags = options.flags === undefined ? flags : flags | flagBits(options.flags);
  const place = placeOf(node, options);
  const problem =
    typingProblem(node) ??
    opaqueProblem(node.type, "the result") ??
    (op.format === "ret" && place !== null ? returnProblem(node, place) : null);
  if (problem !== null) refuseCreation(node, problem);
  if (options.name !== undefined) node.name = checkName(node, options.name);
  if (options.debugLoc) node.dbg = checkedLocation(type.context, options.debugLoc);
  const folded = options.fold?.(node);
  if (folded) return handleOf(folded);
  create(node, place);
  return handleOf(node);
}

function refuseCreation(node: Node, problem: string): never {
  const shown = operandsOf(node).slice(0, 4).map(describe).join(", ");
  fail(`cannot create ${node.op.name}${shown === "" ? "" : " of "}${shown}: ${problem}`);
}

/** Why an instruction could not be created, or null. */
export function creationProblem(
  op: OpcodeInfo,
  type: Type,
  values: readonly Handle[],
  data: unknown = null,
): string | null {
  const { graph } = type.context;
  return typingProblem(newInstruction(graph, op, type, operandNodes(graph, values), data));
}

function returnProblem(ret: Node, place: Node): string | null {
  const fn = parentAt(ret, place).parent;
  if (fn === null) return null;
  const expected = signatureOf(fn).returnType;
  const found = ret.operands[0]?.value.type ?? ret.type;
  return expected === found ? null : `${describe(fn)} returns ${expected}`;
}
