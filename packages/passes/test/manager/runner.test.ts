import { PassError } from "sandbox-ir/passes";
import { describe, expect, test, vi } from "vitest";
import { run, TWO } from "./run.js";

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
    expect(report).toMatchObject({ changed: true, transactions: 3, statistics: [{ name: "added", value: 1 }] });
  });

  test("the bisect limit counts transactions, and passes that edit outside any", () => {
    const size = (bisectLimit) => run("grow,tr-save,grow,tr-accept,tr-save,grow,tr-accept", { bisectLimit }).sizes[0];
    expect([0, 1, 2, 3].map(size)).toEqual([2, 3, 4, 5]);
  });

  test.each(["default", "dce", "regions-from-bbs<null>", "repeat<grow>", "insists", "mixes", "search<dce>"])(
    "at a bisect limit of 0, %s changes nothing",
    (pipeline) => {
      const mix = (fn, pass) => {
        fn.setName(`${fn.name}2`);
        pass.attempt("nothing", () => {});
      };
      const passes = [
        { name: "insists", required: true, runOnFunction: (fn) => fn.setName(`${fn.name}2`) },
        { name: "mixes", runOnFunction: mix },
      ];
      const unchanged = (bisectLimit) => run(pipeline, { passes, bisectLimit }).unchanged;
      expect([0, run(pipeline, { passes }).report.transactions].map(unchanged)).toEqual([true, false]);
    },
  );

  test("past the bisect limit passes are listed, and printers still print", () => {
    let printed = "";
    const { remarks } = run("dce,grow,print<loops>", { bisectLimit: 1, print: (text) => (printed += text) });
    expect(remarks).toEqual([
      "dce: @f: #1 kept: the whole pass",
      "dce: @g: #2 skipped: the whole pass (past the bisect limit)",
      "grow: @f: #3 skipped: the whole pass (past the bisect limit)",
      "grow: @g: #4 skipped: the whole pass (past the bisect limit)",
    ]);
    expect(printed).toBe("Loop info for function 'f':\nLoop info for function 'g':\n");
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
