// Starts and measures whole programs.

import { spawnSync } from "node:child_process";

export type CommandLine = readonly [program: string, ...args: string[]];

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

/** Peak resident memory in MiB, from GNU time. */
export function memoryOf(command: CommandLine): number {
  const { stderr } = run(["/usr/bin/time", "-f", "%M", ...command], "time");
  return Number(stderr.trimEnd().split("\n").at(-1)) / 1024;
}

export function median(samples: readonly number[]): number {
  return samples.toSorted((a, b) => a - b)[Math.floor(samples.length / 2)];
}

/** The medians of two measurements that take turns, so that a change in the machine's load meets both. */
export function sideBySide(rounds: number, ours: () => number, theirs: () => number): [number, number] {
  const samples = Array.from({ length: rounds }, () => [ours(), theirs()]);
  return [median(samples.map(([first]) => first)), median(samples.map(([, second]) => second))];
}
