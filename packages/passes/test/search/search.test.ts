import fc from "fast-check";
import { ConstantInt, checkReverts, parseModule } from "sandbox-ir";
import { formatRemark, PassRegistry, Refusal, search, searchAsync } from "sandbox-ir/passes";
import { recordTrace } from "sandbox-ir/trace";
import { describe, expect, test } from "vitest";
import { run } from "../manager/run.js";

// The state of these searches is the number that @f returns.
function counter(start = 1) {
  const module = parseModule(`define i32 @f() {\n  ret i32 ${start}\n}\ndefine i32 @g() {\n  ret i32 ${start}\n}`);
  checkReverts(module);
  return { module, fn: module.functions[0], tracker: module.context.tracker };
}
const numberOf = (fn) => Number(fn.entryBlock.terminator.getOperand(0).ref);
const setNumber = (fn, n) => fn.entryBlock.terminator.setOperand(0, ConstantInt.get(fn.context.i32, n));
const move = (name, next) => ({ name, run: (fn) => setNumber(fn, next(numberOf(fn))) });
const [INC, DOUBLE, DEC] = [move("inc", (n) => n + 1), move("double", (n) => 2 * n), move("dec", (n) => n - 1)];
const distanceTo = (goal) => (fn) => Math.abs(goal - numberOf(fn));

