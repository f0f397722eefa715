// Every instcombine rule, applied alone to each of its examples, is proved or tested on all inputs.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parseModule } from "sandbox-ir";
import { formatVerdict, proveRefinement, testRefinement } from "sandbox-ir/check";
import { expect, test } from "vitest";
import { reversePostOrder } from "../packages/passes/src/analysis/cfg.js";
import { combine } from "../packages/passes/src/scalar/instcombine/combine.js";
import { RULES } from "../packages/passes/src/scalar/instcombine/rules.js";

const folder = join(import.meta.dirname, "passes/instcombine");
const examples = () => readdirSync(folder).flatMap((name) => parseModule(readFileSync(join(folder, name))).functions);
const [originals, rewritten] = [examples(), examples()];

test.each(RULES.map((rule) => [rule.name, rule]))(
  "%s",
  async (name, rule) => {
    const own = rewritten.filter((fn) => fn.name.split(".")[0] === name && !fn.name.includes(".not"));
    expect(own).not.toEqual([]);
    for (const target of own) {
      const source = originals[rewritten.indexOf(target)];
      combine(reversePostOrder(target), { rules: [rule] });
      expect(`${target}`).not.toBe(`${source}`);
      let result = await proveRefinement(source, target, { timeout: 60_000 });
      const unproved = formatVerdict(result);
      if (result.verdict === "unknown") result = testRefinement(source, target, { inputs: 257 ** 2 });
      expect(
        result.verdict === "proved" || result.exhaustive,
        `${target.name}: ${unproved}; ${formatVerdict(result)}`,
      ).toBe(true);
    }
  },
  120_000,
);
