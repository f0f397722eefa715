// Random C programs as IR, with what they print under lli. They are kept in the system's temporary folder.

import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { findTool, LLVMError, runLli } from "sandbox-ir/llvm";

const CACHE = join(tmpdir(), "sandbox-ir-csmith");
export const LEVELS = { O0: ["-O0", "-Xclang", "-disable-O0-optnone"], O2: ["-O2"] };

export const pathOf = (seed: number, suffix: string): string => join(CACHE, `${seed}.${suffix}`);

/** What a seed's program prints. It is empty if the program takes too long. */
export function expectedOutput(seed: number): string {
  if (existsSync(pathOf(seed, "out"))) return readFileSync(pathOf(seed, "out"), "utf8");
  mkdirSync(CACHE, { recursive: true });
  const source = pathOf(seed, "c");
  execFileSync("csmith", ["--seed", String(seed), "--output", source], { cwd: CACHE });
  for (const [level, flags] of Object.entries(LEVELS)) {
    const output = pathOf(seed, `${level}.ll`);
    execFileSync(findTool("clang").path, [
      "-S",
      "-emit-llvm",
      "-w",
      "-I/usr/include/csmith",
      ...flags,
      source,
      "-o",
      output,
    ]);
  }
  rmSync(source);
  let printed = "";
  try {
    printed = runLli(readFileSync(pathOf(seed, "O0.ll")), { timeout: 2000 }).stdout;
  } catch (error) {
    if (!(error instanceof LLVMError && error.kind === "timeout")) throw error;
  }
  writeFileSync(pathOf(seed, "out"), printed);
  return printed;
}
