import { setImmediate } from "node:timers/promises";
import type { Command } from "commander";
import type { Module } from "sandbox-ir";
import { assemble } from "sandbox-ir/llvm";
import { moduleBytes } from "#ir";
import { isBitcodePath } from "#llvm";
import { WRONG } from "../check-flags.js";
import { Failure } from "../failure.js";
import { readInput, report, requireValid } from "../input.js";
import { checkFilter } from "../opt/filter.js";
import { addOptOptions, type OptOptions } from "../opt/options.js";
import { refuseOverwrites } from "../opt/overwrites.js";
import { writeOutput } from "../output.js";
import { writeOut } from "../terminal.js";

function writeResult(module: Module, { o: path = "-", S: asText }: OptOptions): Promise<void> {
  return writeOutput(
    path,
    isBitcodePath(path) && !asText ? assemble(module, { onWarning: report }) : moduleBytes(module.node),
  );
}

async function opt(file: string | undefined, options: OptOptions): Promise<void> {
  const { passes, printPasses, loadPassPlugin, costModel, trace, dotCfg, dotDefUse } = options;
  // The passes take longer to load than a small file takes to read. A mistake in them shows before any input is read.
  const needsPasses = [passes, printPasses, loadPassPlugin, costModel, trace].some((flag) => flag !== undefined);
  const plan = needsPasses ? await (await import("../opt/plan.js")).makePlan(options) : null;
  if (plan !== null && printPasses) return writeOut(`${plan.registry.describe().trimEnd()}\n`);

  refuseOverwrites(file, options);
  const module = readInput(file, options);
  if (!options.disableVerify) requireValid(module);
  checkFilter(module, options);
  if (plan !== null) {
    const { runPlan } = await import("../opt/run.js");
    const { changed, status } = await runPlan(module, plan, options);
    // A promise that a pass rejected ends the command here, before the module is written.
    await setImmediate();
    if (changed && !options.disableVerify)
      requireValid(module, "the passes left invalid IR; -verify-each names the pass");
    process.exitCode = status;
    if (status === WRONG && (options.o ?? "-") !== "-")
      throw new Failure(`${options.o} was not written, since a change was wrong`);
  }
  if (dotCfg !== undefined || dotDefUse !== undefined) {
    const { writeGraphs } = await import("../opt/graphs.js");
    await writeGraphs(module, options);
  }
  if (!options.disableOutput) await writeResult(module, options);
}

export function register(program: Command): void {
  const command = program
    .command("opt")
    .description("read LLVM IR, run passes on it, verify it and write it")
    .argument("[file]", "a .ll or .bc file; standard input by default")
    .showHelpAfterError("-help lists the flags. Passes go in -passes=…, such as -passes=default.");
  addOptOptions(command).action(opt);
}
