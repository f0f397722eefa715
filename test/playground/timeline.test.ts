// The timeline's rows. The traces in fixtures/ were written by the first release, commit ab3ffba.

import { readFileSync } from "node:fs";
import { parseModule } from "sandbox-ir";
import { definePass, runPipeline } from "sandbox-ir/passes";
import { parseTrace, recordTrace, serializeTrace } from "sandbox-ir/trace";
import { describe, expect, test } from "vitest";
import { Engine } from "../../packages/playground/src/engine/engine.js";
import { EXAMPLES } from "../../packages/playground/src/page/library.js";
import {
  attemptOf,
  comparisonOf,
  decisionNear,
  estimatesOf,
  matching,
  plansOf,
} from "../../packages/playground/src/page/rows.js";

const ADD = "define i8 @f(i8 %x, i8 %z) {\n  %y = add i8 %x, 1\n  ret i8 %y\n}\n";

const rowsOf = (text) => new Engine().open({ kind: "trace", name: "", text }).status.rows;
const outline = (rows) =>
  rows.map(({ depth, outcome, label, cost, detail }) =>
    `${"  ".repeat(depth)}${outcome} ${label} | ${[cost, detail].filter(Boolean).join(" · ")}`.trimEnd(),
  );

function rowsAfter(text, work) {
  const module = parseModule(text);
  const recording = recordTrace(module);
  work(module, recording);
  return rowsOf(serializeTrace(recording.stop()));
}

const rowsOfPipeline = (text, pipeline) =>
  rowsAfter(text, (module, recording) => runPipeline(module, pipeline, { instrumentation: [recording] }));

test("passes and transactions nest as they ran, each with its costs, changes and function", () => {
  const rename = (fn, name) => void fn.args[0].setName(name);
  const helper = definePass({ name: "helper", description: "", runOnFunction: (fn) => rename(fn, "helped") });
  const outer = definePass({
    name: "outer",
    description: "",
    runOnModule({ functions: [fn] }, pass) {
      const options = { cost: () => fn.args[0].name.length, at: fn.instructions[0] };
      pass.run(helper, fn);
      rename(fn, "after");
      pass.attempt("shorten", () => rename(fn, "a"), options);
      pass.attempt("lengthen", () => void pass.run(helper, fn), options);
    },
  });
  const rows = rowsOfPipeline(ADD, outer);
  expect(outline(rows)).toEqual([
    "none outer |",
    "  none helper on @f |",
    "  kept shorten | cost 5 → 1",
    "  reverted lengthen | cost 1 → 6",
    "    none helper on @f |",
  ]);
  expect(rows.map(({ changes }) => changes)).toEqual([3, 1, 1, 1, 1]);
  expect(rows.map((row) => row.functions)).toEqual(Array(5).fill(["@f"]));
});

test("plans are named from a remark's data, whatever its wording", () => {
  const candidates = [{ cost: 7.126 }, { cost: 5, best: true }, { refusal: "cycle" }];
  const rows = rowsAfter(ADD, ({ context, functions: [fn] }, recording) => {
    const stashes = ["unrelated", ...candidates].map((_, index) => {
      context.save();
      for (let i = 0; i < index; i++) fn.args[0].setName(`x${i}`);
      return context.stash();
    });
    context.apply(stashes[2]);
    for (const [index, data] of candidates.entries()) {
      const candidate = { name: `p${index}`, index, count: 3, best: false, ...data };
      recording.remark({ pass: "mine", function: fn, message: "anything", candidate });
    }
    recording.remark({ pass: "mine", message: "plan 'only words' costs 1, the least" });
  });
  expect(outline(rows)).toEqual([
    "stashed attempt |",
    "stashed plan 'p0' | cost 7.13 · loses to 'p1'",
    "stashed plan 'p1' | cost 5 · the cheapest",
    "stashed plan 'p2' | refused: cycle",
    "none apply plan 'p1' |",
    "none plan 'only words' costs 1, the least |",
  ]);
});

test("the vectorizer's cheapest plan is the one that is applied", () => {
  const { work } = EXAMPLES.find(({ work }) => work.input.name === "plans.ll");
  const rows = rowsOfPipeline(work.input.text, "vectorize(force)");
  const plans = rows.filter(({ outcome }) => outcome === "stashed");
  const [winner, ...losers] = plans.toSorted((a, b) => a.candidate.cost - b.candidate.cost);
  expect(losers).not.toEqual([]);
  expect(winner.detail).toBe("the cheapest");
  for (const { detail } of losers) expect(detail).toContain(`loses to '${winner.candidate.name}'`);
  expect(rows.at(-1).label).toBe(`apply ${winner.label}`);
  expect(rows[0].changes).toBe(winner.changes);
  expect(new Set(rows.flatMap((row) => row.functions))).toEqual(new Set(["@blend"]));
});

test("the inliner's attempts stand under it, not under the passes that it ran", () => {
  const caller = (name) => `define i8 @${name}(i8 %x) {\n  %y = call i8 @f(i8 2, i8 %x)\n  ret i8 %y\n}\n`;
  const rows = rowsOfPipeline(ADD + caller("g") + caller("h"), "inline");
  const attempts = rows.filter(({ label }) => label === "inline @f");
  const parentOf = ({ index, depth }) => rows.findLast((row) => row.index < index && row.depth < depth);
  expect(attempts.map((row) => [parentOf(row).label, ...row.functions])).toEqual([
    ["inline", "@g"],
    ["inline", "@h"],
  ]);
  expect(rows.map(({ index }) => index)).toEqual([...rows.keys()]);
});

