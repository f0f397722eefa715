import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parseModule, verifyModule } from "sandbox-ir";
import { reversePostOrder, simplifyInstructions } from "sandbox-ir/passes";
import { expect, test } from "vitest";
import { RULES } from "../../src/utils/peephole/rules.js";

const folder = join(import.meta.dirname, "instcombine");
const examples = readdirSync(folder).flatMap((name) => parseModule(readFileSync(join(folder, name))).functions);

test.each(RULES.map(({ name }) => name))(
  "%s applies, alone, to its examples and not to its counterexamples",
  (name) => {
    const own = examples.filter((fn) => fn.name.split(".")[0] === name);
    expect(own.map((fn) => fn.name)).toContain(name);
    for (const fn of own) {
      const applied = [];
      simplifyInstructions(reversePostOrder(fn), { rules: [name], onRewrite: (each) => applied.push(each) });
      expect(applied.includes(name), fn.name).toBe(!fn.name.includes(".not"));
      expect(verifyModule(fn.parent)).toEqual([]);
    }
  },
);

test("no two rules share a name", () => {
  expect(new Set(RULES.map(({ name }) => name)).size).toBe(RULES.length);
});
