import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "../scripts/bundle.js";
import { scratchFolder } from "./support/command.js";
import { describeWithLLVM } from "./support/llvm.js";

const scratch = scratchFolder();
const read = (page) => readFileSync(join(ROOT, page), "utf8");

function runScript(path, env = process.env) {
  const { status, stdout, stderr } = spawnSync(process.execPath, ["--import", "tsx", path], {
    cwd: ROOT,
    env,
    encoding: "utf8",
  });
  expect([stderr, status]).toEqual(["", 0]);
  return stdout;
}

function expectPromisedOutput(page) {
  const code = Array.from(read(page).matchAll(/```ts\n(.*?)```/gs), (match) => match[1]).join("");
  const promised = Array.from(code.matchAll(/^console\.log.* \/\/ (.*)/gm), (match) => match[1]);
  writeFileSync(join(scratch, "example.mts"), code);
  expect(
    runScript(join(scratch, "example.mts"))
      .trim()
      .split(/\s*\n\s*/),
  ).toEqual(promised);
}

test.each(["README.md", "docs/getting-started.md"])(
  "the code in %s prints what its comments say",
  expectPromisedOutput,
);

describeWithLLVM(
  "docs/llvm.md",
  () => test("its code prints what its comments say", () => expectPromisedOutput("docs/llvm.md")),
  ["opt", "llc", "llvm-mca", "lli"],
);

test("the links in the README and the docs lead to files", () => {
  const pages = [
    "README.md",
    "CONTRIBUTING.md",
    ...readdirSync(join(ROOT, "docs")).flatMap((name) => (name.endsWith(".md") ? `docs/${name}` : [])),
  ];
  const links = pages.flatMap((page) => {
    const prose = read(page).replace(/```.*?```|`[^`\n]*`/gs, "");
    return Array.from(prose.matchAll(/\]\(([^):#]+)[)#]/g), (match) => join(dirname(page), match[1]));
  });
  expect(links).toContain("docs/command.md");
  expect(links.filter((link) => !existsSync(join(ROOT, link)))).toEqual([]);
});

test("the demo keeps one attempt and reverts another, without LLVM", () => {
  const output = runScript("examples/demo/demo.ts", {});
  const [kept, reverted] = Array.from(output.matchAll(/^(Kept|Reverted): cost ([\d.]+) -> (\d+\.\d+)/gm), (match) => [
    match[1],
    Math.sign(Number(match[3]) - Number(match[2])),
  ]);
  expect([kept, reverted]).toEqual([
    ["Kept", -1],
    ["Reverted", 1],
  ]);
  expect(output).toMatch(
    /^- {2}%mul = mul.*^\+ {2}%factored = mul.*exactly as before.*finds 0 problems\. LLVM was not asked/ms,
  );
});

describeWithLLVM("the demo with LLVM", () => {
  test("llvm-as accepts its result", () => {
    expect(runScript("examples/demo/demo.ts")).toMatch(/llvm-as \d+ accepts it/);
  });
});