test("rows that come command by command are those of the whole trace", () => {
  const engine = new Engine();
  engine.open({ kind: "ir", name: "", text: ADD });
  const rows = [];
  const rename = { kind: "script", label: "", code: 'fn.args[0].setName(fn.args[0].name + "x")', function: "@f" };
  for (const kind of ["save", null, "save", null, "undo", "redo", "accept", null, "revert", "save", null])
    for (const row of structuredClone(engine.perform(kind ? { kind } : rename).status.rows)) rows[row.index] = row;
  expect(rows.length).toBeGreaterThan(8);
  expect(rows).toEqual(rowsOf(engine.traceText()));
});

test("a row knows the functions that it changes, though no pass or remark names them", () => {
  const engine = new Engine();
  engine.open({ kind: "ir", name: "", text: ADD + ADD.replace("@f", "@fn") });
  const code = `import { IRBuilder } from "sandbox-ir";
    for (const each of module.functions) ctx.transaction((tx) => (each.args[0].setName("w"), tx.revert()));
    new IRBuilder({ before: fn.instructions[0] }).intrinsic("llvm.smax", fn.args);`;
  const commands = [{ kind: "script", label: "script", code, function: "@f" }, { kind: "undo" }];
  const rows = commands.flatMap((command) => engine.perform(command).status.rows);
  expect(rows.map(({ functions }) => functions)).toEqual([["@f", "@fn"], ["@f"], ["@fn"], ["@f"]]);
  const found = (...filter) => matching(rows, ...filter).map(({ index }) => index);
  expect([found("reverted @f", ""), found("REVERTED", "@fn"), found("", "@f")]).toEqual([[1], [2], [0, 1, 3]]);
});

test("a decision is found from the rows around it and in it", () => {
  const rows = rowsOf(readFileSync(new URL("fixtures/plans-v1.trace", import.meta.url), "utf8"));
  expect(rows.map(({ index }) => decisionNear(rows, index))).toEqual([2, 2, 2, 2, 2]);
  expect(rows.map(({ index }) => attemptOf(rows, index)?.index)).toEqual([undefined, 1, 2, 3, 1]);
  expect([plansOf(rows, 2), comparisonOf(rows, 2, 0), rows[1].before.cost]).toEqual([rows.slice(2, 4), [2, 3], 12]);
});

test("a loop's plans that are only estimated are listed with their costs, and can be built", () => {
  const { text } = EXAMPLES.find(({ work }) => work.input.name === "loop-plans.ll").work.input;
  const [usual, all] = ["loop-vectorize", "loop-vectorize(build-all)"].map((pipeline) => {
    const rows = rowsOfPipeline(text, pipeline);
    const decision = decisionNear(rows, 0);
    return {
      built: plansOf(rows, decision).map((row) => row.candidate),
      estimated: estimatesOf(rows, decision).map((row) => row.estimate),
    };
  });
  expect([usual.estimated.length > 0, all.estimated]).toEqual([true, []]);
  expect(usual.built.length + usual.estimated.length).toBe(all.built.length);
  for (const { name, cost, parts } of usual.estimated) {
    expect(Object.values(parts).reduce((a, b) => a + b)).toBeCloseTo(cost, 1);
    expect(all.built.find((plan) => plan.name === name).cost).toBeGreaterThan(0);
  }
});

describe("a trace of version 1", () => {
  const fixture = (name) => readFileSync(new URL(`fixtures/${name}-v1.trace`, import.meta.url), "utf8");

  test.each(["plans", "inline"])("%s keeps every step in its place, and can be saved again", (name) => {
    const text = fixture(name);
    const trace = parseTrace(text);
    const saved = JSON.parse(serializeTrace(trace));
    expect([JSON.parse(text).version, saved.version > 1]).toEqual([1, true]);
    expect(saved.steps.map(({ end, candidate, ...step }) => step)).toEqual(JSON.parse(text).steps);
    expect(parseTrace(JSON.stringify(saved)).steps).toEqual(trace.steps);
  });

  test("names its plans", () => {
    const rows = rowsOf(fixture("plans"));
    expect(outline(rows)).toEqual([
      "none vectorize on @blend |",
      "  kept vectorize stores of 4 x i32 | cost 12 → 11",
      "    stashed plan '4 lanes' | cost 11 · the cheapest",
      "    stashed plan '2 lanes' | cost 18.7 · loses to '4 lanes'",
      "    none apply plan '4 lanes' |",
    ]);
    expect(rows[0].changes).toBe(rows[2].changes);
  });

  test("has the inliner's attempts under the inliner", () => {
    expect(outline(rowsOf(fixture("inline")))).toEqual([
      "none inline |",
      "  kept inline @f | cost 10 → 0.25",
      "  none simplifycfg on @g |",
      "  kept inline @f | cost 10 → 0.25",
      "  kept inline @f | cost 10 → 0.25",
      "none simplifycfg on @h |",
    ]);
  });
});
