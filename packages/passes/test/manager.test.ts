import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseModule, verifyModule } from "sandbox-ir";
import {
  cfgToDot,
  defUseToDot,
  formatRemark,
  PassError,
  PassRegistry,
  PipelineError,
  parsePipeline,
  printPipeline,
  runPipeline,
} from "sandbox-ir/passes";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import * as z from "zod";

const TWO = `
define i32 @f(i32 %x) {
  %dead = mul i32 %x, %x
  ret i32 %x
}
define i32 @g(i32 %x) {
  ret i32 %x
}`;

const grow = {
  name: "grow",
  runOnFunction(fn, pass) {
    const first = fn.entryBlock.front;
    if (first.isTerminator) return;
    first.clone().insertBefore(first);
    pass.count("added");
  },
};

function run(pipeline, { text = TWO, passes = [], hooks = {}, ...options } = {}) {
  const module = parseModule(text);
  const original = `${module}`;
  const registry = passes.reduce((all, pass) => all.add(pass), new PassRegistry().add(grow));
  const remarks = [];
  const instrumentation = [{ remark: (remark) => remarks.push(formatRemark(remark)), ...hooks }];
  let [report, error] = [null, null];
  try {
    report = runPipeline(module, pipeline, { registry, instrumentation, ...options });
  } catch (thrown) {
    error = thrown;
  }
  expect(module.context.tracker.isTracking).toBe(false);
  const sizes = module.functions.map((fn) => fn.instructions.length);
  return { module, report, error, remarks, sizes, unchanged: `${module}` === original };
}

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
    ["dce<dce>", 0, "takes no passes"],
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
    [{ name: "p", options: { a: 1 }, runOnModule() {} }, "zod object"],
  ])("the registry refuses %j", (pass, message) => {
    expect(() => new PassRegistry().add(pass)).toThrow(message);
  });

  test("the registry lists options with their defaults", () => {
    expect(new PassRegistry().describe()).toContain("repeat(times=8)<function passes>");
  });
});

describe("transactions", () => {
  test.each([
    ["tr-save,grow,tr-accept", [3, 1]],
    ["tr-save,grow,tr-revert", [2, 1]],
    ["tr-save,tr-save,dce,tr-accept,tr-revert", [2, 1]],
    ["tr-save,grow,tr-accept-or-revert", [2, 1]],
    ["tr-save,grow,dce,tr-accept-or-revert", [1, 1]],
    ["speculate<grow>", [2, 1]],
    ["speculate(threshold=-5)<grow>", [3, 1]],
    ["speculate(threshold=5)<dce>", [2, 1]],
    ["speculate<default>", [1, 1]],
    ["speculate<inline,grow>", [2, 1]],
    ["repeat(times=3)<grow>", [5, 1]],
  ])("%s", (pipeline, sizes) => {
    expect(run(pipeline)).toMatchObject({ error: null, sizes });
  });

  test("remarks give costs, and reverted counts are taken back", () => {
    const { remarks, report } = run("speculate<grow>,grow");
    expect(remarks).toEqual([
      "speculate: @f: #1 reverted: grow (cost 2.5 -> 3.75)",
      "speculate: @g: #2 reverted: grow (nothing changed)",
    ]);
    expect(report).toMatchObject({ changed: true, transactions: 2, statistics: [{ name: "added", value: 1 }] });
  });

  test("the bisect limit counts transactions, and not passes", () => {
    const size = (bisectLimit) => run("grow,tr-save,grow,tr-accept,tr-save,grow,tr-accept", { bisectLimit }).sizes[0];
    expect([0, 1, 2].map(size)).toEqual([3, 4, 5]);
  });
});

