// Every lesson's file holds its own tests: the solution passes, and the starting script and each wrong answer fail.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { grade } from "../../packages/playground/src/engine/grade.js";
import { parseLesson } from "../../packages/playground/src/page/lesson.js";
import { ROOT } from "../../scripts/bundle.js";

const folder = join(ROOT, "packages/playground/lessons");

describe.each(readdirSync(folder))("%s", (file) => {
  const text = readFileSync(join(folder, file), "utf8");
  const lesson = parseLesson(text);

  test("the solution passes", () => {
    expect(grade(lesson, lesson.solution).text).toMatch(/^Correct/);
  });

  test("the other answers run, and fail", () => {
    const wrong = Array.from(text.matchAll(/^```ts wrong\n(.*?)^```/gms), ([, code]) => code);
    expect(wrong).not.toEqual([]);
    for (const answer of ["", lesson.start, ...wrong])
      expect(grade(lesson, answer).text).toMatch(/^Not yet\. (?!The script)/);
  });
});

test("a lesson that lacks a part says which", () => {
  expect(() => parseLesson("# Title\n\n```llvm input\n```\n")).toThrow("no block that starts with ```ts start");
  expect(() => parseLesson("Only prose.")).toThrow("no title");
});

test("the manual's lesson works", () => {
  const lesson = parseLesson(/^````md\n(.*?)^````/ms.exec(readFileSync(join(ROOT, "docs/playground.md"), "utf8"))[1]);
  expect(grade(lesson, lesson.solution).tone).toBe("good");
  expect(grade(lesson, lesson.start).text).toBe("Not yet. The add is not called %total.");
});
