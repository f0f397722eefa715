import { readFileSync } from "node:fs";
import { operationFacts, parseModule } from "sandbox-ir";
import { COST_MODEL_NAMES, CostModel, costModelFor, costModelNamed } from "sandbox-ir/passes";
import { describe, expect, test } from "vitest";
import { listIntrinsics } from "../../ir/src/intrinsics/lookup.js";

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

  test("a file of version 1 opens whole, keeps its costs and prices loops", () => {
    const file = JSON.parse(readFileSync(new URL("fixtures/cost-model-v1.json", import.meta.url), "utf8"));
    const model = CostModel.from(file);
    expect(file.version).toBe(1);
    expect(model.data).toEqual({ ...file, version: 2, machine: costModelNamed("generic").data.machine });
    expect(cost(model, "<16 x i32>", "mul <16 x i32> %a, splat (i32 3)")).toBe(4);
    expect(cost(model, "<8 x float>", "fdiv <8 x float> %a, %b")).toBe(10);
    const loop =
      "define void @f(i1 %c, float %x) {\nbr label %l\nl: fdiv float %x, %x\nbr i1 %c, label %l, label %e\ne: ret void }";
    const [fn] = parseModule(loop).functions;
    const slower = CostModel.from({ ...file, scalar: { ...file.scalar, fdiv: 60 } });
    expect(slower.functionCost(fn) / model.functionCost(fn)).toBeGreaterThan(5);
  });

  test.each([
    ["call <8 x i32> @llvm.masked.load(ptr %a, <8 x i1> poison, <8 x i32> poison)", 2],
    ["call void @llvm.masked.store(<8 x i32> poison, ptr %a, <8 x i1> poison)", 4],
    ["call <8 x i32> @llvm.masked.gather(<8 x ptr> poison, <8 x i1> splat (i1 true), <8 x i32> poison)", 40],
    ["call i1 @llvm.vector.reduce.or(<8 x i1> poison)", 2],
  ])("with AVX2, %s costs %i", (code, expected) => {
    expect(cost(costModelNamed("x86-64-avx2"), "ptr", code)).toBe(expected);
  });

  test.each(COST_MODEL_NAMES)("%s prices every lane-wise intrinsic", (name) => {
    const laneWise = listIntrinsics().filter((intrinsic) => operationFacts(intrinsic.name).laneWise);
    const unlisted = laneWise
      .map((intrinsic) => intrinsic.name)
      .filter((key) => !(key in costModelNamed(name).data.scalar));
    expect(laneWise.length).toBeGreaterThan(80);
    expect(unlisted).toEqual([]);
  });

  test("built-in models pass validation, and bad data is named", () => {
    for (const name of COST_MODEL_NAMES) expect(CostModel.from(costModelNamed(name).data).name).toBe(name);
    const { data } = costModelNamed("generic");
    expect(() => CostModel.from({ ...data, version: 3 })).toThrow("version: this release reads versions 1 and 2");
    expect(() => CostModel.from({ ...data, machine: { ...data.machine, window: 0 } })).toThrow("machine: window:");
    expect(() => CostModel.from({ ...data, vectorBits: 100 })).toThrow("vectorBits: expected a power of two");
    expect(() => CostModel.from({ ...data, scalar: { ...data.scalar, add: -1 } })).toThrow("scalar: add:");
    expect(() => costModelNamed("avx2")).toThrow("did you mean 'x86-64-avx2'?");
  });
});
