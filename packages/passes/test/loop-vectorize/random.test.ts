// A slice of scripts/checks/random-loops.ts.

import { expect, test } from "vitest";
import { describeWithLLVM } from "../../../../test/support/llvm.js";
import { TESTED, tryProgram } from "../../../../test/support/vector-loops/trial.js";

describeWithLLVM("random loops", () => {
  test.each([1, 3])("are vectorized correctly with seed %i", (seed) => {
    const counts = new Map();
    expect(tryProgram(seed, 5, 16, counts)?.message).toBeUndefined();
    expect(counts.get(TESTED)).toBeGreaterThan(1);
  });
}, ["lli"]);
