// Runs the RUN: lines of every .ll file here. They have one form, so they need neither lit nor a shell.

import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parseModule, printModule } from "sandbox-ir";
import { formatRemark, runPipeline } from "sandbox-ir/passes";
import { expect, test } from "vitest";
import { describeWithLLVM, llvmTool } from "../../../../test/support/llvm.js";

const RUN =
  /^sandbox-ir opt %s -passes='?([^' ]+)'? (-S|-pass-remarks -disable-output 2>&1) \| FileCheck %s(?: (--check-prefix=\S+))?$/;
const names = readdirSync(import.meta.dirname, { recursive: true, encoding: "utf8" }).filter(
  (name) => name.endsWith(".ll") && !name.startsWith("traps"),
);

describeWithLLVM("pass tests", () => {
  test.each(names.sort())("%s", (name) => {
    const path = join(import.meta.dirname, name);
    const text = readFileSync(path, "utf8");
    const runs = Array.from(text.matchAll(/^; RUN: (.*)$/gm), ([, line]) => line);
    expect(runs).not.toEqual([]);

    for (const line of runs) {
      expect(line).toMatch(RUN);
      const [, pipeline, output, prefix = "--check-prefix=CHECK"] = RUN.exec(line);
      const module = parseModule(text);
      const before = printModule(module);
      const remarks = [];
      module.context.save();
      runPipeline(module, pipeline, {
        verifyEach: true,
        instrumentation: [{ remark: (each) => remarks.push(formatRemark(each)) }],
      });
      const after = printModule(module);
      module.context.revert();

      const input = output === "-S" ? after : remarks.join("\n");
      const { status, stderr } = spawnSync(llvmTool("FileCheck"), [path, prefix, "--dump-input=never"], {
        input,
        encoding: "utf8",
      });
      expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
      expect(printModule(module)).toBe(before);
      if (output !== "-S") continue;
      // Of broken debug info, llvm-as only warns.
      expect(spawnSync(llvmTool("llvm-as"), ["-disable-output"], { input, encoding: "utf8" })).toMatchObject({
        status: 0,
        stderr: "",
      });
    }
  });
});
