import { spawnSync } from "node:child_process";
import { formatDiagnostic, parseModule, printModule, verifyModule } from "sandbox-ir";
import { testRefinement } from "sandbox-ir/check";
import { runPipeline } from "sandbox-ir/passes";
import { expect, test } from "vitest";
import { describeWithLLVM, llvmTool } from "../../../../test/support/llvm.js";
import { extraCopies } from "./copies.js";
import { CORNERS, CRAMPED } from "./corners.js";

const PIPELINES = [
  "vectorize",
  "vectorize(force)",
  "vectorize(force,budget=1)",
  "seed-collection<bottom-up-vec,pack-reuse>",
];

/** Every other corner must really be vectorized. */
const LEFT_ALONE = ["a store does not pass the copy of a byval argument"];

function results(text) {
  return PIPELINES.map((pipeline) => {
    const module = parseModule(text);
    runPipeline(module, pipeline);
    expect(verifyModule(module).map(formatDiagnostic), pipeline).toEqual([]);
    return module;
  });
}

test.each(Object.entries(CORNERS))("%s", (name, text) => {
  const before = parseModule(text).getFunction("f");
  const modules = results(text);
  expect(modules.some((module) => `${module.getFunction("f")}` !== `${before}`)).toBe(!LEFT_ALONE.includes(name));
  for (const module of modules)
    expect(testRefinement(before, module.getFunction("f"), { inputs: 60 }).verdict, printModule(module)).toBe("tested");
});

test("a freeze is never computed twice", () => {
  const text = CORNERS["all users of a freeze see one value"];
  for (const module of results(text))
    expect(extraCopies(parseModule(text).getFunction("f"), module.getFunction("f")), printModule(module)).toEqual([]);
});

test("a strictfp function gets no call that lacks the attribute", () => {
  const text = CORNERS["a partial sum that a vector takes is still counted once"];
  const reduces = (module) => printModule(module).includes("@llvm.vector.reduce");
  expect(results(text).some(reduces)).toBe(true);
  expect(results(text.replace("ptr %b)", "ptr %b) strictfp")).some(reduces)).toBe(false);
});

describeWithLLVM("where new code has few places", () => {
  test.each(Object.entries(CRAMPED))("%s", (_, text) => {
    const printed = new Set(results(text).map((module) => printModule(module)));
    expect([...printed].join()).toContain("<2 x i32>");
    for (const input of printed)
      expect(spawnSync(llvmTool("llvm-as"), ["--disable-output"], { input, encoding: "utf8" }).stderr, input).toBe("");
  });
}, ["llvm-as"]);
