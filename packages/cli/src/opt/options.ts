// The flags of `sandbox-ir opt`. Where LLVM's opt has one for the purpose, the name is the same.

import { type Command, InvalidArgumentError } from "commander";
import { addCheckFlags, type CheckFlags } from "../check-flags.js";
import { addInputOptions, type InputOptions } from "../input.js";

export interface OptOptions extends InputOptions, CheckFlags {
  readonly passes?: string;
  readonly o?: string;
  readonly S?: boolean;
  readonly disableOutput?: boolean;
  readonly disableVerify?: boolean;
  readonly loadPassPlugin?: readonly string[];
  readonly costModel?: string;
  readonly printPasses?: boolean;
  readonly printChanged?: boolean;
  readonly printAfterAll?: boolean;
  readonly filterPrintFuncs?: readonly string[];
  readonly passRemarks?: RegExp;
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
  if (!/^(\d+|-1)$/.test(text)) throw new InvalidArgumentError("Give a number of transactions, or -1 for all.");
  return text === "-1" ? Number.POSITIVE_INFINITY : Number(text);
}

function parsePath(text: string): string {
  if (text === "") throw new InvalidArgumentError("Give a file's name.");
  return text;
}

const addPath = (text: string, earlier: readonly string[] = []): string[] => [...earlier, parsePath(text)];
const addNames = (text: string, earlier: readonly string[] = []): string[] => [
  ...earlier,
  ...text.split(",").map((name) => name.replace(/^@/, "")),
];

export function addOptOptions(command: Command): Command {
  addInputOptions(command.optionsGroup("Input and output:"))
    .option("-o <file>", "write here instead of standard output; bitcode if it ends in .bc", parsePath)
    .option("-S", "write text, whatever the file's name")
    .option("--disable-output", "write no module")
    .option("--disable-verify", "verify neither the input nor the result");
  command
    .optionsGroup("Passes:")
    .option("-p, --passes <pipeline>", "such as default, or mem2reg,speculate<instcombine,dce>")
    .option("--load-pass-plugin <file>", "add the passes that a .ts or .js file exports; may be repeated", addPath)
    .option("--cost-model <model>", "a built-in model's name or a .json file; by default it follows the target")
    .option("--print-passes", "list the passes and their options, and stop");
  command
    .optionsGroup("Watching a pipeline:")
    .option("--print-changed", "show a diff after each pass that changes something")
    .option("--print-after-all", "print the IR after each pass")
    .option("--pass-remarks [regex]", "say why each attempt was kept or reverted, for matching passes", parsePattern)
    .option("--stats", "print what the passes counted")
    .option("--time-passes", "print the time of each pass")
    .option("--verify-each", "verify after each pass")
    .option("--check-each", "test each change against the code before it, and revert a wrong one")
    .option("--opt-bisect-limit <N>", "keep no transaction after the Nth, and list them all", parseLimit)
    .option("--trace <file>", "record every step, reverted ones too, as JSON", parsePath)
    .option("--dot-cfg <file>", "write the result's control-flow graphs for Graphviz", parsePath)
    .option("--dot-def-use <file>", "write the result's def-use graphs for Graphviz", parsePath)
    .option("--filter-print-funcs <names>", "limit printed IR, diffs and graphs to these functions", addNames);
  return addCheckFlags(command.optionsGroup("With -check-each:"), 300);
}
