import { readFileSync } from "node:fs";
import { parseModule } from "sandbox-ir";
import { COST_MODEL_NAMES, CostModel, costModelFor, costModelNamed } from "sandbox-ir/passes";
import { describe, expect, test } from "vitest";

describe("cost models", () => {
  test.each([
    ["", "", "generic"],
    ["x86_64-pc-linux-gnu", "", "x86-64-sse2"],
    ["x86_64-pc-linux-gnu", '"target-features"="+sse2,+avx,+avx2"', "x86-64-avx2"],
    ["x86_64-pc-linux-gnu", '"target-cpu"="znver3"', "x86-64-avx2"],
    ["x86_64-pc-linux-gnu", '"target-cpu"="znver3" "target-features"="-avx2"', "x86-64-sse2"],
    ["arm64-apple-macosx", "", "aarch64-neon"],
  ])("%j with %j is %s", (triple, attributes, name) => {
    const module = parseModule(`target triple = "${triple}"\ndefine void @f() ${attributes} { ret void }`);
    expect(costModelFor(module.functions[0]).name).toBe(name);
  });

  const cost = (model, type, code) =>
    model.instructionCost(
      parseModule(`define void @f(${type} %a, ${type} %b) {\n${code}\nret void\n}`).functions[0].instructions[0],
    );
  const shuffle = (mask) =>
    `shufflevector <8 x i32> %a, <8 x i32> %b, <${mask.length} x i32> <${mask.map((i) => `i32 ${i}`)}>`;

  test.each([
    ["<8 x i32>", "add <8 x i32> %a, %b", 2, 1],
    ["i128", "add i128 %a, %b", 2, 2],
    ["ptr", "load <3 x float>, ptr %a", 3, 3],
    ["<8 x i32>", shuffle([0, 1, 2, 3]), 0, 0],
    ["<8 x i32>", shuffle([4, 5, 6, 7]), 0, 1],
    ["<8 x i32>", shuffle([1, 0, 3, 2, 5, 4, 7, 6]), 2, 1],
    ["<8 x i32>", shuffle([7, 6, 5, 4, 3, 2, 1, 0]), 2, 2],
    ["<8 x i32>", shuffle([0, 9, 2, 11, 4, 13, 6, 15]), 4, 1],
  ])("%s: %s costs %i with SSE2 and %i with AVX2", (type, code, ...costs) => {
    expect(["x86-64-sse2", "x86-64-avx2"].map((name) => cost(costModelNamed(name), type, code))).toEqual(costs);
  });

  test("the model in docs/costs.md is valid, and unlisted vector operations go lane by lane", () => {
    const page = readFileSync(new URL("../../../docs/costs.md", import.meta.url), "utf8");
    const model = CostModel.from(JSON.parse(page.match(/```json\n(.*?)```/s)[1]));
    expect(cost(model, "<8 x i16>", "mul <8 x i16> %a, %b")).toBe(4);
    expect(cost(model, "<2 x i32>", "udiv <2 x i32> %a, %b")).toBe(66);
    expect(cost(model, "i32", "udiv i32 %a, 8")).toBe(1);
  });

  test("built-in models pass validation, and bad data is named", () => {
    for (const name of COST_MODEL_NAMES) expect(CostModel.from(costModelNamed(name).data).name).toBe(name);
    const { data } = costModelNamed("generic");
    expect(() => CostModel.from({ ...data, version: 2 })).toThrow("version: this release reads version 1");
    expect(() => CostModel.from({ ...data, vectorBits: 100 })).toThrow("vectorBits: expected a power of two");
    expect(() => CostModel.from({ ...data, scalar: { ...data.scalar, add: -1 } })).toThrow("scalar: add:");
    expect(() => costModelNamed("avx2")).toThrow("did you mean 'x86-64-avx2'?");
  });
});
