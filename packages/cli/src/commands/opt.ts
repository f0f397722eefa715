import { setImmediate } from "node:timers/promises";
import type { Command } from "commander";
import type { Module } from "sandbox-ir";
import { moduleBytes } from "#ir";
import { assemble, isBitcodePath } from "#llvm";
import { WRONG } from "../check-flags.js";
import { Failure, WRONG_CALL } from "../failure.js";
import { readInput, report, requireValid } from "../input.js";
import { checkFilter } from "../opt/filter.js";
import { addOptOptions, type OptOptions } from "../opt/options.js";
import { refuseOverwrites } from "../opt/overwrites.js";
import { applyTarget } from "../opt/target.js";
import { writeOutput } from "../output.js";
import { writeErr, writeOut } from "../terminal.js";

const writesBitcode = ({ o = "-", S: asText }: OptOptions): boolean => isBitcodePath(o) && !asText;

function writeResult(module: Module, options: OptOptions): Promise<void> {
  const { o: path = "-", llvmVersion } = options;
  return writeOutput(
    path,
    writesBitcode(options) ? assemble(module, { onWarning: report }) : moduleBytes(module.node, { llvmVersion }),
  );
}

async function opt(file: string | undefined, options: OptOptions): Promise<void> {
  const { passes, printPasses, printPipelinePasses, loadPassPlugin, costModel, trace, dotCfg, dotDefUse } = options;
  // The passes take longer to load than a small file takes to read. A mistake in them shows before any input is read.
  const needsPasses = [passes, printPasses, loadPassPlugin, costModel, trace].some((flag) => flag !== undefined);
  const plan = needsPasses ? await (await import("../opt/plan.js")).makePlan(options) : null;
  if (plan !== null && printPasses) return writeOut(`${plan.registry.describe().trimEnd()}\n`);
  if (printPipelinePasses) return writeOut(`${plan?.pipeline ?? ""}\n`);

  if (options.llvmVersion !== undefined && writesBitcode(options))
    throw new Failure("-llvm-version is for text; bitcode has the version of the llvm-as that writes it", WRONG_CALL);
  refuseOverwrites(file, options);
  const module = readInput(file, { ...options, targetTriple: options.mtriple });
  applyTarget(module, options);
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
      return writeErr(`sandbox-ir: error: ${options.o} was not written, since a change was wrong`);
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
