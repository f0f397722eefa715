// The worker's side, without a browser.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { Engine } from "../../packages/playground/src/engine/engine.js";
import { commandLine } from "../../packages/playground/src/page/files.js";
import { EXAMPLES } from "../../packages/playground/src/page/library.js";
import { draw, subgraphOf } from "../../packages/playground/src/ui/graph-model.js";
import { ROOT } from "../../scripts/bundle.js";

const viewAt = (engine, position, more = {}) =>
  engine.view({ position, baseline: "transaction", row: null, function: "", follow: true, ...more });
const squeezed = (text) => text.replace(/ +;/g, " ;");

function opened(text) {
  const engine = new Engine();
  expect(engine.open({ kind: "ir", name: "f.ll", text }).problems).toEqual([]);
  return engine;
}

describe.each(EXAMPLES)("the example '$title'", ({ work }) => {
  test("at every step, the two sides of the diff are the trace's text", () => {
    const engine = opened(work.input.text);
    const { status, error } = engine.perform({ kind: "pipeline", text: work.pipeline });
    expect([error, status.problems]).toEqual([null, []]);
    for (let position = 0; position <= status.length; position++) {
      const view = viewAt(engine, position);
      const side = (without) =>
        `${view.lines.flatMap(({ presence, text }) => (presence === without ? [] : text)).join("\n")}\n}`;
      const textAt = (at) => squeezed(engine.textAt(at)).replaceAll("\n\n", "\n");
      expect(textAt(position)).toContain(side("removed"));
      // Unchanged lines show their present numbers, so the old side is compared without them.
      const plain = (text) => text.replace(/%\d+|^\d+:/gm, "%").replace(/ ;.*/g, "");
      expect(plain(textAt(view.base))).toContain(plain(side("added")));
      if (position % 10 === 0)
        for (const kind of ["cfg", "def-use"]) expect(draw(subgraphOf(view, kind, null)).width).toBeGreaterThan(0);
    }
  });

  test("its script, or else its pipeline, changes the IR", () => {
    const engine = opened(work.input.text);
    const command =
      work.script === ""
        ? { kind: "pipeline", text: work.pipeline }
        : { kind: "script", label: "", code: work.script, function: viewAt(engine, 0).function };
    const { status, error } = engine.perform(command);
    expect(error).toBe(null);
    expect(status.text).not.toBe(engine.textAt(0));
  });
});

test("an instruction of several lines is split, with its names", () => {
  const engine = opened(
    "define void @f(i8 %x) {\na:\n  switch i8 %x, label %b [ i8 1, label %c ]\nb:\n  ret void\nc:\n  ret void\n}",
  );
  const named = viewAt(engine, 0).lines.map(({ text, names }) =>
    names.map(({ from, to }) => text.slice(from, to)).join(" "),
  );
  expect(named).toEqual(["@f %x", "a", "%x %b", "%c", "", "b %a", "", "c %a", ""]);
});

test("a removed line names a value by its present number", () => {
  const engine = opened(
    "define i8 @f(i8 %x) {\n  %1 = add i8 %x, 1\n  %2 = add i8 %x, 2\n  %dead = mul i8 %2, %2\n  ret i8 %2\n}",
  );
  const code = "for (const inst of fn.instructions) if (!inst.isTerminator && !inst.hasUses) inst.eraseFromParent();";
  const { status } = engine.perform({ kind: "script", label: "", code, function: "@f" });
  expect(
    viewAt(engine, status.length)
      .lines.slice(2, 4)
      .map(({ text }) => text),
  ).toEqual(["  %1 = add i8 %x, 2", "  %dead = mul i8 %1, %1"]);
});

test("the timeline nests transactions, with their costs", () => {
  const { work } = EXAMPLES.find(({ title }) => title.startsWith("Branch to select"));
  const { rows } = opened(work.input.text).perform({ kind: "pipeline", text: work.pipeline }).status;
  const trials = rows.filter(({ depth }) => depth === 2);
  expect(trials.map(({ outcome }) => outcome)).toEqual(["kept", "reverted"]);
  for (const { detail } of trials) expect(detail).toMatch(/^cost [\d.]+ → [\d.]+$/);
});

test("a bundle's scalars have their vector's opcode", () => {
  const folder = join(ROOT, "test/vectorize/traps");
  let bundles = 0;
  for (const file of readdirSync(folder)) {
    const engine = opened(readFileSync(join(folder, file), "utf8"));
    const { status } = engine.perform({ kind: "pipeline", text: "vectorize(force)" });
    const items = [...viewAt(engine, status.length).items.values()].filter(({ bundle }) => bundle);
    for (const vector of items.filter(({ bundle }) => bundle.lane === null)) {
      const lanes = items.filter(({ bundle }) => bundle.group === vector.bundle.group && bundle.lane !== null);
      for (const { opcode } of lanes) expect(opcode, file).toBe(vector.opcode);
      bundles++;
    }
  }
  expect(bundles).toBeGreaterThan(20);
});

test.each([
  ["const x: = 1;", /^line 1: /],
  ['import { readFileSync } from "node:fs"; readFileSync;', /cannot import "node:fs"/],
  ['import { dominates } from "sandbox-ir"; dominates;', /does not export dominates; add .* from "sandbox-ir\/passes"/],
  ['fn.setName("g");\nthrow new Error("no");', /^line 2: no$/],
  ['ctx.save(); fn.setName("g");', /left 1 checkpoint\(s\) open/],
])("the script %j fails and changes nothing", (code, message) => {
  const engine = opened("define void @f() {\n  ret void\n}\n");
  const { status, error } = engine.perform({ kind: "script", label: "", code, function: "@f" });
  expect(error).toMatch(message);
  expect(status).toMatchObject({ text: engine.textAt(0), depth: 0, canUndo: false });
});

test("a command line quotes what a shell would read", () => {
  expect(commandLine("opt", "-passes=a<b>", "it's $x.ll").join(" ")).toBe(
    `sandbox-ir opt -passes='a<b>' 'it'\\''s $x.ll'`,
  );
});
