import type { Instruction } from "sandbox-ir";
import {
  type Expression,
  formatCondition,
  type Loop,
  loopInfo,
  type ScalarEvolution,
  scalarEvolution,
} from "#analysis";
import { definePass, type Pass } from "../manager/pass.js";

function valueLine(inst: Instruction, loop: Loop, evolution: ScalarEvolution): string[] {
  if (!inst.type.isInteger && !inst.type.isPointer) return [];
  const expression = evolution.of(inst);
  if (expression.values.includes(inst)) return [];
  const last = expression.isInvariantIn(loop) ? null : evolution.exitValue(inst, loop);
  return [`${inst.ref} = ${expression}${last === null ? "" : `, ends as ${last}`}`];
}

/** A count is unsigned. */
const countText = (count: Expression | null): string => `${count?.unsignedConstant ?? count ?? "unknown"}`;

function countLines(loop: Loop, evolution: ScalarEvolution): string[] {
  const exact = evolution.backedgeTakenCount(loop);
  const lines = [`backedge-taken count: ${countText(exact)}`];
  const { exitingBlocks } = loop;
  for (const block of exitingBlocks.length > 1 ? exitingBlocks : []) {
    lines.push(`  exit from ${block.ref}: ${countText(evolution.exitCount(loop, block))}`);
  }
  const assumed = exact === null ? evolution.assumedBackedgeTakenCount(loop) : null;
  if (assumed !== null)
    lines.push(`  ${countText(assumed.count)} if ${assumed.assumptions.map(formatCondition).join(" and ")}`);
  const max = evolution.maxBackedgeTakenCount(loop);
  if (max !== null && max !== exact?.unsignedConstant) lines.push(`  at most ${max}`);
  return lines;
}

export const printScalarEvolution: Pass = definePass({
  name: "print<scalar-evolution>",
  description: "Prints the guards and counts of each loop, and how its integers and pointers change",
  required: true,
  runOnFunction(fn, pass) {
    const [loops, evolution] = [loopInfo(fn), scalarEvolution(fn)];
    for (const loop of loops.loops) {
      const own = loop.blocks.filter((block) => loops.loopFor(block) === loop).flatMap((block) => block.instructions);
      const lines = [
        ...evolution.guards(loop).map(formatCondition),
        ...countLines(loop, evolution),
        ...own.flatMap((inst) => valueLine(inst, loop, evolution)),
      ];
      pass.print([`Loop ${loop.header.ref} in ${fn.ref}:`, ...lines].join("\n  "));
    }
  },
});
