// The files in `cases/`. One in `verdicts/` lists the verdicts that are right for it on its first line.

import { readdirSync, readFileSync } from "node:fs";
import { checkRefinement, formatVerdict, interpret, testRefinement } from "sandbox-ir/check";
import { runPipeline } from "sandbox-ir/passes";
import { expect, test } from "vitest";
import { valid } from "./support.js";

const textOf = (path) => readFileSync(new URL(`cases/${path}`, import.meta.url), "utf8");

test.each(readdirSync(new URL("cases/verdicts", import.meta.url)))(
  "%s",
  async (file) => {
    const text = textOf(`verdicts/${file}`);
    const module = valid(text);
    const result = await checkRefinement(module.getFunction("src"), module.getFunction("tgt"), { timeout: 60_000 });
    expect(/VERDICT: (.*)/.exec(text)[1].split(" "), formatVerdict(result)).toContain(result.verdict);
  },
  90_000,
);

test("a load may be speculated outside its slot's lifetime", () => {
  const text = textOf("check-each/load-outside-lifetime.ll");
  const [before, after] = [valid(text), valid(text)];
  runPipeline(after, "simplifycfg");
  expect(`${after}`).toContain("select");
  expect(testRefinement(before.getFunction("f"), after.getFunction("f")).verdict).toBe("tested");
});

test.each([
  ["fflush", 0n, "ready\n"],
  ["masked-store", 2n, ""],
  ["pow", 32n, ""],
  ["scanf", 21n, ""],
])("run/%s.ll", (name, value, output) => {
  const main = valid(textOf(`run/${name}.ll`)).getFunction("main");
  expect(interpret(main, [], { input: "20" })).toMatchObject({ kind: "returned", value, output });
});
