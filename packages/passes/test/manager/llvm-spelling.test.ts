import { parseModule } from "sandbox-ir";
import { PassRegistry, parsePipeline, runPipeline, smallerPipelines } from "sandbox-ir/passes";
import { describe, expect, test } from "vitest";
import * as z from "zod";
import { run } from "./run.js";

const read = (text, registry?) => `${parsePipeline(text, registry)}`;

describe("LLVM's spelling", () => {
  test.each([
    ["function(sroa,instcombine)", "function<sroa,instcombine>"],
    ["module(cgscc(inline,function<eager-inv>(dce)),verify)", "inline,function<dce>,verify"],
    ["function(loop-mssa(licm<allowspeculation>),loop(indvars))", "function<function<licm>,function<indvars>>"],
    ["sroa<modify-cfg>,early-cse<memssa>,instcombine<no-verify-fixpoint>,sroa<>", "sroa,early-cse,instcombine,sroa"],
    ["cgscc(devirt<4>(inline,function<eager-inv;no-rerun>(dce)))", "inline,function<dce>"],
    ["loop-vectorize<no-interleave-forced-only;no-vectorize-forced-only;>", "loop-vectorize"],
    ["slp-vectorizer,loop-unroll-full,verify<loops>", "vectorize,loop-unroll,verify"],
    ["always-inline,inline<only-mandatory>,default<O0>", "inline(max-callee=0),".repeat(3).slice(0, -1)],
    ["sandbox-vectorizer", "seed-collection<tr-save,bottom-up-vec,tr-accept-or-revert>"],
    ["require<domtree>,dce,invalidate<all>,no-op-module", "dce"],
    ["loop-unroll<O2;factor=4;no-full>", "loop-unroll(factor=4,no-full)"],
    ["speculate<threshold=2>(dce),repeat(dce)", "speculate(threshold=2)<dce>,repeat<dce>"],
    ["search<beam=1>(dce,module(sroa,inline))", "search(beam=1)<dce,module<sroa,inline>>"],
  ])("%s is %s", (text, ours) => {
    expect([read(text), read(ours), parsePipeline(text).notes]).toEqual([ours, ours, []]);
  });

  test("default<O1> to default<O3> are default, and say so once", () => {
    expect(read("default<O2>")).toBe(read("default"));
    expect(run("default<O1>,default<O3>").report.notes).toEqual([expect.stringContaining("our own 'default'")]);
  });

  test("a parameter that only allows more is noted", () => {
    expect(parsePipeline("loop-unroll<runtime>").notes).toEqual([expect.stringContaining("has no 'runtime'")]);
  });

  test.each([
    ["dce,gvn<no-pre>", 4, "llvm(gvn<no-pre>) runs it"],
    ["function(adce)", 9, "llvm(adce) runs it"],
    ["slp-vectoriser", 0, "did you mean 'slp-vectorizer'?"],
    ["default<Oz>", 0, "llvm(default<Oz>)"],
    ["licm<no-allowspeculation>", 5, "llvm(licm<no-allowspeculation>)"],
    ["sroa<preserve>", 5, "takes no options"],
    ["function(cgscc(inline))", 9, "'cgscc' runs on a module"],
    ["function(dce>", 12, "expected ',' or ')'"],
    ["llvm(gvn)", 0, "add llvmPass"],
    ["speculate(threshold=1)", 0, "needs function passes"],
  ])("%s is refused at %i", (text, offset, message) => {
    expect(run(text).error).toMatchObject({ offset, message: expect.stringContaining(message) });
  });

  test("a plug-in keeps a name that is also one of LLVM's", () => {
    const passes = [{ name: "loop", runOnFunction: (_, pass) => pass.count("runs") }];
    expect(run("loop", { passes }).report.statistics).toEqual([{ pass: "loop", name: "runs", value: 2 }]);
  });

  test("verify stops at invalid IR, and the error tells how a pass failed", () => {
    const breaks = { name: "breaks", runOnFunction: (fn) => fn.entryBlock.terminator.eraseFromParent() };
    const throws = { name: "throws", runOnFunction: (fn) => fn.nothing() };
    const failure = (pipeline, verifyEach = false) => {
      const { error } = run(pipeline, { passes: [breaks, throws], verifyEach });
      return [error.pass, error.kind, error.function.name];
    };
    expect(run("verify").error).toBeNull();
    expect(failure("breaks,verify")).toEqual(["verify", "invalid-ir", "f"]);
    expect(failure("function(breaks)", true)).toEqual(["breaks", "invalid-ir", "f"]);
    expect(failure("speculate<throws>")).toEqual(["throws", "threw", "f"]);
  });
});

describe("pipelines as values", () => {
  test("a pass with a string for its options gets the text in its brackets", () => {
    const seen = [];
    const passes = [{ name: "raw", options: z.string().max(60), runOnModule: (_, pass) => seen.push(pass.options) }];
    const inner = "function(sroa,instcombine<no-verify-fixpoint;a=1>),b";
    run(`speculate<raw( ${inner} )>,raw(default<Oz>)`, { passes });
    expect(seen).toEqual([inner, "default<Oz>"]);
    const problem = (text) => run(text, { passes }).error.problem;
    expect(["raw", "raw(a<b)", "raw(a", `raw(${"a".repeat(61)})`].map(problem)).toEqual([
      "'raw' needs text in parentheses, as in raw(…)",
      "expected '>', but found ')'",
      "expected ')', but the pipeline ends",
      expect.stringContaining("the text of 'raw'"),
    ]);
  });

  test("presets reach into default, and yield to what a pipeline gives", () => {
    const registry = new PassRegistry().preset("loop-vectorize", { lanes: 4, force: true });
    expect(read("default", registry)).toContain("loop-vectorize(lanes=4,force)");
    expect(read("loop-vectorize(no-force,lanes=2)", registry)).toBe("loop-vectorize(no-force,lanes=2)");
    expect(() => registry.preset("loop-vectorize", { lanes: 3 })).toThrow("power of two");
  });

  test("smaller pipelines drop a step or unwrap one", () => {
    const smaller = (text) => smallerPipelines(parsePipeline(text)).map(String);
    expect(smaller("sroa,tr-save,dce,tr-revert")).toEqual([
      "sroa",
      "sroa,dce",
      "tr-save,dce,tr-revert",
      "sroa,tr-save,tr-revert",
    ]);
    expect(smaller("regions-from-bbs<null>")).toEqual(["", "regions-from-bbs<>"]);
    expect(smaller("")).toEqual([]);
  });

  test("a pipeline runs on one function, unless it has a module pass", () => {
    const module = parseModule(
      "define void @f() {\n  alloca i8\n  ret void\n}\ndefine void @g() {\n  alloca i8\n  ret void\n}",
    );
    runPipeline(module.functions[1], parsePipeline("speculate(threshold=-1)<dce>"));
    expect(module.functions.map((fn) => fn.instructions.length)).toEqual([2, 1]);
    expect(() => runPipeline(module.functions[0], parsePipeline("dce,inline"))).toThrow("is a module pass");
  });
});
