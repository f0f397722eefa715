import { readFileSync } from "node:fs";
import { parseModule } from "sandbox-ir";
import { COST_MODEL_NAMES, CostModel, costModelFor, costModelNamed, Region, runPipeline } from "sandbox-ir/passes";
import { describe, expect, test } from "vitest";

const MARKED = `
define i8 @f(i8 %a) {
  %x = add i8 %a, 1, !sandboxvec !0, !sandboxaux !{i32 1}
  %y = add i8 %x, 1, !sandboxvec !0, !sandboxaux !{i32 0}
  %z = sdiv i8 %a, %a
  br label %b
b:
  ret i8 %y, !sandboxvec !1
}
!0 = distinct !{!"sandboxregion"}
!1 = distinct !{!"sandboxregion"}`;

const names = (instructions) => [...instructions].map((inst) => inst.name).join("");

describe("regions", () => {
  test("members, the auxiliary list and costs follow edits, reverts and redos", () => {
    const fn = parseModule(MARKED).getFunction("f");
    const [x, z] = [fn.getValue("x"), fn.getValue("z")];
    const region = new Region(fn, [x]);
    const state = () => [names(region), names(region.aux), region.costBefore, region.costAfter];
    fn.context.save();
    const copy = x.clone();
    copy.insertBefore(x);
    copy.setName("c");
    z.eraseFromParent();
    region.setAux([fn.getValue("y"), copy]);
    expect(state()).toEqual(["xcy", "yc", 18, 3]);
    const edits = fn.context.stash();
    expect(state()).toEqual(["x", "", 1, 1]);
    fn.context.apply(edits);
    expect(state()).toEqual(["xcy", "yc", 18, 3]);
    region.close();
    x.clone().insertBefore(x);
    expect(region.instructions).toHaveLength(3);
  });

  test("are read from metadata", () => {
    const regions = Array.from(Region.fromMetadata(parseModule(MARKED).getFunction("f")), (r) => [
      names(r),
      names(r.aux),
    ]);
    expect(regions).toEqual([
      ["xy", "yx"],
      ["", ""],
    ]);
    const twice = parseModule(MARKED.replace("i32 1", "i32 0"));
    expect(() => runPipeline(twice, "regions-from-metadata<null>")).toThrow("used twice");
  });

  test.each([
    ["regions-from-metadata<print-instruction-count>", /^InstructionCount: 2\nInstructionCount: 1\n$/],
    ["regions-from-metadata<print-region>", /%x = .*\n%y = .*\nAux:\n%y = .*\n%x = /],
    ["regions-from-bbs<null>,regions-from-metadata<print-instruction-count>", /: 4\n.*: 1\n$/],
    ["regions-from-bbs<tr-save,dce,tr-accept-or-revert,print-instruction-count>", /: 3\n/],
    ["regions-from-bbs<tr-save,dce,tr-accept-or-revert(threshold=99),print-instruction-count>", /: 4\n/],
  ])("%s", (pipeline, output) => {
    let printed = "";
    runPipeline(parseModule(MARKED), pipeline, { print: (text) => (printed += text) });
    expect(printed).toMatch(output);
  });
});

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
