import { type BasicBlock, Instruction, InvokeInst, type IRFunction, PHINode, type Use, type Value } from "sandbox-ir";
import { dominatorsInPreorder } from "#ir";
import { defineAnalysis } from "../cache.js";
import { type Edges, type FlowGraph, flowGraph } from "./order.js";

/**
 * Dominators or post-dominators of the reachable blocks, as they were when it was asked for.
 * A virtual root stands above the entry, or above all exits.
 */
export class DominatorTree {
  /** Each block before those that it dominates. */
  readonly preorder: readonly BasicBlock[];
  private readonly top: number;
  private readonly parents: Int32Array;
  private readonly below: number[][];
  private readonly levels: Int32Array;
  /** A subtree is the range of preorder positions from `first` to `first + size`. */
  private readonly first: Int32Array;
  private readonly size: Int32Array;
  private readonly incoming: Edges;
  private frontiers: number[][] | null = null;

  /** @internal */
  constructor(
    private readonly graph: FlowGraph,
    starts: readonly number[],
    forward: Edges,
    backward: Edges,
  ) {
    const top = graph.blocks.length;
    const incoming = [...backward, []];
    for (const start of starts) incoming[start] = [...incoming[start], top];
    this.top = top;
    this.incoming = incoming;
    this.parents = immediateDominators(top, [...forward, starts], incoming);
    this.below = incoming.map(() => []);
    for (let node = 0; node < top; node++) this.below[this.parents[node]].push(node);

    this.levels = new Int32Array(top + 1).fill(-1);
    this.first = new Int32Array(top + 1);
    this.size = new Int32Array(top + 1).fill(1);
    const order: number[] = [];
    for (const pending = this.below[top].toReversed(); pending.length > 0; ) {
      const node = pending.pop() as number;
      this.levels[node] = this.levels[this.parents[node]] + 1;
      order.push(node);
      this.first[node] = order.length;
      for (let i = this.below[node].length - 1; i >= 0; i--) pending.push(this.below[node][i]);
    }
    for (let i = top - 1; i >= 0; i--) this.size[this.parents[order[i]]] += this.size[order[i]];
    this.preorder = Object.freeze(this.blocksAt(order));
  }

  /** The blocks that no other dominates. */
  get roots(): BasicBlock[] {
    return this.blocksAt(this.below[this.top]);
  }

  /** Whether the block is reachable, and so in the tree. */
  contains(block: BasicBlock): boolean {
    return this.graph.numberOf.has(block);
  }

  /** Its immediate dominator. */
  idom(block: BasicBlock): BasicBlock | null {
    const node = this.graph.numberOf.get(block);
    return node === undefined ? null : (this.graph.blocks[this.parents[node]] ?? null);
  }

  children(block: BasicBlock): BasicBlock[] {
    const node = this.graph.numberOf.get(block);
    return node === undefined ? [] : this.blocksAt(this.below[node]);
  }

  /** 0 for a root, and -1 for a block that is not in the tree. */
  level(block: BasicBlock): number {
    return this.levels[this.graph.numberOf.get(block) ?? this.top];
  }

  /** In constant time. A block dominates itself, and as in LLVM, every block dominates an unreachable one. */
  dominates(a: BasicBlock, b: BasicBlock): boolean {
    const upper = this.graph.numberOf.get(a);
    const lower = this.graph.numberOf.get(b);
    return lower === undefined || (upper !== undefined && this.covers(upper, lower));
  }

  properlyDominates(a: BasicBlock, b: BasicBlock): boolean {
    return a !== b && this.dominates(a, b);
  }

  nearestCommonDominator(a: BasicBlock, b: BasicBlock): BasicBlock | null {
    let upper = this.graph.numberOf.get(a);
    const lower = this.graph.numberOf.get(b);
    if (upper === undefined || lower === undefined) return null;
    while (!this.covers(upper, lower)) upper = this.parents[upper];
    return this.graph.blocks[upper] ?? null;
  }

  /** A function that gives, in logarithmic time, the nearest of `blocks` that properly dominates a block, or null. */
  nearestAmong(blocks: Iterable<BasicBlock>): (block: BasicBlock) => BasicBlock | null {
    const { first, size, top } = this;
    // From each of the `starts` on, the preorder positions lie in the subtree of that entry of `owners`.
    const starts = [0];
    const owners = [top];
    const open = [top];
    const closeUpTo = (position: number): void => {
      for (let last = open[open.length - 1]; first[last] + size[last] <= position && last !== top; ) {
        starts.push(first[last] + size[last]);
        open.pop();
        last = open[open.length - 1];
        owners.push(last);
      }
    };
    for (const node of this.nodesOf(blocks).sort((a, b) => first[a] - first[b])) {
      closeUpTo(first[node]);
      open.push(node);
      starts.push(first[node]);
      owners.push(node);
    }
    closeUpTo(Number.POSITIVE_INFINITY);

    return (block) => {
      const position = first[this.parents[this.graph.numberOf.get(block) ?? top]];
      let [low, high] = [0, starts.length];
      while (high - low > 1) {
        const middle = (low + high) >> 1;
        if (starts[middle] <= position) low = middle;
        else high = middle;
      }
      return this.graph.blocks[owners[low]] ?? null;
    };
  }

  /** Where its dominance ends. In a post-dominator tree, these are the branches that decide whether it runs. */
  frontier(block: BasicBlock): BasicBlock[] {
    const node = this.graph.numberOf.get(block);
    return node === undefined ? [] : this.blocksAt(this.frontierOf(node));
  }

