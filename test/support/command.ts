// The command as users get it: bundled, and started as a process.

import { type SpawnSyncOptions, spawnSync } from "node:child_process";
import { copyFileSync, mkdtempSync, realpathSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll } from "vitest";
import { bundle, ROOT } from "../../scripts/bundle.js";

/** An empty folder that is removed after the file's tests. Call it outside any test. */
export function scratchFolder(): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "sandbox-ir-test-")));
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Builds a private copy of the package, so that tests never meet a stale dist/. Await it at the top of a file. */
export async function buildCommand() {
  const folder = scratchFolder();
  copyFileSync(join(ROOT, "package.json"), join(folder, "package.json"));
  symlinkSync(join(ROOT, "node_modules"), join(folder, "node_modules"), "junction");
  await bundle(join(folder, "dist"));
  const path = join(folder, "dist/cli.cjs");
  const run = (args: readonly string[], options: SpawnSyncOptions = {}) => {
    const { status, stdout, stderr } = spawnSync(process.execPath, [path, ...args], {
      input: "",
      maxBuffer: Number.POSITIVE_INFINITY,
      ...options,
    });
    return { status, stdout: String(stdout), stderr: String(stderr) };
  };
  return Object.assign(run, { path });
}
