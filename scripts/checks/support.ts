// What the checks share.

import { spawnSync } from "node:child_process";
import { readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Module } from "sandbox-ir";
import { findTool } from "sandbox-ir/llvm";
import { bundle, ROOT } from "../bundle.js";

export function usage(line: string): never {
  console.error(`usage: ${line}`);
  process.exit(2);
}

/** The paths of the `.ll` files under a folder, smallest first. */
export function modulesIn(folder: string): string[] {
  return readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".ll"))
    .sort()
    .map((name) => ({ path: join(folder, name), size: statSync(join(folder, name)).size }))
    .sort((a, b) => a.size - b.size)
    .map(({ path }) => path);
}

export function instructionCount(module: Module): number {
  return module.functions.reduce((sum, fn) => sum + fn.instructions.length, 0);
}

/** Such as `3 passed, 0 failed`. */
export function formatCounts(counts: Readonly<Record<string, number>>): string {
  return Object.entries(counts)
    .map(([name, count]) => `${count} ${name}`)
    .join(", ");
}

/** The warnings of llvm-as, which is how it reports broken debug info. Throws if it rejects the text. */
export function assemblerWarnings(input: string): string {
  const options = { input, encoding: "utf8", maxBuffer: 2 ** 30 } as const;
  const { status, stderr } = spawnSync(findTool("llvm-as").path, ["-disable-output"], options);
  if (status !== 0) throw new Error(`llvm-as rejected the module: ${stderr}`);
  return stderr;
}

/** Bundles the sources into a folder that lasts until the process ends. dist/ may be stale or in use. */
export async function temporaryBuild(): Promise<string> {
  // Inside the project, so that the bundle finds its dependencies.
  const folder = join(ROOT, "node_modules/.cache", `check-${process.pid}`);
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  await bundle(folder);
  writeFileSync(join(folder, "package.json"), '{ "type": "module" }');
  return folder;
}
