// Every instcombine rule, applied alone to each of its examples, is proved or tested on all inputs.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parseModule } from "sandbox-ir";
import { formatVerdict, proveRefinement, testRefinement } from "sandbox-ir/check";
import { reversePostOrder, simplifyInstructions } from "sandbox-ir/passes";
import { expect, test } from "vitest";
import { RULES } from "../../src/utils/peephole/rules.js";

const folder = join(import.meta.dirname, "instcombine");
const examples = () => readdirSync(folder).flatMap((name) => parseModule(readFileSync(join(folder, name))).functions);
const [originals, rewritten] = [examples(), examples()];

test.each(RULES.map(({ name }) => name))(
  "%s",
  async (name) => {
    const own = rewritten.filter((fn) => fn.name.split(".")[0] === name && !fn.name.includes(".not"));
    expect(own).not.toEqual([]);
    for (const target of own) {
      const source = originals[rewritten.indexOf(target)];
      simplifyInstructions(reversePostOrder(target), { rules: [name] });
      expect(`${target}`).not.toBe(`${source}`);
      let result = await proveRefinement(source, target, { timeout: 60_000 });
      const unproved = formatVerdict(result);
      if (result.verdict === "unknown") result = testRefinement(source, target, { inputs: 257 ** 2 });
      expect(
        result.verdict === "proved" || (result.verdict === "tested" && result.exhaustive),
        `${target.name}: ${unproved}; ${formatVerdict(result)}`,
      ).toBe(true);
    }
  },
  120_000,
);
