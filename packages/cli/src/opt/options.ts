// The flags of `sandbox-ir opt`. Where LLVM's opt has one for the purpose, the name is the same.

import { type Command, InvalidArgumentError, Option } from "commander";
import type { LLVMVersion } from "sandbox-ir";
import { addCheckFlags, type CheckFlags } from "../check-flags.js";
import { wholeNumber } from "../counts.js";
import { addInputOptions, type InputOptions } from "../input.js";
import { parseLLVMVersion } from "../version-flag.js";
import { addTargetOptions, type TargetOptions } from "./target.js";

export interface OptOptions extends InputOptions, CheckFlags, TargetOptions {
  readonly passes?: string;
  readonly o?: string;
  readonly S?: boolean;
  readonly llvmVersion?: LLVMVersion;
  readonly disableOutput?: boolean;
  readonly disableVerify?: boolean;
  readonly loadPassPlugin?: readonly string[];
  readonly costModel?: string;
  readonly forceVectorWidth?: number;
  readonly forceVectorInterleave?: number;
  readonly slpThreshold?: number;
  readonly printPasses?: boolean;
  readonly printPipelinePasses?: boolean;
  readonly printChanged?: boolean;
  readonly printBefore?: readonly string[];
  readonly printAfter?: readonly string[];
  readonly printBeforeAll?: boolean;
  readonly printAfterAll?: boolean;
  readonly filterPrintFuncs?: readonly string[];
  readonly passRemarks?: RegExp;
  readonly passRemarksMissed?: RegExp;
  readonly passRemarksAnalysis?: RegExp;
  readonly stats?: boolean;
  readonly timePasses?: boolean;
  readonly verifyEach?: boolean;
  readonly checkEach?: boolean;
  readonly optBisectLimit?: number;
  readonly trace?: string;
  readonly dotCfg?: string;
  readonly dotDefUse?: string;
}

/** Whether the value of `-cost-model` names a file, and not a built-in model. */
export function isModelFile(model: string): boolean {
  return model.toLowerCase().endsWith(".json");
}

function parsePattern(text: string): RegExp {
  try {
    return new RegExp(text);
  } catch (error) {
    throw new InvalidArgumentError((error as Error).message);
  }
}

function parseLimit(text: string): number {
  if (!/^(\d+|-1)$/.test(text)) throw new InvalidArgumentError("Give a whole number, or -1 for all.");
  return text === "-1" ? Number.POSITIVE_INFINITY : Number(text);
}

/** Each of LLVM's forms for a terminal gets our diff. */
function parseChangeForm(text: string): true {
  if (!/^(|quiet|c?diff(-quiet)?)$/.test(text)) throw new InvalidArgumentError("Give diff, or no form.");
  return true;
}

function parseThreshold(text: string): number {
  if (!/^-?\d+(\.\d+)?$/.test(text)) throw new InvalidArgumentError("Give a number.");
  return Number(text);
}

export function parsePath(text: string): string {
  if (text === "") throw new InvalidArgumentError("Give a file's name.");
  return text;
}

const addPath = (text: string, earlier: readonly string[] = []): string[] => [...earlier, parsePath(text)];
const addNames = (text: string, earlier: readonly string[] = []): string[] => [
  ...earlier,
  ...text.split(",").map((name) => name.replace(/^@/, "")),
];

const LEVELS = ["O0", "O1", "O2", "O3", "Os", "Oz"];

/** `-O2` is short for `-passes='default<O2>'`. */
function addLevels(command: Command): void {
  for (const level of LEVELS) {
    const option = new Option(`--${level}`, "the same as -passes='default<O2>', and so for the other levels")
      .implies({ passes: `default<${level}>` })
      .conflicts(LEVELS.filter((other) => other !== level))
      .hideHelp(level !== "O2");
    command.addOption(option);
  }
  // `conflicts` would take the value that a level implies for a clash.
  command.hook("preAction", () => {
    const level = LEVELS.find((each) => command.getOptionValue(each));
    if (level !== undefined && command.getOptionValueSource("passes") === "cli")
      command.error(`error: give -${level} or -passes, not both; write -passes='default<${level}>,…'`);
  });
}

export function addOptOptions(command: Command): Command {
  addInputOptions(command.optionsGroup("Input and output:"))
    .option("-o <file>", "write here instead of standard output; bitcode if it ends in .bc", parsePath)
    .option("-S", "write text, whatever the file's name")
    .option("--llvm-version <N>", "write for this version of LLVM; by default the input's", parseLLVMVersion)
    .option("--disable-output", "write no module")
    .option("--disable-verify", "verify neither the input nor the result");
  command
    .optionsGroup("Passes:")
    .option("-p, --passes <pipeline>", "such as default, or mem2reg,speculate<instcombine,dce>")
    .option("--load-pass-plugin <file>", "add the passes that a .ts or .js file exports; may be repeated", addPath)
    .option("--cost-model <model>", "a built-in model, a .json file, llc-size or llvm-mca; by default the target's")
    .option("--force-vector-width <N>", "vectorize loops with N lanes, at any cost; 0 chooses", wholeNumber(0))
    .option("--force-vector-interleave <N>", "give vector loops N vectors an iteration; 0 chooses", wholeNumber(0))
    .option("--slp-threshold <N>", "keep straight-line vector code only if it gains more than this", parseThreshold)
    .option("--print-passes", "list the passes and their options, and stop")
    .option("--print-pipeline-passes", "print the pipeline as it would run, and stop");
  addLevels(command);
  addTargetOptions(command.optionsGroup("Target:"));
  command
    .optionsGroup("Watching a pipeline:")
    .option("--print-changed [form]", "show a diff after each pass that changes something", parseChangeForm)
    .option("--print-before <passes>", "print the IR before each run of these passes", addNames)
    .option("--print-after <passes>", "print the IR after each run of these passes", addNames)
    .option("--print-before-all", "print the IR before each pass")
    .option("--print-after-all", "print the IR after each pass")
    .option("--pass-remarks [regex]", "say why each attempt was kept or reverted, for matching passes", parsePattern)
    .option("--pass-remarks-missed [regex]", "say only what was reverted or left alone, and why", parsePattern)
    .option(
      "--pass-remarks-analysis [regex]",
      "say only what passes noted, such as the cost of each plan",
      parsePattern,
    )
    .option("--stats", "print what the passes counted")
    .option("--time-passes", "print the time of each pass")
    .option("--verify-each", "verify after each pass")
    .option("--check-each", "test each change against the code before it, and revert a wrong one")
    .option(
      "--opt-bisect-limit <N>",
      "number the passes and attempts that edit, and keep none after the Nth",
      parseLimit,
    )
    .option("--trace <file>", "record every step, reverted ones too, as JSON", parsePath)
    .option("--dot-cfg <file>", "write the result's control-flow graphs for Graphviz", parsePath)
    .option("--dot-def-use <file>", "write the result's def-use graphs for Graphviz", parsePath)
    .option("--filter-print-funcs <names>", "limit printed IR, diffs and graphs to these functions", addNames);
  return addCheckFlags(command.optionsGroup("With -check-each:"), 300);
}
