// Two copies of `fadd` may give different NaNs, and two of `fneg nsz` different zeros. All users must see one copy.

import { formatDiagnostic, parseModule, printModule, verifyModule } from "sandbox-ir";
import { runPipeline } from "sandbox-ir/passes";
import { describe, expect, test } from "vitest";
import { extraCopies } from "./copies.js";

const OPERATIONS = [
  (x) => `fadd float ${x}, 1.0`,
  (x) => `fdiv fast float ${x}, 3.0`,
  (x) => `call float @llvm.sqrt(float ${x})`,
  (x) => `call float @llvm.fmuladd(float ${x}, float 3.0, float 1.0)`,
  (x) => `freeze float ${x}`,
  (x) => `fneg nsz float ${x}`,
  (x) => `select nsz i1 %c, float ${x}, float 0.0`,
];

const lane = (i, operation) =>
  `%p${i} = getelementptr float, ptr %a, i64 ${i}\n%a${i} = load float, ptr %p${i}\n%v${i} = ${operation(`%a${i}`)}`;
const lanes = (indices, operation) => indices.map((i) => lane(i, operation)).join("\n");
const stores = (indices, from = 0) =>
  indices
    .map(
      (v, i) => `%o${from + i} = getelementptr float, ptr %out, i64 ${from + i}\nstore float %v${v}, ptr %o${from + i}`,
    )
    .join("\n");

const SHAPES = {
  "a scalar user before the vector": (op) =>
    `${lanes([0], op)}\nstore volatile float %v0, ptr %early\n${lanes([1, 2, 3], op)}\n${stores([0, 1, 2, 3])}`,
  "a scalar user after the vector": (op) =>
    `${lanes([0, 1, 2, 3], op)}\n${stores([0, 1, 2, 3])}\n${[1, 2, 3].map((i) => `store volatile float %v${i}, ptr %early`).join("\n")}`,
  "two lanes of one vector": (op) => `${lanes([0, 1, 2], op)}\n${stores([0, 1, 2, 0])}`,
  "every lane twice": (op) => `${lanes([0, 1], op)}\n${stores([0, 0, 1, 1])}`,
  "two vectors": (op) => `${lanes([0, 1, 2, 3, 4, 5], op)}\n${stores([0, 1, 2, 3])}\n${stores([2, 3, 4, 5], 8)}`,
};

const PIPELINES = ["vectorize", "vectorize(force)", "vectorize(force,budget=1)", "seed-collection<bottom-up-vec>"];

describe.each(Object.entries(SHAPES))("%s", (_, shape) => {
  test.each(OPERATIONS.map((operation) => [operation("x"), operation]))("%s", (_, operation) => {
    const text = `target triple = "x86_64-unknown-linux-gnu"
define void @f(ptr noalias %out, ptr noalias %a, ptr %early, i1 %c) "target-features"="+avx2" {
${shape(operation)}
ret void
}`;
    for (const pipeline of PIPELINES) {
      const module = parseModule(text);
      runPipeline(module, pipeline);
      const printed = printModule(module);
      expect(verifyModule(module).map(formatDiagnostic)).toEqual([]);
      expect(extraCopies(parseModule(text).getFunction("f"), module.getFunction("f")), printed).toEqual([]);
      if (pipeline === "vectorize(force)") expect(printed).toMatch(/store <\d x float>/);
    }
  });
});
