// One walk down the dominator tree. A table's entry holds while its block dominates the current block.
// In this order, an entry that has stopped holding never holds again, so it can be dropped.

import {
  type BasicBlock,
  BranchInst,
  Constant,
  ConstantInt,
  Fold,
  type Instruction,
  type IRFunction,
  LoadInst,
  StoreInst,
  type Value,
} from "sandbox-ir";
import { type AliasAnalysis, aliasAnalysis, type DominatorTree, dominatorTree, transfersExecution } from "#analysis";
import { areSameExpression, hashExpression, isExpression, mergePromises } from "./expressions.js";

/** How many writes a load looks past, which keeps the pass linear. */
const MAX_WRITES = 8;
/** How many instructions are searched for writes between a join and its dominator. */
const MAX_BETWEEN = 64;

/** A state of memory: the last write and the state before it. Where that is unknown, a chain starts anew. */
type Memory = { readonly write: Instruction; readonly before: Memory } | { readonly write: null };

interface Entry<Fact> {
  readonly fact: Fact;
  readonly block: BasicBlock;
  readonly memory: Memory;
  /** The entry for the same key further up the tree. */
  readonly older: Entry<Fact> | undefined;
}

type Table<Key, Fact> = Map<Key, Entry<Fact> | undefined>;

class Eliminator {
  private readonly expressions: Table<number, Instruction> = new Map();
  private readonly accesses: Table<Value, LoadInst | StoreInst> = new Map();
  private readonly conditions: Table<Value, Constant> = new Map();
  private readonly memoryAtEnd = new Map<BasicBlock, Memory>();
  private readonly tree: DominatorTree;
  private readonly aliases: AliasAnalysis;
  private block: BasicBlock;
  private memory: Memory = { write: null };
  /** The last store of this block, as long as nothing can have read it. */
  private unseen: StoreInst | null = null;

  constructor(
    fn: IRFunction,
    private readonly count: (statistic: string) => void,
  ) {
    this.tree = dominatorTree(fn);
    this.aliases = aliasAnalysis(fn);
    this.block = fn.entryBlock as BasicBlock;
  }

  run(blocks: readonly BasicBlock[]): void {
    const region = new Set(blocks);
    const pending = [blocks[0]];
    for (let block = pending.pop(); block !== undefined; block = pending.pop()) {
      this.enter(block);
      for (const inst of block) if (inst.opcode !== "phi") this.visit(inst);
      this.memoryAtEnd.set(block, this.memory);
      for (const child of this.tree.children(block).reverse()) if (region.has(child)) pending.push(child);
    }
  }

  private enter(block: BasicBlock): void {
    const from = block.singlePredecessor;
    this.block = block;
    this.unseen = null;
    this.memory = (from && this.memoryAtEnd.get(from)) ?? this.memoryAtJoin(block);
    const branch = from?.terminator;
    const condition = branch instanceof BranchInst ? branch.condition : null;
    if (condition === null || condition instanceof Constant) return;
    this.record(this.conditions, condition, ConstantInt.getBool(block.context, branch?.getOperand(1) === block));
  }

  /** The state at the end of the block's dominator, and then all the writes on the ways from there, in any order. */
  private memoryAtJoin(block: BasicBlock): Memory {
    const unknown: Memory = { write: null };
    const above = this.tree.idom(block);
    let memory = above && this.memoryAtEnd.get(above);
    if (!memory || this.accesses.size === 0) return unknown;
    let budget = MAX_BETWEEN;
    const between = new Set(block.predecessors);
    for (const passed of between) {
      if (passed === above) continue;
      if (passed === block) return unknown;
      for (const inst of passed) {
        if (--budget < 0) return unknown;
        if (inst.mayWriteToMemory) memory = { write: inst, before: memory };
      }
      for (const from of passed.predecessors) between.add(from);
    }
    return memory;
  }

