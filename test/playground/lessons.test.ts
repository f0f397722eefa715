// Every lesson's file holds its own tests: its right answers pass, and its starter and wrong answers fail.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { lexer } from "marked";
import { describe, expect, test } from "vitest";
import { Engine } from "../../packages/playground/src/engine/engine.js";
import { grade } from "../../packages/playground/src/engine/grade.js";
import { review } from "../../packages/playground/src/engine/review.js";
import { handoutOf, parseLesson } from "../../packages/playground/src/page/lesson.js";
import { EXAMPLES } from "../../packages/playground/src/page/library.js";
import { searchReference } from "../../packages/playground/src/page/reference.js";
import { ROOT } from "../../scripts/bundle.js";

const folder = join(ROOT, "packages/playground/lessons");
const MANUAL = /^````md\n(.*?)^````/ms.exec(readFileSync(join(ROOT, "docs/course.md"), "utf8"))[1];

describe.each(readdirSync(folder))("%s", (file) => {
  const text = readFileSync(join(folder, file), "utf8");
  const lesson = parseLesson(text);

  test("several right answers pass", () => {
    expect([lesson.faults, review(lesson, false)]).toEqual([[], []]);
    expect(lesson.right).not.toEqual([]);
    for (const { text, line } of [lesson.solution, ...lesson.right])
      expect(grade(lesson, text).text, `line ${line}`).toMatch(/^Correct/);
  });

  test("the other answers run, and fail", () => {
    expect(lesson.wrong.length).toBeGreaterThan(2);
    const rename = { text: 'for (const value of [...fn.blocks, ...fn.args]) value.setName("q");', line: 0 };
    for (const { text, line } of [{ text: "", line: 0 }, rename, lesson.start, ...lesson.wrong])
      expect(grade(lesson, text).text, `line ${line}`).toMatch(/^Not yet\. (?!The script)/);
  });

  test("its handout has the exercise and no answer", () => {
    const handout = handoutOf(text);
    expect(handout).not.toMatch(/```ts (solution|right|wrong)/);
    expect(handoutOf(handout)).toBe(handout);
    const texts = ({ inputs, start, check }) => [...inputs, start, check].map((part) => part.text);
    expect(texts(parseLesson(handout))).toEqual(texts(lesson));
  });
});

test("a lesson that lacks a part says which", () => {
  expect(() => parseLesson("# Title\n\n```llvm input\n```\n")).toThrow("no block that starts with ```ts start");
  expect(() => parseLesson("Only prose.")).toThrow("no title");
});

test("a title is plain text", () => {
  expect(parseLesson(MANUAL.replace("Name a value", "Name _one_ `add` \\* <b>")).title).toBe("Name one add * <b>");
});

test("the manual's lesson works", () => {
  const lesson = parseLesson(MANUAL);
  expect(review(lesson, true)).toEqual([]);
  expect(grade(lesson, lesson.start.text).text).toBe("Not yet. The add is not called %total.");
});

test.each([
  ["add i32 %a", "ad i32 %a", "line 7: the IR does not parse"],
  ["add i32 %a", "add i32 %1", "line 7: the IR is not valid"],
  ['setName("total")', 'setName("sum")', "line 16: the solution fails: The add is not called %total."],
  [
    "const [sum] = fn.instructions;",
    'fn.instructions[0].setName("total");',
    "line 12: the starter is graded as correct",
  ],
  ["expect(fn", "expect((fn", "line 21: the script does not parse"],
  ["expect(fn", "expekt(fn", "line 20: the lesson's check failed: line 1: expekt is not defined"],
  ["ts solution", "ts soluton", "line 16: 'ts soluton' is no role"],
  ["ts solution", "ts start", "line 16: this is a second block 'ts start'"],
  ["**Task.**", "> ```ts wrong\n> ```\n\n", "line 3: the block 'ts wrong' is inside a list or a quote"],
])("a lesson with %j changed to %j is reported", (from, to, fault) => {
  for (const ending of ["\n", "\r\n"]) {
    const lesson = parseLesson(MANUAL.replace(from, to).replaceAll("\n", ending));
    expect([...lesson.faults, ...review(lesson, true)]).toEqual([expect.stringContaining(fault)]);
  }
});

test("a lesson from a link is checked without running its scripts", () => {
  const lesson = parseLesson(MANUAL.replace("expect(fn", "expekt(fn"));
  expect(review(lesson, false)).toEqual([]);
});

describe("the help", () => {
  const guide = lexer(readFileSync(join(ROOT, "packages/playground/help.md"), "utf8"));
  test.each(guide.filter(({ type }) => type === "code").map(({ text }) => text))(
    "has an example that runs: %#",
    (code) => {
      const engine = new Engine();
      const { input } = EXAMPLES[code.includes("loopInfo") ? 4 : 0].work;
      engine.open(input);
      const fn = /@\w+/.exec(input.text)[0];
      expect(engine.perform({ kind: "script", label: "", code, function: fn }).error).toBe(null);
    },
  );

  test.each([
    ["IRBuilder", "IRBuilder", "class IRBuilder"],
    ["phi.addIncoming(", "PHINode.addIncoming", "addIncoming(value: Value, block: BasicBlock)"],
    ["replacealluses", "Value.replaceAllUsesWith", "/** Makes every use"],
    ["tripCount", "tripCount", "How often the header runs"],
  ])("finds %j", (query, name, text) => {
    expect(searchReference(query)[0]).toMatchObject({ name, text: expect.stringContaining(text) });
  });
});
