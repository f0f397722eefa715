// Each file under traps/ tempts a loop vectorizer into one kind of wrong code, which its @main would show.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parseModule, printModule } from "sandbox-ir";
import { runLli } from "sandbox-ir/llvm";
import { runPipeline } from "sandbox-ir/passes";
import { expect, test } from "vitest";
import { describeWithLLVM } from "../../../../test/support/llvm.js";

const FOLDER = join(import.meta.dirname, "traps");
const PIPELINES = [
  "default",
  ...["", ",lanes=2", ",lanes=4,interleave=2", ",lanes=16"].map((rest) => `loop-vectorize(force${rest})`),
];

/** In these, the only right result is no vector code. Every other trap must really be vectorized. */
const LEFT_ALONE = ["early-exit-at-page-end.ll", "same-bucket-in-two-lanes.ll"];

describeWithLLVM("loop vectorizer traps", () => {
  test.each(readdirSync(FOLDER))("%s", (name) => {
    const text = readFileSync(join(FOLDER, name), "utf8");
    const expected = runLli(text);
    expect(expected).toMatchObject({ status: 0, stdout: expect.stringMatching(/\S/) });
    const results = PIPELINES.map((pipeline) => {
      const module = parseModule(text);
      runPipeline(module, pipeline, { verifyEach: true });
      return printModule(module);
    });
    expect(results.some((result) => result.includes("llvm.loop.isvectorized"))).toBe(!LEFT_ALONE.includes(name));
    for (const result of new Set(results)) expect(runLli(result), result).toEqual(expected);
  });
}, ["lli"]);
