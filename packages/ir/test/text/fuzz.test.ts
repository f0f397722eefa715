import { parseModule, printModule } from "sandbox-ir";
import { expect, test } from "vitest";
import { Mutator, readFixtures, tryText } from "./mutations.js";

// scripts/checks/fuzz-text.ts runs more seeds, and prints the mutant of any one.
test.each([
  [["current", "old"], 2000, 10],
  [["llvm-23"], 800, 0],
])("a damaged fixture of %s is refused, or prints and reads back", (folders, count, invalid) => {
  const mutator = new Mutator(readFixtures(...folders).map(([, text]) => text));
  const counts = { refused: 0, invalid: 0, valid: 0 };
  for (let seed = 0; seed < count; seed++) {
    expect(() => counts[tryText(mutator.mutant(seed))]++, `seed ${seed}`).not.toThrow();
  }
  // Only the valid ones are read back, so a mutator that broke nearly every text would test little.
  expect(counts.valid).toBeGreaterThan(count / 10);
  expect(counts.invalid).toBeGreaterThan(invalid);
  expect(counts.refused).toBeGreaterThan(count / 10);
});

test("a required field is printed even when it is empty", () => {
  const label = '!0 = !DILabel(scope: !1, name: "", file: null, line: 0)';
  expect(printModule(parseModule(`!a = !{!0}\n${label}\n!1 = distinct !DISubprogram(spFlags: 0)`))).toContain(label);
});
