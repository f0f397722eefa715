// The flags that `check` and `opt -check-each` share.

import type { Command } from "commander";
import { wholeNumber } from "./counts.js";

export interface CheckFlags {
  readonly json?: boolean;
  readonly proof: boolean;
  readonly allowUnknown?: boolean;
  readonly seed?: number;
  readonly inputs?: number;
  readonly maxSteps?: number;
  readonly timeout?: number;
}

export const JSON_VERSION = 1;
export const WRONG = 1;
export const UNDECIDED = 3;

export function statusOf(verdicts: { readonly wrong: number; readonly unknown: number }, flags: CheckFlags): number {
  if (verdicts.wrong > 0) return WRONG;
  return verdicts.unknown > 0 && !flags.allowUnknown ? UNDECIDED : 0;
}

/** `inputs` is the default, for the help text. */
export function addCheckFlags(command: Command, inputs: number): Command {
  return command
    .option("--json", "write the verdicts as JSON")
    .option("--no-proof", "only test, without the solver")
    .option("--allow-unknown", "exit with 0 even if a verdict is unknown")
    .option("--seed <number>", "the seed of the test inputs (default: 1)", wholeNumber(0))
    .option("--inputs <count>", `the inputs to test each function on (default: ${inputs})`, wholeNumber(1))
    .option("--max-steps <count>", "the most instructions for one input (default: 1e6)", wholeNumber(1))
    .option("--timeout <ms>", "the solver's time for each function (default: 10000)", wholeNumber(1, 2 ** 31 - 1));
}
