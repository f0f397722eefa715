import { parseModule } from "sandbox-ir";
import { PassRegistry, PipelineError, parsePipeline, printPipeline, runPipeline } from "sandbox-ir/passes";
import { describe, expect, test } from "vitest";
import * as z from "zod";
import { run } from "./run.js";

describe("pipeline text", () => {
  test("prints back without spaces", () => {
    const text = " tr-save , repeat( times = 2 )< dce, regions-from-bbs<null> >,\ntr-revert";
    expect(printPipeline(parsePipeline(text))).toBe(text.replace(/\s/g, ""));
  });

  test.each([
    ["dce,instcombnie", 4, "did you mean 'instcombine'?"],
    ["dce,,dce", 4, "expected a pass name, but found ','"],
    ["speculate<dce", 13, "expected ',' or '>', but the pipeline ends"],
    ["dce>", 3, "expected ','"],
    ["speculate", 0, "needs function passes"],
    ["dce<dce>", 4, "takes no options"],
    ["dce(x)", 4, "takes no options"],
    ["repeat(time=2)<dce>", 7, "did you mean 'times'?"],
    ["repeat(times=many)<dce>", 7, "expected number"],
    ["repeat(times=0)<dce>", 7, ">=1"],
    ["repeat(times=1,times=2)<dce>", 15, "given twice"],
    ["dce,null", 4, "is a region pass"],
    ["function<inline>", 9, "is a module pass"],
    ["tr-save,function<tr-revert>", 17, "has no 'tr-save'"],
    ["dce,tr-save", 4, "needs a 'tr-accept'"],
    ["function<".repeat(70), 585, "at most 64 deep"],
  ])("%s is refused at %i", (text, offset, message) => {
    const { error, unchanged } = run(text);
    expect(error).toBeInstanceOf(PipelineError);
    expect([error.offset, error.message, unchanged]).toEqual([offset, expect.stringContaining(message), true]);
  });

  test("print<analysis> is one name, which may have options", () => {
    const runOnFunction = (fn, pass) => pass.print(`${fn.ref} ${pass.options.all}`);
    const passes = [{ name: "print<size>", options: z.object({ all: z.boolean() }), runOnFunction }];
    let printed = "";
    run("function<print<size>(all)>", { passes, print: (text) => (printed += text) });
    expect(printed).toBe("@f true\n@g true\n");
    expect(run("print<sise>", { passes }).error.message).toContain("did you mean 'print<size>'?");
  });

  test("options are typed by their schema", () => {
    let seen = null;
    const options = z.object({ maxSize: z.number(), label: z.string(), a: z.boolean(), b: z.boolean().default(true) });
    const passes = [{ name: "p", options, runOnModule: (_, pass) => (seen = pass.options) }];
    run("p(max-size=4;label=12,a,no-b)", { passes });
    expect(seen).toEqual({ maxSize: 4, label: "12", a: true, b: false });
    expect(run("p", { passes }).error.message).toContain("needs the option 'max-size'");
  });

  test.each([
    [null, "expected an object"],
    [{ name: "a b", runOnModule() {} }, "needs a name"],
    [{ name: "p", run() {} }, "exactly one of"],
    [{ name: "default", runOnModule() {} }, "name is taken"],
    [{ name: "dce", runOnModule() {} }, "name is taken"],
    [{ name: "p", options: { a: 1 }, runOnModule() {} }, "zod object"],
  ])("the registry refuses %j", (pass, message) => {
    expect(() => new PassRegistry().add(pass)).toThrow(message);
  });

  test.each(["search", "verify", "loop-vectorize", "licm"])("a user's pass may be named %s", (name) => {
    const visited = [];
    const own = { name, runOnFunction: (fn) => visited.push(fn.name) };
    const registry = new PassRegistry().add(own);
    const module = parseModule("define void @f() {\n  ret void\n}");
    runPipeline(module, "default", { registry });
    expect(visited).toEqual([]);
    runPipeline(module, `default,${name}`, { registry });
    expect(visited).toEqual(["f"]);
    expect(() => registry.add({ ...own })).toThrow("name is taken");
  });

  test("the registry lists options with their defaults", () => {
    expect(new PassRegistry().describe()).toContain("repeat(times=8)<function passes>");
  });
});
