// docs/writing-a-loop-pass.md and the plug-in that it walks through.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "../../../../scripts/bundle.js";
import { buildCommand, scratchFolder } from "../../../../test/support/command.js";

const read = (path) => readFileSync(join(ROOT, path), "utf8");
const [guide, plugin] = [read("docs/writing-a-loop-pass.md"), read("examples/loop-vectorizer.ts")];
const blocksOf = (language) =>
  Array.from(guide.matchAll(new RegExp(`\`\`\`${language}\\n(.*?)\\n\`\`\``, "gs")), ([, text]) => text);
const command = await buildCommand();
const folder = scratchFolder();

/** Runs the guide's command with -check-each, on a version of the plug-in. */
function runGuide(source) {
  writeFileSync(join(folder, "loop-vectorizer.ts"), source);
  writeFileSync(join(folder, "loop-vectorizer.ll"), read("examples/loop-vectorizer.ll"));
  const [, ...args] = blocksOf("sh")[0].split("\n")[1].split(" ");
  return command([...args, "-check-each"], { cwd: folder });
}

test("the plug-in has at most 100 lines, and the guide quotes it as it is", () => {
  expect(plugin.trimEnd().split("\n").length).toBeLessThanOrEqual(100);
  expect(blocksOf("ts").length).toBeGreaterThan(5);
  for (const quoted of blocksOf("ts")) expect(plugin).toContain(quoted);
});

test("it chooses among widths, checks for overlap, and passes -check-each", { timeout: 120_000 }, () => {
  const { status, stdout, stderr } = runGuide(plugin);
  expect(stderr.match(/plan '\d+ lanes' costs/g)).toHaveLength(4);
  expect(stderr).toContain("0 wrong, 0 unknown");
  expect(stdout).toMatch(/ptrtoint ptr %out.*store <\d+ x i32>.*@llvm\.vector\.reduce\.add/s);
  expect(status).toBe(0);
});

test("-check-each catches the planted bug", { timeout: 120_000 }, () => {
  const [right, wrong] = blocksOf("diff")[0]
    .split("\n")
    .map((line) => line.slice(1));
  expect(plugin).toContain(right);
  const { status, stdout, stderr } = runGuide(plugin.replace(right, wrong));
  for (const line of blocksOf("text")[0].split("\n")) if (line !== "…") expect(stderr).toContain(line);
  expect(stdout).not.toContain("store <");
  expect(status).toBe(1);
});