describe("counts", () => {
  const erase = (fn, pass, amount = 1) => {
    pass.count("erased", amount);
    fn.entryBlock.front.eraseFromParent();
  };
  const counted = (runOnFunction, hooks = {}) => {
    const text = TWO.slice(0, TWO.indexOf("define i32 @g"));
    const { report, error } = run("p", { text, passes: [{ name: "p", runOnFunction }], hooks });
    expect(error).toBeNull();
    return [report.statistics.map(({ value }) => value), report.changed];
  };

  test("only the winner of ctx.bestOf counts", () => {
    const search = (fn, pass) =>
      fn.context.bestOf(
        [1, 10, 100].map((amount) => () => erase(fn, pass, amount)),
        () => fn.instructions.length,
      );
    expect(counted(search)).toEqual([[1], true]);
  });

  test("a revert on the context takes them back", () => {
    const undone = (fn, pass) => {
      fn.context.save();
      erase(fn, pass);
      fn.context.revert();
    };
    expect(counted(undone)).toEqual([[], false]);
  });

  test("a stash brings its own back, and leaves later ones", () => {
    const redone = (fn, pass) => {
      fn.context.save();
      erase(fn, pass);
      const stash = fn.context.stash();
      pass.count("erased", 10);
      fn.context.apply(stash);
    };
    expect(counted(redone)).toEqual([[11], true]);
  });

  test("a reviewer's look back leaves them", () => {
    expect(counted(erase, { review: ({ inspectBefore }) => inspectBefore(() => null) })).toEqual([[1], true]);
  });

  test("counting is no change", () => {
    const review = vi.fn();
    expect(counted((_, pass) => pass.count("seen"), { review })).toEqual([[1], false]);
    expect(review).not.toHaveBeenCalled();
  });
});

describe("the guard", () => {
  test.each([
    ["a throw", (fn) => fn.missing.call(), "Cannot read"],
    ["an open checkpoint", (fn) => fn.context.save(), "left 1 checkpoint(s) open"],
    ["a closed checkpoint", (fn) => fn.context.accept(), "cannot accept"],
    ["a promise", async () => {}, "async"],
    ["invalid IR", (fn) => fn.entryBlock.terminator.eraseFromParent(), "invalid IR"],
  ])("rolls back and names a pass: %s", (_, fault, message) => {
    const runOnFunction = (fn) => {
      fn.entryBlock.front.eraseFromParent();
      return fault(fn);
    };
    const { error, unchanged } = run("tr-save,grow,speculate<bad>,tr-accept", {
      passes: [{ name: "bad", runOnFunction }],
      verifyEach: true,
    });
    expect(error).toBeInstanceOf(PassError);
    expect(error.message).toContain("the pass 'bad' failed on @f and was rolled back");
    expect([error.message, unchanged]).toEqual([expect.stringContaining(message), true]);
  });

  test("an async pass or attempt never starts, so it cannot edit after the rollback", async () => {
    const late = async (fn) => {
      await null;
      fn.entryBlock.front.eraseFromParent();
    };
    for (const runOnFunction of [late, (fn, pass) => pass.attempt("late", late.bind(null, fn))]) {
      const { module, error } = run("bad", { passes: [{ name: "bad", runOnFunction }] });
      await new Promise((resolve) => setTimeout(resolve));
      expect([error.message, module.functions[0].instructions.length]).toEqual([expect.stringContaining("async"), 2]);
    }
  });

  test("a hook's error is not blamed on a pass", () => {
    const failure = new Error("hook");
    const beforePass = ({ depth }) => {
      if (depth > 0) throw failure;
    };
    expect(run("speculate<dce>", { hooks: { beforePass } }).error).toBe(failure);
  });
});

test("optnone functions are skipped with a note", () => {
  const text = TWO.replace("@f(i32 %x)", "@f(i32 %x) noinline optnone");
  const { unchanged, report } = run("default", { text });
  expect([unchanged, report.notes]).toEqual([true, [expect.stringMatching(/1 function.*@f.*-disable-O0-optnone/)]]);
  expect(run("strip-optnone,dce", { text })).toMatchObject({ sizes: [1, 1], report: { notes: [] } });
});

