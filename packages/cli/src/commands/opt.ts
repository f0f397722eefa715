import { setImmediate } from "node:timers/promises";
import type { Command } from "commander";
import { WRONG } from "../check-flags.js";
import { Failure, PassesFailed, WRONG_CALL } from "../failure.js";
import { readInput, reportErrors, requireValid } from "../input.js";
import { checkFilter } from "../opt/filter.js";
import { addOptOptions, type OptOptions } from "../opt/options.js";
import { refuseOverwrites } from "../opt/overwrites.js";
import { applyTarget } from "../opt/target.js";
import { writeErr, writeOut } from "../terminal.js";
import { writeModule, writesBitcode } from "../write-module.js";

type LoadPasses = () => Promise<typeof import("../opt/with-passes.js")>;

async function opt(load: LoadPasses, file: string | undefined, options: OptOptions, command: Command): Promise<void> {
  const { passes, printPasses, printPipelinePasses, loadPassPlugin, costModel, trace, dotCfg, dotDefUse } = options;
  // A mistake in the passes shows before any input is read.
  const needsPasses = [passes, printPasses, loadPassPlugin, costModel, trace].some((flag) => flag !== undefined);
  const plan = needsPasses ? await (await load()).makePlan(options) : null;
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
    const { runPlan, withReduceHint } = await load();
    const status = await withReduceHint(file, command, async () => {
      const { changed, status } = await runPlan(module, plan, options);
      // A promise that a pass rejected ends the command here, before the module is written.
      await setImmediate();
      if (changed && !options.disableVerify && reportErrors(module))
        throw new PassesFailed("the passes left invalid IR; -verify-each names the pass");
      return status;
    });
    process.exitCode = status;
    if (status === WRONG && (options.o ?? "-") !== "-")
      return writeErr(`sandbox-ir: error: ${options.o} was not written, since a change was wrong`);
  }
  if (dotCfg !== undefined || dotDefUse !== undefined) {
    const { writeGraphs } = await import("../opt/graphs.js");
    await writeGraphs(module, options);
  }
  if (!options.disableOutput) await writeModule(module, options);
}

export function register(program: Command, load: LoadPasses = () => import("../opt/with-passes.js")): void {
  const command = program
    .command("opt")
    .description("read LLVM IR, run passes on it, verify it and write it")
    .argument("[file]", "a .ll or .bc file; standard input by default")
    .showHelpAfterError("-help lists the flags. Passes go in -passes=…, such as -passes=default.");
  addOptOptions(command).action(opt.bind(null, load));
}
