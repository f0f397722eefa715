import { readFileSync } from "node:fs";
import * as ir from "sandbox-ir";
import { expect, test, vi } from "vitest";
import { expectValid, lines, load } from "./support.js";

async function outputOf(run) {
  const log = vi.spyOn(console, "log").mockImplementation(() => {});
  try {
    await run();
    return log.mock.calls.join("\n");
  } finally {
    log.mockRestore();
  }
}

test("build-function prints a valid loop", async () => {
  const output = await outputOf(() => import("../../../../examples/build-function.js"));
  expect(output).toMatch(/phi i64 .*call i32 @llvm.smax.i32\(i32 %item, i32 0\).*; 0 problems$/s);
  expectValid(ir.parseModule(output));
});

test("speculative-peephole keeps one rewrite and reverts the other", async () => {
  const output = await outputOf(() => import("../../../../examples/speculative-peephole.js"));
  expect(output).toMatch("@shrinks: 4 instructions became 3, kept\n; @grows: 6 instructions became 7, reverted");
  const { v } = load(output);
  expect(lines(v("@shrinks"))).toEqual([
    "%inner = add i32 %b, %c",
    "%factored = mul i32 %a, %inner",
    "ret i32 %factored",
  ]);
  expect(lines(v("@grows"))).toContain("%sum = add i32 %ab, %ac");
});

const page = (name) => readFileSync(new URL(`../../../../docs/${name}`, import.meta.url), "utf8");

test("the programs in docs/building.md run, one after another", () => {
  const code = [...page("building.md").matchAll(/```ts\n(.*?)```/gs)].map(([, block]) =>
    block.replace(/^import .*/gm, ""),
  );
  const { module, results } = new Function(...Object.keys(ir), `${code.join("\n")}; return { module, results }`)(
    ...Object.values(ir),
  );
  expectValid(module);
  expect(`${module}`).toMatch("%scaled = shl i32");
  expect(results.map(String)).toEqual(["i8 poison", "ub"]);
});

test("every name that docs/parity.md recommends exists", async () => {
  const known = new Set(["Map", "atStart", "atEnd"]);
  const collect = (holder) => {
    for (let each = holder; each instanceof Object; each = Object.getPrototypeOf(each)) {
      for (const name of Object.getOwnPropertyNames(each)) known.add(name);
    }
  };
  const ctx = new ir.Context();
  const instances = [ctx, ctx.tracker, ...["i8", "ptr", "[1 x i8]", "void ()"].map((text) => ir.parseType(text, ctx))];
  for (const entry of [ir, await import("sandbox-ir/passes"), await import("sandbox-ir/llvm")]) {
    for (const [name, value] of Object.entries(entry)) {
      known.add(name);
      instances.push(value, value.prototype);
    }
  }
  instances.forEach(collect);
  const ours = page("parity.md")
    .match(/[^|\n]*(?=\|$)/gm)
    .join(" ")
    .match(/`[^`]+`/g)
    .join(" ");
  // Only mixed-case words are checked, since the others may be LLVM's keywords or names of variables.
  const names = ours.replace(/\([^)]*\)/g, "").match(/\b\w*([a-z][A-Z]|[A-Z][a-z])\w*/g);
  expect(names.length).toBeGreaterThan(300);
  expect(names.filter((name) => !known.has(name))).toEqual([]);
});
