// One walk down the dominator tree. An entry of a table is good while its block dominates the current
// one, and in this order one that has stopped doing so never does again.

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
import { type AliasAnalysis, aliasAnalysis } from "../analysis/alias.js";
import { type DominatorTree, dominatorTree } from "../analysis/dominators.js";
import { transfersExecution } from "../analysis/speculation.js";
import { definePass } from "../manager/pass.js";
import { computeSame, hashOf, isExpression, mergePromises } from "./early-cse/expressions.js";

/** How many writes a load looks past, which keeps the pass linear. */
const MAX_WRITES = 8;

/** A state of memory: the last write and the state before it. Where paths join, a chain starts anew. */
type Memory = { readonly write: Instruction; readonly before: Memory } | { readonly write: null };

interface Entry<Fact> {
  readonly fact: Fact;
  readonly block: BasicBlock;
  readonly memory: Memory;
}

class Eliminator {
  private readonly expressions = new Map<number, Entry<Instruction>[]>();
  private readonly accesses = new Map<Value, Entry<LoadInst | StoreInst>[]>();
  private readonly conditions = new Map<Value, Entry<Constant>[]>();
  private readonly memoryAtEnd = new Map<BasicBlock, Memory>();
  private readonly tree: DominatorTree;
  private readonly aliases: AliasAnalysis;
  private block: BasicBlock;
  private memory: Memory = { write: null };
  /** The last store of this block, while nothing can have seen it. */
  private unseen: StoreInst | null = null;

  constructor(
    fn: IRFunction,
    private readonly count: (statistic: string) => void,
  ) {
    this.tree = dominatorTree(fn);
    this.aliases = aliasAnalysis(fn);
    this.block = fn.entryBlock as BasicBlock;
  }

  run(): void {
    for (const block of this.tree.preorder) {
      this.enter(block);
      for (const inst of block) if (inst.opcode !== "phi") this.visit(inst);
      this.memoryAtEnd.set(block, this.memory);
    }
  }

  private enter(block: BasicBlock): void {
    const [from, another] = block.predecessors;
    this.block = block;
    this.unseen = null;
    this.memory = (another === undefined && this.memoryAtEnd.get(from)) || { write: null };
    const branch = another === undefined ? from?.terminator : null;
    const condition = branch instanceof BranchInst ? branch.condition : null;
    if (condition === null || condition instanceof Constant) return;
    this.record(this.conditions, condition, ConstantInt.getBool(block.context, branch?.getOperand(1) === block));
  }

  private visit(inst: Instruction): void {
    for (let i = inst.numOperands - 1; i >= 0; i--) {
      const operand = inst.getOperand(i);
      const known = operand.type === inst.context.i1 ? this.lookUp(this.conditions, operand).at(-1) : undefined;
      if (known !== undefined) inst.setOperand(i, known.fact);
    }
    if (inst instanceof LoadInst && inst.isSimple) this.visitLoad(inst);
    else if (inst instanceof StoreInst && inst.isSimple) this.visitStore(inst);
    else {
      if (inst.mayWriteToMemory) this.memory = { write: inst, before: this.memory };
      if (this.unseen !== null && (inst.opcode === "call" || inst.mayReadFromMemory || !transfersExecution(inst)))
        this.unseen = null;
      if (isExpression(inst)) this.visitExpression(inst);
    }
  }

  private visitExpression(inst: Instruction): void {
    const constant = Fold.instruction(inst);
    if (constant !== null) {
      inst.replaceWith(constant);
      this.count("constants folded");
      return;
    }
    const hash = hashOf(inst);
    const twin = this.lookUp(this.expressions, hash).findLast(({ fact }) => computeSame(fact, inst));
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
      this.accesses.get(store.pointerOperand)?.pop();
      unseen.eraseFromParent();
      this.count("stores erased");
    }
    this.unseen = store;
    this.memory = { write: store, before: this.memory };
    this.record(this.accesses, store.pointerOperand, store);
  }

  /** The last load or store of the same bytes, if nothing has written them since. */
  private lastAccess(access: LoadInst | StoreInst): LoadInst | StoreInst | null {
    const last = this.lookUp(this.accesses, access.pointerOperand).at(-1);
    if (last?.fact.accessType !== access.accessType) return null;
    for (let state = this.memory, writes = 0; state !== last.memory; state = state.before) {
      if (state.write === null || ++writes > MAX_WRITES || this.aliases.mayWrite(state.write, access)) return null;
    }
    return last.fact;
  }

  private lookUp<Key, Fact>(table: Map<Key, Entry<Fact>[]>, key: Key): readonly Entry<Fact>[] {
    const entries = table.get(key) ?? [];
    while (entries.length > 0 && !this.tree.dominates(entries[entries.length - 1].block, this.block)) entries.pop();
    return entries;
  }

  /** Stale entries are dropped first, so those that remain lie on one path from the root. */
  private record<Key, Fact>(table: Map<Key, Entry<Fact>[]>, key: Key, fact: Fact): void {
    const entry = { fact, block: this.block, memory: this.memory };
    const entries = this.lookUp(table, key) as Entry<Fact>[];
    if (entries.push(entry) === 1) table.set(key, entries);
  }
}

export const earlyCSE = definePass({
  name: "early-cse",
  description: "Reuse expressions and loads that a dominating instruction has computed",
  runOnFunction(fn, pass) {
    new Eliminator(fn, (statistic) => pass.count(statistic)).run();
  },
});
