import type { BasicBlock, IRFunction } from "sandbox-ir";
import { defineAnalysis } from "../cache.js";

export type Edges = readonly (readonly number[])[];

/** A snapshot of the reachable blocks, numbered in reverse post-order. Edges may repeat. */
export interface FlowGraph {
  readonly blocks: readonly BasicBlock[];
  readonly numberOf: ReadonlyMap<BasicBlock, number>;
  readonly successors: Edges;
  readonly predecessors: Edges;
}

export const flowGraph = defineAnalysis("cfg", (fn): FlowGraph => {
  // Between edits, a branch may still lead to a block that was taken out.
  const successorsOf = (block: BasicBlock): BasicBlock[] => block.successors.filter(({ parent }) => parent === fn);
  return flowGraphFrom(fn.entryBlock === null ? [] : [fn.entryBlock], successorsOf).graph;
});

/** The graph of all that some blocks reach. `starts` numbers those of them that no earlier one reaches. */
export function flowGraphFrom(
  entries: readonly BasicBlock[],
  successorsOf: (block: BasicBlock) => BasicBlock[],
): { graph: FlowGraph; starts: number[] } {
  const targets = new Map<BasicBlock, BasicBlock[]>();
  const finished: BasicBlock[] = [];
  const stack: { block: BasicBlock; successors: BasicBlock[]; next: number }[] = [];
  const enter = (block: BasicBlock): void => {
    const successors = successorsOf(block);
    targets.set(block, successors);
    stack.push({ block, successors, next: 0 });
  };
  const roots: BasicBlock[] = [];
  for (const entry of entries) {
    if (targets.has(entry)) continue;
    roots.push(entry);
    enter(entry);
    while (stack.length > 0) {
      const top = stack[stack.length - 1];
      const successor = top.successors[top.next++];
      if (successor === undefined) {
        finished.push(top.block);
        stack.pop();
      } else if (!targets.has(successor)) enter(successor);
    }
  }

  const blocks = Object.freeze(finished.reverse());
  const numberOf = new Map<BasicBlock, number>();
  for (const block of blocks) numberOf.set(block, numberOf.size);
  const successors = blocks.map((block) => (targets.get(block) ?? []).map((to) => numberOf.get(to) as number));
  const predecessors = blocks.map((): number[] => []);
  successors.forEach((row, from) => {
    for (const to of row) predecessors[to].push(from);
  });
  const starts = roots.map((root) => numberOf.get(root) as number);
  return { graph: { blocks, numberOf, successors, predecessors }, starts };
}

/** The reachable blocks, each before its successors except along the edges that close cycles. */
export function reversePostOrder(fn: IRFunction): readonly BasicBlock[] {
  return flowGraph(fn).blocks;
}

/** The reachable blocks, each after its successors except along the edges that close cycles. */
export function postOrder(fn: IRFunction): readonly BasicBlock[] {
  return flowGraph(fn).blocks.toReversed();
}

/** Whether a path leads to it from the entry block. */
export function isReachable(block: BasicBlock): boolean {
  return block.parent !== null && flowGraph(block.parent).numberOf.has(block);
}
