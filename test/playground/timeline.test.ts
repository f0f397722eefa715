// The timeline's rows. The traces in fixtures/ were written by the first release, commit ab3ffba.

import { readFileSync } from "node:fs";
import { parseModule } from "sandbox-ir";
import { definePass, runPipeline } from "sandbox-ir/passes";
import { parseTrace, recordTrace, serializeTrace } from "sandbox-ir/trace";
import { describe, expect, test } from "vitest";
import { Engine } from "../../packages/playground/src/engine/engine.js";
import { EXAMPLES } from "../../packages/playground/src/page/library.js";

const ADD = "define i8 @f(i8 %x, i8 %z) {\n  %y = add i8 %x, 1\n  ret i8 %y\n}\n";

const rowsOf = (text) => new Engine().open({ kind: "trace", name: "", text }).status.rows;
const outline = (rows) =>
  rows.map(({ depth, outcome, label, detail }) => `${"  ".repeat(depth)}${outcome} ${label} | ${detail}`.trimEnd());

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
    "  kept shorten | cost 5 → 1 · in @f",
    "  reverted lengthen | cost 1 → 6 · in @f",
    "    none helper on @f |",
  ]);
  expect(rows.map(({ changes }) => changes)).toEqual([3, 1, 1, 1, 1]);
  expect(rows.map((row) => row.function)).toEqual([null, "@f", "@f", "@f", "@f"]);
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
    "stashed plan 'p0' | costs 7.13, and loses to 'p1'",
    "stashed plan 'p1' | costs 5, the least",
    "stashed plan 'p2' | is refused: cycle",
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
  expect(winner.detail).toMatch(/^costs [\d.]+, the least$/);
  for (const { detail } of losers) expect(detail).toContain(`loses to '${winner.candidate.name}'`);
  expect(rows.at(-1).label).toBe(`apply ${winner.label}`);
  expect(rows[0].changes).toBe(winner.changes);
  expect(new Set(rows.map((row) => row.function))).toEqual(new Set(["@blend"]));
});

test("the inliner's attempts stand under it, not under the passes that it ran", () => {
  const caller = (name) => `define i8 @${name}(i8 %x) {\n  %y = call i8 @f(i8 2, i8 %x)\n  ret i8 %y\n}\n`;
  const rows = rowsOfPipeline(ADD + caller("g") + caller("h"), "inline");
  const attempts = rows.filter(({ label }) => label === "inline @f");
  const parentOf = ({ index, depth }) => rows.findLast((row) => row.index < index && row.depth < depth);
  expect(attempts.map((row) => [parentOf(row).label, row.function, row.detail.split(" · ").at(-1)])).toEqual([
    ["inline", "@g", "in @g"],
    ["inline", "@h", "in @h"],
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

describe("a trace of version 1", () => {
  const fixture = (name) => readFileSync(new URL(`fixtures/${name}-v1.trace`, import.meta.url), "utf8");

  test.each(["plans", "inline"])("%s keeps every step in its place, and can be saved again", (name) => {
    const text = fixture(name);
    const trace = parseTrace(text);
    const saved = JSON.parse(serializeTrace(trace));
    expect([JSON.parse(text).version, saved.version]).toEqual([1, 2]);
    expect(saved.steps.map(({ end, candidate, ...step }) => step)).toEqual(JSON.parse(text).steps);
    expect(parseTrace(JSON.stringify(saved)).steps).toEqual(trace.steps);
  });

  test("names its plans", () => {
    const rows = rowsOf(fixture("plans"));
    expect(outline(rows)).toEqual([
      "none vectorize on @blend |",
      "  kept vectorize stores of 4 x i32 | cost 12 → 11",
      "    stashed plan '4 lanes' | costs 11, the least",
      "    stashed plan '2 lanes' | costs 18.7, and loses to '4 lanes'",
      "    none apply plan '4 lanes' |",
    ]);
    expect(rows[0].changes).toBe(rows[2].changes);
  });

  test("has the inliner's attempts under the inliner", () => {
    expect(outline(rowsOf(fixture("inline")))).toEqual([
      "none inline |",
      "  kept inline @f | cost 10 → 0.25 · in @g",
      "  none simplifycfg on @g |",
      "  kept inline @f | cost 10 → 0.25 · in @h",
      "  kept inline @f | cost 10 → 0.25 · in @h",
      "none simplifycfg on @h |",
    ]);
  });
});
