import { BasicBlock, Instruction, type IRFunction, type Value } from "sandbox-ir";
import { defineAnalysis } from "../cache.js";
import { type DominatorTree, dominatorTree } from "../cfg/dominators.js";
import { type FlowGraph, flowGraph } from "../cfg/order.js";

type Edge = readonly [from: BasicBlock, to: BasicBlock];

/** A natural loop, as it was when `loopInfo` was asked. Unreachable blocks do not count. */
export class Loop {
  /** @internal */
  outer: Loop | null = null;
  /** @internal */
  readonly inner: Loop[] = [];
  /** @internal The blocks that are in no inner loop. */
  readonly own: number[] = [];
  /** @internal */
  nesting = 1;
  /** @internal Its descendants are the loops from this position up to its own in `LoopInfo.loops`. */
  firstDescendant = 0;
  /** @internal */
  position = 0;
  private members: readonly BasicBlock[] | null = null;

  /** @internal */
  constructor(
    readonly header: BasicBlock,
    private readonly info: LoopInfo,
    private readonly graph: FlowGraph,
    private readonly dominators: DominatorTree,
  ) {}

  get parent(): Loop | null {
    return this.outer;
  }

  get children(): readonly Loop[] {
    return this.inner;
  }

  /** 1 for an outermost loop. */
  get depth(): number {
    return this.nesting;
  }

  /** In reverse post-order, with those of inner loops. */
  get blocks(): readonly BasicBlock[] {
    this.members ??= Object.freeze(
      this.info.loops
        .slice(this.firstDescendant, this.position + 1)
        .flatMap((loop) => loop.own)
        .sort((a, b) => a - b)
        .map((node) => this.graph.blocks[node]),
    );
    return this.members;
  }

  /** The blocks in the loop that branch to its header. */
  get latches(): BasicBlock[] {
    return this.beforeHeader().filter((block) => this.contains(block));
  }

  /** Its latch, if it has just one. */
  get latch(): BasicBlock | null {
    const { latches } = this;
    return latches.length === 1 ? latches[0] : null;
  }

  /** The blocks outside the loop that branch to its header. */
  get entering(): BasicBlock[] {
    return this.beforeHeader().filter((block) => !this.contains(block));
  }

  /** The only entering block, if it ends in a plain branch to the header. Hoisted code goes there. */
  get preheader(): BasicBlock | null {
    const [block, another] = this.entering;
    const branch = another === undefined ? block.terminator : null;
    return branch?.opcode === "br" && branch.numOperands === 1 ? block : null;
  }

  /** The blocks in the loop that have a successor outside it. */
  get exitingBlocks(): BasicBlock[] {
    return [...new Set(this.info.exitEdges(this).map(([from]) => from))];
  }

  /** The blocks outside the loop that it branches to, each once. */
  get exitBlocks(): BasicBlock[] {
    return [...new Set(this.info.exitEdges(this).map(([, to]) => to))];
  }

  /** In constant time. A loop contains itself. */
  contains(what: BasicBlock | Instruction | Loop): boolean {
    const loop = what instanceof Loop ? what : this.info.loopFor(what instanceof BasicBlock ? what : what.parent);
    return loop?.info === this.info && loop.position >= this.firstDescendant && loop.position <= this.position;
  }

  /** Whether every way round the loop leads through a block. */
  runsEveryIteration(block: BasicBlock): boolean {
    return this.contains(block) && this.latches.every((latch) => this.dominators.dominates(block, latch));
  }

  /** Whether the value is defined outside the loop. */
  isInvariant(value: Value): boolean {
    return !(value instanceof Instruction && this.contains(value));
  }

  private beforeHeader(): BasicBlock[] {
    const { blocks, numberOf, predecessors } = this.graph;
    return [...new Set(predecessors[numberOf.get(this.header) as number])].map((node) => blocks[node]);
  }
}

export class LoopInfo {
  /** Every loop, each after the loops inside it. */
  readonly loops: readonly Loop[];
  readonly topLevel: readonly Loop[];
  /** Whether there is a cycle with several entries, which is no `Loop`. */
  readonly hasIrreducibleCycle: boolean;
  private readonly innermost: (Loop | null)[];
  private exits: Edge[][] | null = null;

