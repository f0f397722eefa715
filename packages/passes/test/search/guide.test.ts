import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { describeWithLLVM } from "../../../../test/support/llvm.js";

const page = readFileSync(new URL("../../../../docs/search.md", import.meta.url), "utf8");
const snippets = Array.from(page.matchAll(/```ts\n(.*?)```/gs), ([, code]) => code);

async function expectPromisedOutput(code) {
  // Inside the project, so that its imports resolve.
  const folder = mkdtempSync(join(import.meta.dirname, "guide-"));
  const log = vi.spyOn(console, "log").mockImplementation(() => {});
  onTestFinished(() => {
    log.mockRestore();
    rmSync(folder, { recursive: true });
  });
  writeFileSync(join(folder, "guide.ts"), code);
  await import(join(folder, "guide.ts"));
  const promised = Array.from(code.matchAll(/^console\.log.*?; \/\/ (.*)/gm), ([, line]) => line);
  expect(promised).not.toEqual([]);
  expect(log.mock.calls.map((words) => words.join(" "))).toEqual(promised);
}

test("the code in docs/search.md prints what its comments say", () =>
  expectPromisedOutput(snippets.filter((code) => !code.includes("sandbox-ir/llvm")).join("")));

describeWithLLVM(
  "with LLVM's programs",
  () => test("so does the rest of it", () => expectPromisedOutput(snippets.join(""))),
  ["opt", "llc"],
);
