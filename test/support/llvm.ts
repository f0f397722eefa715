// LLVM as the tests' oracle. Without it those tests are left out with a note, except under CI, where that is a failure.

import { realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, test } from "vitest";
import { findTool } from "../../packages/llvm/src/tools.js";

/** The path of one of LLVM's programs, such as `llvm-as`, `opt`, `lli` or `FileCheck`. */
export function llvmTool(name: string): string {
  try {
    return findTool(name).path;
  } catch (error) {
    // Packagers keep FileCheck beside the other programs, but off the PATH.
    const beside = join(dirname(realpathSync(findTool("llvm-as").path)), name);
    try {
      return realpathSync(beside);
    } catch {
      throw error;
    }
  }
}

function whyUnavailable(tools: readonly string[]): string | null {
  try {
    for (const name of tools) llvmTool(name);
    return null;
  } catch (error) {
    return (error as Error).message;
  }
}

/** Like `describe`, for tests that need LLVM. `tools` names the programs that they use besides `llvm-as`. */
export function describeWithLLVM(name: string, body: () => void, tools: readonly string[] = ["FileCheck"]): void {
  const reason = whyUnavailable(["llvm-as", ...tools]);
  if (reason === null) {
    describe(name, body);
    return;
  }
  if (!process.env.CI) process.stderr.write(`note: not running "${name}": ${reason}\n`);
  test(`${name} (needs LLVM)`, (context) => {
    if (process.env.CI) throw new Error(reason);
    context.skip(reason);
  });
}