  private visit(inst: Instruction): void {
    if (this.conditions.size > 0) this.useKnownConditions(inst);
    if (inst instanceof LoadInst && inst.isSimple) this.visitLoad(inst);
    else if (inst instanceof StoreInst && inst.isSimple) this.visitStore(inst);
    else {
      if (inst.mayWriteToMemory) this.memory = { write: inst, before: this.memory };
      if (this.unseen !== null && (inst.opcode === "call" || inst.mayReadFromMemory || !transfersExecution(inst)))
        this.unseen = null;
      if (isExpression(inst)) this.visitExpression(inst);
    }
  }

  private useKnownConditions(inst: Instruction): void {
    for (let i = inst.numOperands - 1; i >= 0; i--) {
      const known = this.lookUp(this.conditions, inst.getOperand(i));
      if (known !== undefined) inst.setOperand(i, known.fact);
    }
  }

  private visitExpression(inst: Instruction): void {
    const constant = Fold.instruction(inst);
    if (constant !== null) {
      inst.replaceWith(constant);
      this.count("constants folded");
      return;
    }
    const hash = hashExpression(inst);
    let twin = this.lookUp(this.expressions, hash);
    while (twin !== undefined && !areSameExpression(twin.fact, inst)) twin = twin.older;
    if (twin === undefined || (inst.mayReadFromMemory && twin.memory !== this.memory)) {
      this.record(this.expressions, hash, inst);
      return;
    }
    mergePromises(twin.fact, inst);
    inst.replaceWith(twin.fact);
    this.count("expressions reused");
  }

  private visitLoad(load: LoadInst): void {
    const source = this.lastAccess(load);
    if (source === null) {
      this.unseen = null;
      this.record(this.accesses, load.pointerOperand, load);
      return;
    }
    if (source instanceof LoadInst) mergePromises(source, load);
    load.replaceWith(source instanceof LoadInst ? source : source.valueOperand);
    this.count("loads erased");
  }

  private visitStore(store: StoreInst): void {
    const source = this.lastAccess(store);
    if ((source instanceof StoreInst ? source.valueOperand : source) === store.valueOperand) {
      store.eraseFromParent();
      this.count("stores erased");
      return;
    }
    const { unseen } = this;
    if (unseen?.pointerOperand === store.pointerOperand && unseen.accessType === store.accessType) {
      if (this.memory.write === unseen) this.memory = this.memory.before;
      this.accesses.set(store.pointerOperand, this.accesses.get(store.pointerOperand)?.older);
      unseen.eraseFromParent();
      this.count("stores erased");
    }
    this.unseen = store;
    this.memory = { write: store, before: this.memory };
    this.record(this.accesses, store.pointerOperand, store);
  }

  /** The last load or store of the same bytes, if nothing has written them since. */
  private lastAccess(access: LoadInst | StoreInst): LoadInst | StoreInst | null {
    const last = this.lookUp(this.accesses, access.pointerOperand);
    if (last?.fact.accessType !== access.accessType) return null;
    for (let state = this.memory, writes = 0; state !== last.memory; state = state.before) {
      if (state.write === null || ++writes > MAX_WRITES) return null;
      // A write that was noted at a join may have been erased since, as needless.
      if (!state.write.isErased && this.aliases.mayWrite(state.write, access)) return null;
    }
    return last.fact;
  }

  private lookUp<Key, Fact>(table: Table<Key, Fact>, key: Key): Entry<Fact> | undefined {
    let entry = table.get(key);
    while (entry !== undefined && entry.block !== this.block && !this.tree.dominates(entry.block, this.block)) {
      entry = entry.older;
      table.set(key, entry);
    }
    return entry;
  }

  private record<Key, Fact>(table: Table<Key, Fact>, key: Key, fact: Fact): void {
    table.set(key, { fact, block: this.block, memory: this.memory, older: this.lookUp(table, key) });
  }
}

/**
 * Does what `early-cse` does, in blocks that are entered only through the first of them. `count` is told of each
 * instruction that goes.
 */
export function eliminateRedundancy(
  blocks: readonly BasicBlock[],
  count: (statistic: string) => void = () => {},
): void {
  if (blocks.length > 0) new Eliminator(blocks[0].parent as IRFunction, count).run(blocks);
}
