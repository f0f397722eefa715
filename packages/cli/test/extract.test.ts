import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { buildCommand, scratchFolder } from "../../../test/support/command.js";

const sandboxIR = await buildCommand();
const path = join(scratchFolder(), "program.ll");
const PROGRAM = `declare void @outside()
define internal void @leaf() {\n  ret void\n}
define void @caller() {\n  call void @leaf()\n  ret void\n}
define void @unrelated() {\n  ret void\n}\n`;
writeFileSync(path, PROGRAM);

const headers = (...args) => sandboxIR(["extract", path, ...args]).stdout.match(/^de.*\)/gm);

test("writes the named functions, and with -recursive their callees", () => {
  expect(headers("-func=caller", "-func", "@unrelated")).toEqual([
    "declare dso_local void @leaf()",
    "define void @caller()",
    "define void @unrelated()",
  ]);
  expect(headers("-func=caller", "-recursive")).toEqual(["define internal void @leaf()", "define void @caller()"]);
});

test.each([
  [["-func=calelr"], "there is no function 'calelr' in .*; did you mean 'caller'"],
  [["-func=outside"], "@outside is only declared"],
  [["-func=caller", "-o", path], "would overwrite the input"],
])("refuses %s", (args, message) => {
  const { status, stderr } = sandboxIR(["extract", path, ...args]);
  expect([status, stderr]).toEqual([2, expect.stringMatching(message)]);
  expect(readFileSync(path, "utf8")).toBe(PROGRAM);
});
