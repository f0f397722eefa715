// Runs `sandbox-ir opt`, in this process, with the arguments that the RUN: lines of LLVM's own tests give to opt.
// It counts the lines whose passes we have, and fails if one is taken and then fails, or if too few are taken.

import fs, { readFileSync } from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { devNull } from "node:os";
import { mock } from "node:test";
import { parseArgs } from "node:util";
import { Command, CommanderError } from "commander";
import { PipelineError, parsePipeline } from "sandbox-ir/passes";
import { register } from "../../packages/cli/src/commands/opt.js";
import { Failure, WRONG_CALL } from "../../packages/cli/src/failure.js";
import { toDoubleDash } from "../../packages/cli/src/flags.js";
import { formatCounts, modulesIn, usage } from "./support.js";

const { values, positionals: folders } = parseArgs({
  options: { every: { type: "string", default: "1" }, least: { type: "string", default: "70" } },
  allowPositionals: true,
});
const [every, least] = [Number(values.every), Number(values.least)];
if (folders.length === 0 || !(every >= 1 && least >= 0)) usage("run-lines.ts [--every=N] [--least=PERCENT] FOLDER...");

/** The arguments of each call of opt that is meant to succeed, less its input, output and redirections. */
function callsIn(path: string): string[][] {
  const lines = Array.from(readFileSync(path, "latin1").matchAll(/\bRUN:(.*)/g), ([, line]) => line.trim());
  const commands = lines
    .join("\n")
    .replaceAll("\\\n", " ")
    .split(/\n|\||&&/);
  return commands.flatMap((command) => {
    const plain = command.replace(/\s(?:[12]?>&[12]|(?:[12]?>>?|<)\s*\S+|-o[\s=]\s*\S+)/g, " ");
    const words = plain.match(/(?:[^\s"']|"[^"]*"|'[^']*')+/g)?.map((word) => word.replace(/["']/g, "")) ?? [];
    return words[0] === "opt" ? [words.slice(1).filter((word) => word !== "-" && !word.startsWith("%"))] : [];
  });
}

function optCommand(): Command {
  const program = new Command().exitOverride().configureOutput({ writeErr: () => {} });
  register(program);
  return program;
}

const FLAGS = optCommand().commands[0].options.flatMap(({ short, long }) => [short, long]);

function passesOf(args: readonly string[]): string | undefined {
  const spelled = toDoubleDash(args, optCommand().commands[0]);
  const index = spelled.findLastIndex((arg) => arg === "--passes" || arg === "-p");
  return index < 0 ? undefined : spelled[index + 1];
}

function lacksPass(passes: string): boolean {
  try {
    parsePipeline(passes);
    return false;
  } catch (error) {
    return error instanceof PipelineError && error.problem.startsWith("unknown pass");
  }
}

/** Null if the call was taken, and otherwise all that is refused in it. Any other failure is thrown. */
async function refusalsOf(path: string, args: readonly string[]): Promise<string[] | null> {
  const program = optCommand();
  const spelled = toDoubleDash(["opt", path, "-o", devNull, ...args], program.commands[0]);
  // The command writes its messages straight to the descriptors.
  const silence = mock.method(fs, "writeSync", (_: number, bytes: Uint8Array, at = 0) => bytes.length - at);
  syncBuiltinESMExports();
  try {
    await program.parseAsync(spelled, { from: "user" });
    return null;
  } catch (error) {
    if (!(error instanceof CommanderError || (error instanceof Failure && error.status === WRONG_CALL))) throw error;
    const flags = args.flatMap((arg) => /^--?([a-zA-Z][\w-]*)/.exec(arg)?.[1] ?? []);
    const unknown = flags.filter((flag) => !FLAGS.includes(`-${flag}`) && !FLAGS.includes(`--${flag}`));
    return unknown.length > 0 ? [...new Set(unknown)].map((flag) => `-${flag}`) : [error.message.split("\n")[0]];
  } finally {
    silence.mock.restore();
    syncBuiltinESMExports();
    mock.reset();
  }
}

const counts = { taken: 0, refused: 0, failed: 0, "with a pass that we lack": 0 };
const refusals = new Map<string, number>();
const files = folders.flatMap(modulesIn).filter((_, index) => index % every === 0);
for (const path of files) {
  for (const args of callsIn(path)) {
    if (lacksPass(passesOf(args) ?? "")) {
      counts["with a pass that we lack"]++;
      continue;
    }
    try {
      const refused = await refusalsOf(path, args);
      counts[refused === null ? "taken" : "refused"]++;
      for (const cause of refused ?? []) refusals.set(cause, (refusals.get(cause) ?? 0) + 1);
    } catch (error) {
      counts.failed++;
      console.log(`FAIL ${path} ${args.join(" ")}: ${(error as Error).message}`);
    }
  }
}

const share = (100 * counts.taken) / (counts.taken + counts.refused + counts.failed);
const commonest = [...refusals].sort((a, b) => b[1] - a[1]).slice(0, 20);
for (const [cause, count] of commonest) console.log(`${String(count).padStart(5)}  ${cause}`);
console.log(`${files.length} files: ${formatCounts(counts)}; ${share.toFixed(1)}% of those whose passes we have`);
process.exitCode = counts.failed === 0 && share >= least ? 0 : 1;