  /** @internal */
  constructor(
    private readonly graph: FlowGraph,
    private readonly dominators: DominatorTree,
  ) {
    const { blocks, predecessors } = graph;
    this.innermost = blocks.map(() => null);
    const found: Loop[] = [];
    const merged = new Map<Loop, Loop>();
    let irreducible = false;
    // A header comes after those of the loops around it, so going backwards finds inner loops first.
    for (let header = blocks.length - 1; header >= 0; header--) {
      const retreating = predecessors[header].filter((from) => from >= header);
      const latches = retreating.filter((from) => dominators.dominates(blocks[header], blocks[from]));
      irreducible ||= latches.length < retreating.length;
      if (latches.length > 0) found.push(this.collect(header, latches, merged));
    }
    this.hasIrreducibleCycle = irreducible;

    const topLevel: Loop[] = [];
    for (const loop of found.reverse()) {
      (loop.outer?.inner ?? topLevel).push(loop);
      loop.nesting = (loop.outer?.nesting ?? 0) + 1;
    }
    this.topLevel = topLevel;
    this.loops = innermostFirst(topLevel);
  }

  /** The innermost loop around a block. */
  loopFor(block: BasicBlock | null): Loop | null {
    const node = block === null ? undefined : this.graph.numberOf.get(block);
    return node === undefined ? null : this.innermost[node];
  }

  /** The number of loops around a block. */
  depthOf(block: BasicBlock): number {
    return this.loopFor(block)?.depth ?? 0;
  }

  /** @internal Found for all loops in one sweep: scanning each loop's blocks would be quadratic in a nest. */
  exitEdges(of: Loop): readonly Edge[] {
    if (this.exits === null) {
      const { blocks, successors } = this.graph;
      const exits = this.loops.map((): Edge[] => []);
      successors.forEach((row, from) => {
        for (const to of row) {
          for (let loop = this.innermost[from]; loop !== null && !loop.contains(blocks[to]); loop = loop.parent) {
            exits[loop.position].push([blocks[from], blocks[to]]);
          }
        }
      });
      this.exits = exits;
    }
    return this.exits[of.position];
  }

  /** Walks back from the latches to the header, and steps over the loops that were found before. */
  private collect(header: number, pending: number[], merged: Map<Loop, Loop>): Loop {
    const { graph, innermost } = this;
    const loop = new Loop(graph.blocks[header], this, graph, this.dominators);
    innermost[header] = loop;
    loop.own.push(header);
    for (let node = pending.pop(); node !== undefined; node = pending.pop()) {
      const known = innermost[node];
      if (known === null) {
        innermost[node] = loop;
        loop.own.push(node);
      } else {
        const inner = outermost(known, merged);
        if (inner === loop) continue;
        inner.outer = loop;
        merged.set(inner, loop);
        node = graph.numberOf.get(inner.header) as number;
      }
      for (const predecessor of graph.predecessors[node]) pending.push(predecessor);
    }
    return loop;
  }
}

/** Union-find with path halving, so that a deep nest costs no more than a flat one. */
function outermost(loop: Loop, merged: Map<Loop, Loop>): Loop {
  let current = loop;
  for (let up = merged.get(current); up !== undefined; up = merged.get(current)) {
    const next = merged.get(up) ?? up;
    merged.set(current, next);
    current = next;
  }
  return current;
}

function innermostFirst(topLevel: readonly Loop[]): Loop[] {
  const loops: Loop[] = [];
  for (const pending = [...topLevel]; pending.length > 0; ) {
    const loop = pending.pop() as Loop;
    loops.push(loop);
    for (const child of loop.inner) pending.push(child);
  }
  loops.reverse().forEach((loop, position) => {
    loop.position = position;
    loop.firstDescendant = loop.inner[0]?.firstDescendant ?? position;
  });
  return loops;
}

export const loopInfo: (fn: IRFunction) => LoopInfo = defineAnalysis(
  "cfg",
  (fn) => new LoopInfo(flowGraph(fn), dominatorTree(fn)),
);

/** Whether a block may run more than once in a call of its function. */
export function mayRepeat(block: BasicBlock): boolean {
  if (block.isEntryBlock) return false;
  if (block.parent === null) return true;
  const info = loopInfo(block.parent);
  return info.hasIrreducibleCycle || info.loopFor(block) !== null;
}
