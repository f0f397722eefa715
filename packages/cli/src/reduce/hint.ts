// The `reduce` command that a failed `opt` prints.

import { existsSync, statSync } from "node:fs";
import { parse } from "node:path";
import type { Command } from "commander";
import { WRONG } from "../check-flags.js";
import { Failure, PassesFailed } from "../failure.js";
import { writeErr } from "../terminal.js";
import { describesRun, fileWord, givenFlags } from "./command-line.js";

const READING = ["--via-llvm", "--max-input-size"];

/** The command overwrites its output, and may be pasted without a look at it. */
function unusedName(stem: string): string {
  let name = `${stem}.ll`;
  for (let i = 2; existsSync(name); i++) name = `${stem}-${i}.ll`;
  return name;
}

function hint(file: string | undefined, opt: Command): string {
  const flags = givenFlags(opt, (option) => describesRun(option) || READING.includes(option.long ?? ""));
  // What came through a pipe is gone.
  const isFile = file !== undefined && file !== "-" && statSync(file, { throwIfNoEntry: false })?.isFile() === true;
  const output = unusedName(isFile ? `${parse(file).name}.reduced` : "reduced");
  const words = ["sandbox-ir reduce", ...(isFile ? [fileWord(file)] : []), ...flags, "-o", fileWord(output)];
  return `sandbox-ir: note: for a small reproducer, ${isFile ? "run" : "pipe the same input to"}:\n  ${words.join(" ")}`;
}

/** Runs `opt`'s passes, which give an exit status, and adds the hint if one fails or is wrong. */
export async function withReduceHint(
  file: string | undefined,
  opt: Command,
  run: () => Promise<number>,
): Promise<number> {
  // JSON is read by a program, and without the verifier the input itself may be at fault.
  const { json, disableVerify } = opt.opts();
  if (json || disableVerify) return run();
  const status = await run().catch((error) => {
    throw error instanceof PassesFailed ? new Failure(`${error.message}\n${hint(file, opt)}`, error.status) : error;
  });
  if (status === WRONG) writeErr(hint(file, opt));
  return status;
}
