// The structure of a function at one moment. A guard compares against code that has since been edited, so whatever
// the tester needs to know about the IR is copied here.

import {
  AllocaInst,
  type Argument,
  type BasicBlock,
  BinaryOperator,
  CallBase,
  ConstantInt,
  type GlobalValue,
  type Instruction,
  type IRFunction,
  MemoryAccessInst,
  type Module,
  PHINode,
  type Type,
  type Value,
} from "sandbox-ir";
import { dominatorTree, loopInfo, mayEscape, mustEnd, reversePostOrder, scalarEvolution } from "#analysis";
import type { Program } from "../interpreter/program.js";
import { feasibleEdges } from "./dead-code.js";
import { type Hints, hintsOf } from "./hints.js";
import { constantText, isLocal, signatureOf } from "./signature.js";

/** An argument or an instruction. */
export interface Item {
  /** Only its identity may be used. */
  readonly value: Value;
  readonly name: string;
  readonly type: Type;
  /** An opcode, the name of a called intrinsic, or `argument`. */
  readonly operation: string;
  readonly signature: string;
  /** Its value depends on its operands alone, so it can be computed again anywhere. */
  readonly isPure: boolean;
  /** It is pure, and has no undefined behaviour. */
  readonly isMovable: boolean;
  /** It may free memory, or let another thread do so. */
  readonly mayFree: boolean;
  readonly block: Block | null;
  /** Its index in the compiled code. Arguments and phis have -1. */
  readonly op: number;
  /** The operands that are arguments or instructions. */
  readonly operands: Item[];
  /** All its operands. Only their identities and types may be used. */
  readonly uses: readonly Value[];
  /** For a phi, its value on each edge. A constant is its text. */
  readonly incoming: Map<Block, Item | string>;
  readonly callee: GlobalValue | null;
  /** For an alloca. The size is 0 if it is not constant. */
  readonly slot: { readonly size: number; readonly alignment: number } | null;
  /** For an alloca or an argument, whether code that is not handed the pointer might reach its object. */
  readonly escapes: boolean;
}

export interface Block {
  /** Only its identity may be used. */
  readonly value: BasicBlock;
  readonly name: string;
  readonly ref: string;
  readonly phis: Item[];
  /** The other instructions. The terminator is last. */
  readonly body: Item[];
  /** In the terminator's order. */
  readonly successors: Block[];
  readonly predecessors: Block[];
  dominator: Block | null;
  /** The last instruction that can run: the terminator, or a call that does not return. Null if it only has undefined behaviour. */
  last: Item | null;
}

export interface OutlineLoop {
  readonly header: Block;
  readonly blocks: ReadonlySet<Block>;
  /** Nothing promises or shows that it ends. */
  readonly mayBeEndless: boolean;
}

export interface Outline {
  readonly args: readonly Item[];
  /** The reachable ones, in reverse post-order. */
  readonly blocks: readonly Block[];
  readonly loops: readonly OutlineLoop[];
  readonly hints: Hints;
  /**
   * Whether the analyses show that an edge, or with `to` null a block, never runs. They are slow, so they are asked
   * only when needed. If the function has been edited by then, nothing is dead.
   */
  isDead(from: Block, to: Block | null): boolean;
}

export const successorsOf = ({ successors }: Block): Block[] => [...new Set(successors)];

function isPure(inst: Instruction): boolean {
  if (inst instanceof CallBase) return inst.facts.laneWise;
  const isPinned = inst.isTerminator || inst.isEHPad || ["phi", "alloca", "freeze"].includes(inst.opcode);
  return !isPinned && !inst.mayReadFromMemory && !inst.mayHaveSideEffects;
}

function mayFree(inst: Instruction): boolean {
  if (inst instanceof CallBase) return inst.mayWriteToMemory && !(inst.hasFnAttr("nofree") && inst.hasFnAttr("nosync"));
  return inst.opcode === "fence" || (inst instanceof MemoryAccessInst && !inst.isSimple);
}

function slotOf(inst: AllocaInst): Item["slot"] {
  const { arraySize, allocatedType, alignment, dataLayout } = inst;
  const isFixed = arraySize instanceof ConstantInt && !allocatedType.isScalable;
  const size = isFixed ? Number(arraySize.zextValue) * dataLayout.getTypeAllocSize(allocatedType) : 0;
  return { size, alignment };
}

function argumentItem(value: Argument): Item {
  const { name, type } = value;
  const nothing = { block: null, op: -1, operands: [], uses: [], incoming: new Map(), callee: null, slot: null };
  return {
    value,
    name,
    type,
    operation: "argument",
    signature: "argument",
    isPure: false,
    isMovable: false,
    mayFree: false,
    escapes: mayEscape(value),
    ...nothing,
  };
}

const NO_EDGES = new Map<Block, Item | string>();