  /**
   * The blocks that need a phi for a variable that is set in `blocks`, in reverse post-order.
   * Those that `keep` refuses, such as where the variable is dead, are neither listed nor followed.
   */
  iteratedFrontier(blocks: Iterable<BasicBlock>, keep: (block: BasicBlock) => boolean = () => true): BasicBlock[] {
    const pending = this.nodesOf(blocks);
    const seen = new Set<number>();
    const found: number[] = [];
    for (let node = pending.pop(); node !== undefined; node = pending.pop()) {
      for (const join of this.frontierOf(node)) {
        if (seen.has(join)) continue;
        seen.add(join);
        if (!keep(this.graph.blocks[join])) continue;
        found.push(join);
        pending.push(join);
      }
    }
    return this.blocksAt(found.sort((a, b) => a - b));
  }

  private frontierOf(node: number): number[] {
    if (this.frontiers === null) {
      const frontiers = this.incoming.map((): number[] => []);
      for (let join = 0; join < this.top; join++) {
        for (let runner of this.incoming[join]) {
          for (; runner !== this.parents[join] && frontiers[runner].at(-1) !== join; runner = this.parents[runner]) {
            frontiers[runner].push(join);
          }
        }
      }
      this.frontiers = frontiers;
    }
    return this.frontiers[node];
  }

  private covers(upper: number, lower: number): boolean {
    const distance = this.first[lower] - this.first[upper];
    return distance >= 0 && distance < this.size[upper];
  }

  private nodesOf(blocks: Iterable<BasicBlock>): number[] {
    return Array.from(blocks, (block) => this.graph.numberOf.get(block)).filter((node) => node !== undefined);
  }

  private blocksAt(nodes: readonly number[]): BasicBlock[] {
    return nodes.map((node) => this.graph.blocks[node]);
  }
}

/** The immediate dominator of each vertex, all of which `root` must reach. The root's is itself. */
function immediateDominators(root: number, successors: Edges, predecessors: Edges): Int32Array {
  const numberOf = new Int32Array(successors.length).fill(-1);
  const preorder: number[] = [];
  const parents: number[] = [];
  const pending = [{ vertex: root, parent: 0 }];
  for (let next = pending.pop(); next !== undefined; next = pending.pop()) {
    if (numberOf[next.vertex] >= 0) continue;
    const number = preorder.length;
    numberOf[next.vertex] = number;
    preorder.push(next.vertex);
    parents.push(next.parent);
    for (const vertex of successors[next.vertex]) pending.push({ vertex, parent: number });
  }
  const sources = preorder.map((vertex) => predecessors[vertex].map((source) => numberOf[source]));
  const idom = dominatorsInPreorder(parents, sources);
  return numberOf.map((number) => preorder[idom[number]]);
}

export const dominatorTree: (fn: IRFunction) => DominatorTree = defineAnalysis("cfg", (fn) => {
  const graph = flowGraph(fn);
  return new DominatorTree(graph, graph.blocks.length === 0 ? [] : [0], graph.successors, graph.predecessors);
});

/** Its roots are the blocks without successors, and one block of each cycle that has no way out. */
export const postDominatorTree: (fn: IRFunction) => DominatorTree = defineAnalysis("cfg", (fn) => {
  const graph = flowGraph(fn);
  const { successors, predecessors } = graph;
  const exits: number[] = [];
  const reachesExit = new Uint8Array(successors.length);
  const addExit = (exit: number): void => {
    exits.push(exit);
    for (const pending = [exit]; pending.length > 0; ) {
      const node = pending.pop() as number;
      if (reachesExit[node]) continue;
      reachesExit[node] = 1;
      for (const predecessor of predecessors[node]) pending.push(predecessor);
    }
  };
  for (let node = 0; node < successors.length; node++) if (successors[node].length === 0) addExit(node);
  for (let node = successors.length - 1; node >= 0; node--) if (!reachesExit[node]) addExit(node);
  return new DominatorTree(graph, exits, predecessors, successors);
});

/**
 * Whether `value` is available at an instruction or a use. A phi uses its operand at the end of the
 * incoming block. Pass a `tree` that is still right to avoid recomputing it after an edit to the CFG.
 */
export function dominates(value: Value, at: Instruction | Use, tree?: DominatorTree): boolean {
  if (!(value instanceof Instruction)) return true;
  const user = at instanceof Instruction ? at : (at.user as Instruction);
  const incoming =
    user instanceof PHINode && !(at instanceof Instruction) ? user.getIncomingBlock(at.operandNo >> 1) : null;
  const from = value.parent;
  const to = incoming ?? user.parent;
  if (from?.parent == null || to?.parent !== from.parent) return false;
  if (from === to && incoming === null && value !== user && value.comesBefore(user)) return true;
  const dominators = tree ?? dominatorTree(from.parent);
  if (!dominators.contains(to)) return true;
  if (!(value instanceof InvokeInst)) return (from !== to || incoming !== null) && dominators.dominates(from, to);

  // An invoke has a result only along its normal edge.
  const normal = value.normalDest;
  if (incoming === from && user.parent === normal) return true;
  const others = normal.predecessors.filter((block) => block !== from);
  return dominators.dominates(normal, to) && others.every((block) => dominators.dominates(normal, block));
}
