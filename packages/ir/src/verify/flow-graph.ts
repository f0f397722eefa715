// A function's reachable blocks and their dominator tree.
// Blocks are numbered in depth-first order, and every walk uses a stack of its own.

import { type Node, predecessorsOf, successorsOf, terminatorOf } from "../core/node.js";
import { dominatorsInPreorder } from "./semi-nca.js";

export class FlowGraph {
  private readonly numbers = new Map<Node, number>();
  /** The reachable blocks, by number. */
  readonly blocks: Node[] = [];
  /** The numbers of each block's predecessors. The entry lists itself. */
  readonly sources: number[][] = [];
  private readonly parents: number[] = [];
  /** Each block's place in a preorder walk of the dominator tree, and the size of its subtree there. */
  private readonly enter: number[];
  private readonly size: number[];
  /** For a block, its only predecessor that it does not dominate, or null. */
  private readonly soleEntries = new Map<Node, Node | null>();

  constructor(fn: Node) {
    const { parents, sources } = this;
    const pending = [fn.first as Node];
    const pendingFrom = [0];
    while (pending.length > 0) {
      const block = pending.pop() as Node;
      const from = pendingFrom.pop() as number;
      const known = this.numbers.get(block);
      if (known !== undefined) {
        sources[known].push(from);
        continue;
      }
      const number = this.blocks.length;
      this.blocks.push(block);
      this.numbers.set(block, number);
      parents.push(from);
      sources.push([from]);
      const operands = terminatorOf(block)?.operands ?? [];
      for (let i = operands.length - 1; i >= 0; i--) {
        const { value } = operands[i];
        if (value.kind !== "block" || value.parent !== fn) continue;
        pending.push(value);
        pendingFrom.push(number);
      }
    }
    const idom = dominatorsInPreorder(parents, sources);
    const count = parents.length;
    this.size = new Array<number>(count).fill(1);
    this.enter = new Array<number>(count).fill(0);
    for (let i = count - 1; i > 0; i--) this.size[idom[i]] += this.size[i];
    // The next place that is free below each block.
    const free = new Array<number>(count).fill(1);
    for (let i = 1; i < count; i++) {
      this.enter[i] = free[idom[i]];
      free[idom[i]] += this.size[i];
      free[i] = this.enter[i] + 1;
    }
  }

  /** The number of a reachable block. */
  numberOf(block: Node): number {
    return this.numbers.get(block) as number;
  }

  /** How many blocks the depth-first walk found from each block, itself included. */
  subtreeSizes(): number[] {
    const sizes = this.parents.map(() => 1);
    for (let i = sizes.length - 1; i > 0; i--) sizes[this.parents[i]] += sizes[i];
    return sizes;
  }

  /** The blocks' numbers, each before its successors but for back edges. */
  reversePostorder(): number[] {
    const ends = this.subtreeSizes().map((size, block) => block + size);
    return ends.map((_, block) => block).sort((a, b) => ends[b] - ends[a] || a - b);
  }

  reaches(block: Node): boolean {
    return this.numbers.has(block);
  }

  /** As in LLVM, everything dominates a block that cannot be reached. */
  dominates(a: Node, b: Node): boolean {
    const inner = this.numbers.get(b);
    if (inner === undefined) return true;
    const outer = this.numbers.get(a);
    if (outer === undefined) return false;
    const offset = this.enter[inner] - this.enter[outer];
    return offset >= 0 && offset < this.size[outer];
  }

  /** Whether every path to `block` takes an edge from `from` to `to`. */
  edgeDominates(from: Node, to: Node, block: Node): boolean {
    if (!this.reaches(block)) return true;
    if (!this.dominates(to, block)) return false;
    if (!this.soleEntries.has(to)) {
      const entries = predecessorsOf(to).filter((source) => !this.dominates(to, source));
      this.soleEntries.set(to, entries.length === 1 ? entries[0] : null);
    }
    return this.soleEntries.get(to) === from;
  }

  /** A shortest path from the entry to `goal` over edges that `allowed` admits, or null. */
  pathTo(goal: Node, allowed: (from: Node, to: Node) => boolean): Node[] | null {
    const cameFrom = new Map<Node, Node | null>([[this.blocks[0], null]]);
    for (const block of cameFrom.keys()) {
      if (block === goal) break;
      for (const next of successorsOf(block)) {
        if (!cameFrom.has(next) && allowed(block, next)) cameFrom.set(next, block);
      }
    }
    if (!cameFrom.has(goal)) return null;
    const path: Node[] = [];
    for (let block: Node | null = goal; block !== null; block = cameFrom.get(block) ?? null) path.push(block);
    return path.reverse();
  }
}
