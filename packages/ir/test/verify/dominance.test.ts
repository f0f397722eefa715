import fc from "fast-check";
import { parseModule, verifyModule } from "sandbox-ir";
import { expect, test } from "vitest";

function reachable(successors, avoided) {
  const seen = new Set(avoided === 0 ? [] : [0]);
  for (const block of seen) for (const next of successors[block]) if (next !== avoided) seen.add(next);
  return seen;
}

const graphs = fc.integer({ min: 2, max: 14 }).chain((size) => {
  const targets = fc.array(fc.integer({ min: 1, max: size - 1 }), { maxLength: 3 });
  return fc.array(targets, { minLength: size, maxLength: size });
});

test("a use is reported exactly when a path reaches it around its definition", () => {
  fc.assert(
    fc.property(graphs, (successors) => {
      const blocks = successors.map((targets, b) => {
        const uses = successors.map((_, d) => `%use.${b}.${d} = freeze i8 %v${d}`).join("\n");
        return `b${b}:\n%v${b} = freeze i8 0\n${uses}\nindirectbr ptr null, [${targets.map((t) => `label %b${t}`)}]`;
      });
      const expected = successors.flatMap((_, d) => [...reachable(successors, d)].map((b) => `use.${b}.${d}`));
      const problems = verifyModule(parseModule(`define void @f() {\n${blocks.join("\n")}\n}`));
      expect(problems.map(({ value }) => value.name).sort()).toEqual(expected.sort());
    }),
    { seed: 1, numRuns: 200 },
  );
});