describe("instrumentation", () => {
  test("sees each run, whether it changed anything, and progress", () => {
    const [events, fractions] = [[], []];
    const afterPass = (r) => events.push(`${r.depth} ${r.pass} ${r.function.name} ${r.changed}`);
    const { report } = run("speculate<grow>,dce", { hooks: { afterPass, progress: (f) => fractions.push(f) } });
    expect(events.join()).toBe(
      "1 grow f true,0 speculate f false,1 grow g false,0 speculate g false,0 dce f true,0 dce g false",
    );
    expect(fractions).toEqual([0, 0.25, 0.5, 0.75]);
    expect(report.timings.map(({ pass, runs }) => pass + runs).sort()).toEqual(["dce2", "grow2", "speculate2"]);
  });

  test("a reviewer sees each outermost change once, before and after, and can veto it", () => {
    const seen = [];
    const review = ({ pass, functions, inspectBefore }) => {
      const sizes = () => functions.map((fn) => fn.instructions.length);
      seen.push(`${pass} ${inspectBefore(sizes)} ${sizes()}`);
      return pass === "dce" ? "wrong" : null;
    };
    const { sizes, remarks } = run("function<grow,dce>,tr-save,grow,grow,tr-accept,speculate<dce>", {
      hooks: { review },
    });
    expect(seen).toEqual(["grow 2 3", "dce 3 1", "tr-accept 3 5", "speculate 5 1"]);
    expect([sizes, remarks[0]]).toEqual([[1, 1], "dce: @f: reverted: the whole pass (wrong)"]);
  });
});

test("graphs keep the IR's text inside labels", () => {
  const fn = parseModule(
    `define i1 @"a\\22]; x"(i1 %"&lt;") {\nbr i1 %"&lt;", label %b, label %b\nb: ret i1 %"&lt;"\n}`,
  ).functions[0];
  const [cfg, defUse] = [cfgToDot(fn), defUseToDot(fn)];
  expect(cfg).toContain('b0 -> b1 [label="false"]');
  expect(defUse).toContain('v0 -> v2 [label="0"]');
  for (const dot of [cfg, defUse]) {
    expect(dot).toContain(String.raw`@\"a\\22]; x\"`);
    expect(dot).toContain("&amp;lt;");
    expect(dot.replace(/"(\\.|[^"\\])*"/g, "")).not.toMatch(/["@%]/);
  }
});

test("the code in docs/writing-a-pass.md does what the page says", async () => {
  const page = readFileSync(new URL("../../../docs/writing-a-pass.md", import.meta.url), "utf8");
  const snippets = [...page.matchAll(/```ts\n(.*?)```/gs)].map(([, code]) => code);
  // Inside the project, so that its imports resolve.
  const folder = mkdtempSync(join(import.meta.dirname, "guide-"));
  const log = vi.spyOn(console, "log").mockImplementation(() => {});
  onTestFinished(() => {
    log.mockRestore();
    rmSync(folder, { recursive: true });
  });
  const passes = [];
  for (const [i, code] of snippets.entries()) {
    writeFileSync(join(folder, `${i}.ts`), code);
    passes.push((await import(join(folder, `${i}.ts`))).default);
  }
  expect(snippets[2]).toContain(`// ${log.mock.calls[0][0]}\n`);

  const text = `define i32 @f(i32 %x, i8 %y, i1 %c) {
    %wide = zext i8 %y to i32
    %a = sdiv i32 %wide, 2
    %b = sdiv i32 %x, 2
    %by = select i1 %c, i32 4, i32 8
    %d = udiv i32 %a, %by
    %r = add i32 %b, %d
    ret i32 %r
  }`;
  const { module, error } = run("halve,divide-arms(min-gain=2)", { text, passes: passes.slice(0, 2) });
  expect([error, verifyModule(module)]).toEqual([null, []]);
  expect(module.functions[0].instructions.map((inst) => inst.opcode).join(" ")).toBe(
    "zext lshr sdiv udiv udiv select add ret",
  );
  expect(run("divide-arms(min-gain=50)", { text, passes: [passes[1]] }).unchanged).toBe(true);
});
