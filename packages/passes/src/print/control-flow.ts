// The printers of loops and dominators. Their lines are LLVM's, less its depth-first numbers.

import type { BasicBlock, IRFunction } from "sandbox-ir";
import { type DominatorTree, dominatorTree, type Loop, loopInfo, postDominatorTree } from "#analysis";
import { definePass, type Pass } from "../manager/pass.js";

/** Deeper levels are told by their number alone, or the text of a long chain would grow with its square. */
const MAX_INDENT = 64;

const indent = (level: number): string => "  ".repeat(Math.min(level, MAX_INDENT));

function loopLine(loop: Loop): string {
  const [latches, exiting] = [new Set(loop.latches), new Set(loop.exitingBlocks)];
  const marked = (block: BasicBlock): string =>
    block.ref +
    (block === loop.header ? "<header>" : "") +
    (latches.has(block) ? "<latch>" : "") +
    (exiting.has(block) ? "<exiting>" : "");
  return `${indent(2 * (loop.depth - 1))}Loop at depth ${loop.depth} containing: ${loop.blocks.map(marked).join(",")}`;
}

const printLoops = definePass({
  name: "print<loops>",
  description: "Prints each loop with its blocks",
  required: true,
  runOnFunction(fn, pass) {
    pass.print(`Loop info for function '${fn.name}':`);
    for (const pending = loopInfo(fn).topLevel.toReversed(); pending.length > 0; ) {
      const loop = pending.pop() as Loop;
      pass.print(loopLine(loop));
      for (const child of loop.children.toReversed()) pending.push(child);
    }
  },
});

function treePrinter(name: string, title: string, treeOf: (fn: IRFunction) => DominatorTree): Pass {
  return definePass({
    name: `print<${name}>`,
    description: `Prints the ${title}, each block under its parent`,
    required: true,
    runOnFunction(fn, pass) {
      const tree = treeOf(fn);
      const lines = tree.preorder.map((block) => {
        const level = tree.level(block) + 1;
        return `${indent(level)}[${level}] ${block.ref}`;
      });
      const roots = `Roots: ${tree.roots.map((block) => block.ref).join(" ")}`;
      pass.print([`${title} for function: ${fn.name}`, ...lines, roots].join("\n"));
    },
  });
}

export const CONTROL_FLOW_PRINTERS: readonly Pass[] = [
  printLoops,
  treePrinter("domtree", "DominatorTree", dominatorTree),
  treePrinter("postdomtree", "PostDominatorTree", postDominatorTree),
];