function instructionItem(inst: Instruction, block: Block, op: number, matchBy: Program["matchBy"]): Item {
  const pure = isPure(inst);
  return {
    value: inst,
    name: inst.name,
    type: inst.type,
    operation: inst.facts.name,
    signature: signatureOf(inst, matchBy),
    isPure: pure,
    isMovable: pure && !(inst instanceof CallBase) && !(inst instanceof BinaryOperator && inst.isIntDivRem),
    mayFree: mayFree(inst),
    block,
    op,
    operands: [],
    uses: inst.operands,
    incoming: inst instanceof PHINode ? new Map() : NO_EDGES,
    callee: inst instanceof CallBase ? inst.calledFunction : null,
    slot: inst instanceof AllocaInst ? slotOf(inst) : null,
    escapes: inst instanceof AllocaInst && mayEscape(inst),
  };
}

function lastToRun({ body }: Block): Item | null {
  const ending = body.find(({ value }) => value instanceof CallBase && value.hasFnAttr("noreturn"));
  if (ending !== undefined) return ending;
  if (body[body.length - 1].operation !== "unreachable") return body[body.length - 1];
  return body.findLast(({ operation }) => operation === "call") ?? null;
}

function reachableBlocks(fn: IRFunction): Map<BasicBlock, Block> {
  const blocks = new Map<BasicBlock, Block>();
  for (const value of reversePostOrder(fn)) {
    const { name, ref } = value;
    const dominator = blocks.get(dominatorTree(fn).idom(value) as BasicBlock) ?? null;
    blocks.set(value, {
      value,
      name,
      ref,
      phis: [],
      body: [],
      successors: [],
      predecessors: [],
      dominator,
      last: null,
    });
  }
  for (const block of blocks.values()) {
    for (const to of block.value.successors) block.successors.push(blocks.get(to) as Block);
    for (const to of successorsOf(block)) to.predecessors.push(block);
  }
  return blocks;
}

function buildOutline(fn: IRFunction, matchBy: Program["matchBy"]): Outline {
  const blocks = reachableBlocks(fn);
  const args = fn.args.map(argumentItem);
  const items = new Map<Value, Item>(args.map((arg) => [arg.value, arg]));
  let nextOp = 0;
  for (const inst of fn.instructions) {
    const op = inst instanceof PHINode ? -1 : nextOp++;
    const block = blocks.get(inst.parent as BasicBlock);
    if (block === undefined) continue;
    const item = instructionItem(inst, block, op, matchBy);
    items.set(inst, item);
    (op < 0 ? block.phis : block.body).push(item);
  }
  for (const block of blocks.values()) {
    block.last = lastToRun(block);
    for (const item of block.body) item.operands.push(...item.uses.flatMap((operand) => items.get(operand) ?? []));
    for (const phi of block.phis) {
      const { incomingBlocks, incomingValues } = phi.value as PHINode;
      for (const [i, value] of incomingValues.entries()) {
        const from = blocks.get(incomingBlocks[i]);
        if (from === undefined) continue;
        phi.incoming.set(from, items.get(value) ?? constantText(value, matchBy));
        if (isLocal(value)) phi.operands.push(items.get(value) as Item);
      }
    }
  }
  const loops = loopInfo(fn).loops.map((loop) => ({
    header: blocks.get(loop.header) as Block,
    blocks: new Set(loop.blocks.flatMap((block) => blocks.get(block) ?? [])),
    mayBeEndless: !mustEnd(loop) && scalarEvolution(fn).symbolicMaxBackedgeTakenCount(loop) === null,
  }));
  const { bodyStamp } = fn;
  let feasible: Map<BasicBlock, BasicBlock[]> | undefined;
  const isDead = (from: Block, to: Block | null): boolean => {
    if (fn.parent !== null && fn.bodyStamp === bodyStamp) feasible ??= feasibleEdges(fn);
    if (feasible === undefined) return false;
    const successors = feasible.get(from.value);
    return successors === undefined || (to !== null && !successors.includes(to.value));
  };
  return { args, blocks: [...blocks.values()], loops, hints: hintsOf(fn), isDead };
}

/** A pipeline asks in turn for the state before and after each change, so two are kept. */
const recent = new WeakMap<IRFunction, { readonly state: string; readonly outline: Outline }[]>();
const byProgram = new WeakMap<Program, Map<GlobalValue, Outline>>();

/** The outline of a defined function, as it was when it was first asked for with this program. */
export function outlineOf(global: GlobalValue, program: Program): Outline {
  const taken = byProgram.get(program) ?? new Map<GlobalValue, Outline>();
  byProgram.set(program, taken);
  const known = taken.get(global);
  if (known !== undefined) return known;
  const fn = global as IRFunction;
  const state = `${fn.bodyStamp} ${program.matchBy === "name" ? (fn.parent as Module).stamp : ""}`;
  const kept = recent.get(fn) ?? [];
  const entry = kept.find((each) => each.state === state) ?? { state, outline: buildOutline(fn, program.matchBy) };
  recent.set(fn, [entry, ...kept.filter((each) => each !== entry)].slice(0, 2));
  taken.set(fn, entry.outline);
  return entry.outline;
}
