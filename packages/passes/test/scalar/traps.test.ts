// Each file under traps/ tempts a pass into one kind of wrong code. If it has a @main, that gives or prints 42.

import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parseModule, printModule } from "sandbox-ir";
import { runPipeline } from "sandbox-ir/passes";
import { expect, test } from "vitest";
import { describeWithLLVM, llvmTool } from "../../../../test/support/llvm.js";

const FOLDER = join(import.meta.dirname, "traps");
const run = (tool, args, input) => spawnSync(llvmTool(tool), args, { input, encoding: "utf8" });

function answerOf(text) {
  // lli cannot run a coroutine until it is split.
  const input = text.includes("presplitcoroutine") ? run("opt", ["-S", "-passes=default<O0>"], text).stdout : text;
  const { status, stdout } = run("lli", [], input);
  return status === 0 ? Number(stdout) : status;
}

describeWithLLVM("traps for the scalar passes", () => {
  test.each(readdirSync(FOLDER))("%s", (name) => {
    const path = join(FOLDER, name);
    const text = readFileSync(path, "utf8");
    const module = parseModule(text);
    runPipeline(module, "default", { verifyEach: true });
    const result = printModule(module);
    expect(run("llvm-as", ["-disable-output"], result)).toMatchObject({ status: 0, stderr: "" });
    if (text.includes("@main")) expect([answerOf(text), answerOf(result)]).toEqual([42, 42]);
    if (text.includes("; CHECK")) expect(run("FileCheck", [path], result)).toMatchObject({ status: 0, stderr: "" });
  });
}, ["lli", "opt", "FileCheck"]);
