import { expect, test } from "vitest";
import { Mutator, readFixtures, tryText } from "./mutations.js";

// scripts/checks/fuzz-text.ts runs more seeds, and prints the mutant of any one.
test("a damaged fixture is refused, or prints and reads back", () => {
  const mutator = new Mutator(readFixtures("current", "old").map(([, text]) => text));
  const outcomes = new Set();
  for (let seed = 0; seed < 2000; seed++) {
    expect(() => outcomes.add(tryText(mutator.mutant(seed))), `seed ${seed}`).not.toThrow();
  }
  expect(outcomes).toEqual(new Set(["refused", "invalid", "valid"]));
});