describe("search", () => {
  test("with a beam wide enough, it finds what trying every sequence finds", () => {
    const steps = { inc: (n) => n + 1, double: (n) => 2 * n, dec: (n) => n - 1 };
    const prices = fc.array(fc.integer({ min: 0, max: 30 }), { minLength: 64, maxLength: 64 });
    const property = fc.property(prices, fc.integer({ min: 1, max: 4 }), (table, depth) => {
      const priceOf = (n) => table[n & 63];
      const least = (n, left) =>
        Math.min(priceOf(n), ...(left === 0 ? [] : Object.values(steps).map((step) => least(step(n), left - 1))));
      const { fn, tracker } = counter(5);
      const cost = () => priceOf(numberOf(fn));
      const { best } = search(fn, { moves: [INC, DOUBLE, DEC], cost, depth, beam: 100 });
      expect([cost(), best?.cost ?? priceOf(5)]).toEqual([least(5, depth), least(5, depth)]);
      expect((best?.moves ?? []).reduce((n, name) => steps[name](n), 5)).toBe(numberOf(fn));
      expect(tracker.isTracking).toBe(false);
    });
    fc.assert(property, { seed: 1, numRuns: 20 });
  });

  test("a wider beam gets past a state that greedy search turns down", () => {
    const cost = (fn) => ({ 3: 10, 4: 9, 6: 12, 12: 1 })[numberOf(fn)] ?? 20;
    const found = (beam) => search(counter(3).fn, { moves: [INC, DOUBLE], cost, depth: 2, beam }).best;
    expect([found(1), found(2)]).toEqual([
      { moves: ["inc"], cost: 9 },
      { moves: ["double", "double"], cost: 1 },
    ]);
  });

  test("a state is priced once, and each move gets a remark", () => {
    const { fn } = counter();
    const [remarks, priced] = [[], []];
    const refuse = () => {
      setNumber(fn, 99);
      throw new Refusal("not today");
    };
    const result = search(fn, {
      moves: (_, made) => (made.length === 0 ? [INC, DOUBLE, { name: "no", run: refuse }] : [DEC, "dce"]),
      cost: () => priced.push(numberOf(fn)) && -numberOf(fn),
      instrumentation: [{ remark: (remark) => remarks.push(formatRemark(remark).replace("search: @f: ", "")) }],
    });
    expect(result).toMatchObject({ baseline: -1, tried: 5, priced: 1, repeated: 2, stoppedBy: "exhausted" });
    expect(priced).toEqual([1, 2]);
    expect(remarks).toEqual([
      "'double' gives the same as 'inc'",
      "'no' gives up: not today",
      "'inc' costs -2, the least so far",
      "'inc,dec' leads back to the start",
      "'inc,dce' changes nothing",
      "kept: inc (cost -1 -> -2)",
    ]);
  });

  test("names of values do not make a state new", () => {
    const [fn] = parseModule("define i32 @f(i32 %x) {\nstart:\n  %y = add i32 %x, 1\n  ret i32 %y\n}").functions;
    const rename = () => [fn.args[0], fn.entryBlock, fn.entryBlock.front].map((each) => each.setName(`${each.name}2`));
    expect(search(fn, { moves: [{ name: "rename", run: rename }] })).toMatchObject({ repeated: 1, priced: 0 });
  });

  test("the budget, the threshold and an infinite cost hold", () => {
    const found = (options) => search(counter().fn, { moves: [INC], cost: distanceTo(50), depth: 9, ...options });
    expect(found({ budget: 4 })).toMatchObject({ tried: 4, stoppedBy: "budget", best: { cost: 45 } });
    expect(found({ budget: 9 })).toMatchObject({ tried: 9, stoppedBy: "depth" });
    expect([found({ threshold: 9 }).best, found({ threshold: 8 }).best.cost]).toEqual([null, 40]);
    const fenced = (fn) => (numberOf(fn) === 3 ? Number.POSITIVE_INFINITY : -numberOf(fn));
    expect(found({ cost: fenced })).toMatchObject({ best: { cost: -2 }, stoppedBy: "exhausted" });
  });

  test("a batch is one round, and is priced with the IR as it was", () => {
    const { fn, tracker } = counter(3);
    const batches = [];
    const price = (samples) => batches.push([numberOf(fn), tracker.isTracking, samples]) && samples.map((n) => -n);
    search(fn, { moves: [INC, DOUBLE], cost: { sample: numberOf, price }, depth: 2 });
    expect(batches).toEqual([
      [3, false, [3, 4, 6]],
      [3, false, [7, 12, 5, 8]],
    ]);
    expect(numberOf(fn)).toBe(12);
  });

  const fails = () => {
    throw new Error("broken");
  };
  test.each([
    ["broken", { moves: [INC, { name: "late", run: (fn) => numberOf(fn) === 2 && INC.run(fn) + fails() }] }],
    ["broken", { cost: (fn) => (numberOf(fn) === 3 ? fails() : -numberOf(fn)) }],
    ["must be a number", { cost: (fn) => (numberOf(fn) === 3 ? Number.NaN : -numberOf(fn)) }],
    ["must not leave changes", { cost: (fn) => INC.run(fn) ?? 0 }],
    ["needs searchAsync", { cost: async () => 1 }],
    ["needs searchAsync", { cost: { sample: numberOf, priceAsync: async (all) => all } }],
    ["one for each sample", { cost: { sample: numberOf, price: () => [1] } }],
    ["it is async", { moves: [{ name: "later", run: async () => {} }] }],
    ["must not edit", { moves: (fn) => INC.run(fn) ?? [INC] }],
    ["a list of moves", { moves: "dce" }],
    ["such as { name, run }", { moves: [() => {}] }],
    ["did you mean 'dce'", { moves: ["dcee"] }],
    ["'inline' is a module pass", { moves: ["default"] }],
    ["the option 'beam'", { beam: 0 }],
  ])("nothing changes when it throws: %s", (message, options) => {
    const { fn, tracker } = counter();
    const { version } = tracker;
    expect(() => search(fn, { moves: [INC], cost: distanceTo(9), ...options })).toThrow(message);
    expect([tracker.version, tracker.isTracking]).toEqual([version, false]);
  });

  test("passes and pipelines are moves, on a function or a module", () => {
    const dead = (name) => `define i32 @${name}(i32 %x) {\n  %dead = mul i32 %x, %x\n  ret i32 %x\n}\n`;
    const module = parseModule(dead("f") + dead("g"));
    const registry = new PassRegistry().add({ name: "mine", runOnFunction: (fn, pass) => pass.run("dce", fn) });
    expect(search(module.functions[0], { moves: [registry.get("sroa"), "mine"], registry }).best.moves).toEqual([
      "mine",
    ]);
    expect(module.functions.map((fn) => fn.instructions.length)).toEqual([1, 2]);
    expect(search(module, { moves: ["default"] }).best.moves).toEqual(["default"]);
    expect(`${module}`).not.toContain("%dead");
  });

  test("a trace shows every candidate, and an outer revert undoes the winner", () => {
    const { module, fn } = counter(3);
    const recording = recordTrace(module);
    module.context.save();
    search(fn, { moves: [INC, DOUBLE], cost: distanceTo(7), depth: 2, instrumentation: [recording] });
    const trace = recording.stop();
    const shown = trace.steps.map((_, index) => Number(/ret i32 (\d+)/.exec(trace.textAt(index + 1))[1]));
    expect([new Set(shown), shown.at(-1)]).toEqual([new Set([3, 4, 6, 7, 12, 5, 8]), 7]);
    expect(trace.steps.at(-1)).toMatchObject({ kind: "remark", verdict: "kept", message: "double,inc" });
    module.context.revert();
    expect(numberOf(fn)).toBe(3);
  });
});

