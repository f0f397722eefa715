import * as z from "zod/mini";
import { type Dependence, type Dependences, dependences, formatCondition, type LoopAccess, loopInfo } from "#analysis";
import { definePass, type Pass, type PassContext } from "../manager/pass.js";

const OPTIONS = z.object({
  assume: z._default(z.boolean(), false),
  "unit-strides": z._default(z.boolean(), false),
  lanes: z._default(z.int().check(z.gte(2)), 8),
});

function linesOf(found: Dependences, lanes: number, textOf: PassContext["textOf"]): string[] {
  const nameOf = (access: LoopAccess): string => `#${found.accesses.indexOf(access) + 1}`;
  const accessLine = (access: LoopAccess): string => {
    const { inst, size, address, stride } = access;
    return `${nameOf(access)} ${inst.opcode} of ${size} at ${address}, stride ${stride ?? "unknown"}`;
  };
  const dependenceLine = ({ source, sink, kind, directions, distances, cause }: Dependence): string => {
    const levels = directions.map((direction, level) => distances[level] ?? direction);
    return `${kind} ${nameOf(source)} -> ${nameOf(sink)} [${levels.join(" ")}]${cause === "may-alias" ? ", may alias" : ""}`;
  };
  const { maxSafeLanes } = found;
  const checks = maxSafeLanes < lanes ? found.checksFor(lanes) : [];
  return [
    ...found.assumptions.map((condition) => `assuming ${formatCondition(condition)}`),
    ...found.accesses.map(accessLine),
    ...found.unanalyzed.map((inst) => `not analysed: ${textOf(inst)}`),
    ...found.all.map(dependenceLine),
    `safe lanes: ${Number.isFinite(maxSafeLanes) ? maxSafeLanes : "any"}`,
    ...(checks?.map((check) => `for ${lanes} lanes, check ${formatCondition(check)}`) ?? [
      `no check allows ${lanes} lanes`,
    ]),
  ];
}

export const printDependences: Pass<z.infer<typeof OPTIONS>> = definePass({
  name: "print<dependences>",
  description: "Prints the accesses of each loop, their dependences, and the run-time checks that a vector needs",
  options: OPTIONS,
  required: true,
  runOnFunction(fn, pass) {
    const { assume, "unit-strides": unitStrides, lanes } = pass.options;
    for (const loop of loopInfo(fn).loops) {
      const lines = linesOf(dependences(loop, { assume, unitStrides }), lanes, pass.textOf);
      pass.print([`Loop ${loop.header.ref} in ${fn.ref}:`, ...lines].join("\n  "));
    }
  },
});
