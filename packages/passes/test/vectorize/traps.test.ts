// Each file under traps/ tempts a vectorizer into one kind of wrong code, which its @main would show.

import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { parseModule, printModule } from "sandbox-ir";
import { runPipeline } from "sandbox-ir/passes";
import { expect, test } from "vitest";
import { describeWithLLVM, llvmTool } from "../../../../test/support/llvm.js";

const FOLDER = fileURLToPath(new URL("traps/", import.meta.url));
const PIPELINES = ["vectorize", "vectorize(force)", "seed-collection<tr-save,bottom-up-vec,pack-reuse,tr-accept>"];

/** In these, the only right result is no vector code. Every other trap must really be vectorized. */
const LEFT_ALONE = ["atomic-accesses.ll", "padded-i24.ll", "strict-float-reduction.ll"];

function run(tool, args, input) {
  const { status, stdout, stderr } = spawnSync(llvmTool(tool), args, { input, encoding: "utf8" });
  return { status, output: tool === "lli" ? stdout : stderr };
}

describeWithLLVM("vectorizer traps", () => {
  test.each(readdirSync(FOLDER))("%s", (name) => {
    const text = readFileSync(FOLDER + name, "utf8");
    const expected = run("lli", [], text);
    expect(expected).toEqual({ status: 0, output: expect.stringMatching(/\S/) });
    const results = PIPELINES.map((pipeline) => {
      const module = parseModule(text);
      runPipeline(module, pipeline, { verifyEach: true });
      return printModule(module);
    });
    const vectorized = results.some((result) => result !== printModule(parseModule(text)));
    expect(vectorized).toBe(!LEFT_ALONE.includes(name));
    for (const result of new Set(results)) {
      expect(run("lli", [], result), result).toEqual(expected);
      if (/^; CHECK/m.test(text)) expect(run("FileCheck", [FOLDER + name], result)).toEqual({ status: 0, output: "" });
    }
  });
}, ["lli", "FileCheck"]);
