// Only a worker can be given a larger young generation, or run out of memory and leave a thread to say so. Starting
// one would add a third to a small run. The choice is a guess from the raw arguments, so that it loads nothing.

import { fstatSync, type Stats, statSync } from "node:fs";

const SMALL_TO_READ = 2 ** 20;
const SMALL_TO_TRANSFORM = 2 ** 15;
/** These can take any time and memory, whatever the input's size. */
const OPEN_ENDED = /^--?(load-pass-plugin|check-each|trace)|search/;

export function onlyReads([command, ...rest]: readonly string[]): boolean {
  return ["opt", "verify", "extract"].includes(command) && !rest.some((arg) => /^--?(p|passes|O\w)(=|$)/.test(arg));
}

/** Whether plain.ts, or built-in.ts if there are passes, has all that the call needs. */
export function isPlain([command, ...rest]: readonly string[]): boolean {
  const isPlainArgument = (arg: string): boolean => /^(?!-.)|^--?(o|S|disable-output|disable-verify)(=|$)/.test(arg);
  const isBuiltIn = (arg: string): boolean => /^--?(O\w$|(p|passes)=(?!.*llvm))/s.test(arg);
  if (command === "verify") return rest.every(isPlainArgument);
  return command === "opt" && rest.every((arg) => isPlainArgument(arg) || isBuiltIn(arg));
}

export function needsWorker(args: readonly string[]): boolean {
  const [command, ...rest] = args;
  if (command === undefined || command.startsWith("-") || command === "help" || command === "play") return false;
  if ((command !== "opt" && command !== "verify") || rest.some((arg) => OPEN_ENDED.test(arg))) return true;
  return inputSize(rest) > (onlyReads(args) ? SMALL_TO_READ : SMALL_TO_TRANSFORM);
}

/** Infinite for a pipe, whose size is not known in advance. */
function inputSize(args: readonly string[]): number {
  const named = args.filter((arg, i) => !/^-./.test(arg) && args[i - 1] !== "-o").flatMap(statsOf);
  const inputs = named.length > 0 ? named : statsOf("-");
  return inputs.reduce((sum, stats) => sum + (stats.isFile() ? stats.size : Number.POSITIVE_INFINITY), 0);
}

function statsOf(path: string): Stats[] {
  try {
    return [path === "-" ? fstatSync(0) : statSync(path)];
  } catch {
    // It is a flag's value, or a file that the command will fail to read.
    return [];
  }
}