describe("searchAsync", () => {
  const pause = () => new Promise((resolve) => setImmediate(resolve));
  const options = { moves: [INC, DOUBLE, DEC], depth: 4, beam: 2 };
  const costsOf = (whileWaiting) => ({
    "a function": async (fn) => {
      await pause();
      whileWaiting();
      return distanceTo(11)(fn);
    },
    "a batch": {
      sample: distanceTo(11),
      async priceAsync(samples) {
        await pause();
        whileWaiting();
        return samples;
      },
    },
  });

  test("the name of a cost is no cost", async () => {
    await expect(searchAsync(counter().fn, { ...options, cost: "llc-size" })).rejects.toThrow("'cost' must be");
  });

  describe.each(["a function", "a batch"])("with %s as the cost", (kind) => {
    test("it finds what search finds, with no checkpoint open while it waits", async () => {
      const { module, tracker } = counter();
      const open = new Set();
      const cost = costsOf(() => open.add(tracker.isTracking))[kind];
      const results = await Promise.all(module.functions.map((fn) => searchAsync(fn, { ...options, cost })));
      const plain = counter();
      const expected = search(plain.fn, { ...options, cost: distanceTo(11) });
      expect([results, open]).toEqual([[expected, expected], new Set([false])]);
      expect(module.functions.map(numberOf)).toEqual([numberOf(plain.fn), numberOf(plain.fn)]);
    });

    test("a rejection leaves the IR as it was, and the next search runs", async () => {
      const { fn, tracker } = counter();
      const { version } = tracker;
      let calls = 0;
      const cost = costsOf(() => expect(++calls).toBeLessThan(3))[kind];
      await expect(searchAsync(fn, { ...options, cost })).rejects.toThrow("less than 3");
      expect(tracker.version).toBe(version);
      expect((await searchAsync(fn, { ...options, cost: distanceTo(2) })).best.cost).toBe(0);
    });

    test("an edit while it waits is reported, and kept", async () => {
      const { module, fn } = counter();
      const cost = costsOf(() => setNumber(module.functions[1], 42))[kind];
      await expect(searchAsync(fn, { ...options, cost })).rejects.toThrow("edited while the search waited");
      expect(module.functions.map(numberOf)).toEqual([1, 42]);
    });
  });
});

describe("the search pass", () => {
  const passes = [INC, DOUBLE].map(({ name, run }) => ({
    name,
    runOnFunction(fn, pass) {
      run(fn);
      pass.count("runs");
    },
  }));
  const cost = { sample: distanceTo(7), price: (all) => all };
  const text = "define i32 @f() {\n  ret i32 3\n}\ndefine i32 @g() {\n  ret i32 7\n}";
  const numbers = ({ module }) => module.functions.map(numberOf);

  test("each function gets its own best sequence, and only that one counts", () => {
    const result = run("search(depth=2)<inc,double>", { text, passes, cost });
    expect(numbers(result)).toEqual([7, 7]);
    expect(result.report.statistics.map(({ value }) => value)).toEqual([1, 1]);
    expect(result.remarks.filter((line) => line.includes("#"))).toEqual([
      "search: @f: #1 kept: double,inc (cost 4 -> 0)",
      "search: @g: #2 reverted: inc,double (no sequence gains on a cost of 0)",
    ]);
  });

  test("a reviewer and a bisect limit see the winner alone", () => {
    const reviewed = [];
    const review = ({ description }) => reviewed.push(description) && "no";
    expect(run("search<inc,double>", { text, passes, cost, hooks: { review } }).unchanged).toBe(true);
    expect(reviewed).toEqual(["double,inc"]);
    const limited = (bisectLimit) => numbers(run("search<inc,double>", { text, passes, cost, bisectLimit }))[0];
    expect([0, 1].map(limited)).toEqual([3, 7]);
  });

  test("with a module pass among the moves, it searches the module, and default is one move", () => {
    const { remarks, sizes } = run("search(depth=1)<default,grow>");
    expect(sizes).toEqual([1, 1]);
    expect(remarks.at(-1)).toMatch(/^search: #\d+ kept: module<function<sroa,.*inline,.*>> \(cost/);
  });

  test("the same cost prices speculate, in one batch", () => {
    const batches = [];
    const counting = { ...cost, price: (all) => batches.push(all) && all };
    expect(numbers(run("speculate<double>,speculate<dce>", { text, passes, cost: counting }))).toEqual([6, 7]);
    expect(batches).toEqual([
      [4, 1],
      [0, 7],
    ]);
  });
});
