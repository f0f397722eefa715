// Starts and measures whole programs.

import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { ROOT } from "../scripts/bundle.js";

export type CommandLine = readonly [program: string, ...args: string[]];

/** The Node that is measured. `BENCH_NODE` may name another than the one that runs the benchmarks. */
export const NODE = process.env.BENCH_NODE ?? process.execPath;

export const ourCommand = (...args: string[]): CommandLine => [NODE, join(ROOT, "dist/cli.cjs"), ...args];

// Reading extra certificates can double Node's start-up time, which would flatter any ratio to `node -e 0`.
delete process.env.NODE_EXTRA_CA_CERTS;

/** Returns the program's standard output and error. `install` is what provides it on Debian. */
export function run([program, ...args]: CommandLine, install = program): { stdout: string; stderr: string } {
  const { error, status, signal, stdout, stderr } = spawnSync(program, args, { encoding: "utf8", maxBuffer: 2 ** 28 });
  if (error !== undefined) throw new Error(`cannot run ${program}. On Debian: apt-get install ${install}`);
  if (status !== 0)
    throw new Error(`${[program, ...args].join(" ")} ended with ${signal ?? status}:\n${stderr.slice(0, 2000)}`);
  return { stdout, stderr };
}

/** Wall time in milliseconds. */
export function timeOf(command: CommandLine): number {
  const start = performance.now();
  run(command);
  return performance.now() - start;
}

/** Wall and CPU time in milliseconds and peak resident memory in MiB, from GNU time. */
export function usageOf(command: CommandLine): Record<"wall" | "cpu" | "memory", number> {
  const { stderr } = run(["/usr/bin/time", "-f", "\n%e %U %S %M", ...command], "time");
  const [wall, user, system, kilobytes] = (stderr.trimEnd().split("\n").at(-1) as string).split(" ").map(Number);
  return { wall: 1000 * wall, cpu: 1000 * (user + system), memory: kilobytes / 1024 };
}

export function median(samples: readonly number[]): number {
  return samples.toSorted((a, b) => a - b)[Math.floor(samples.length / 2)];
}

/** The medians of two measurements that take turns, so that a change in the machine's load meets both. */
export function sideBySide(rounds: number, ours: () => number, theirs: () => number): [number, number] {
  const samples = Array.from({ length: rounds }, () => [ours(), theirs()]);
  return [median(samples.map(([first]) => first)), median(samples.map(([, second]) => second))];
}
