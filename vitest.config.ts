import { defineConfig } from "vitest/config";
import { WORKSPACE_ALIASES } from "./scripts/entry-points.js";
import { packIntrinsicsInVite } from "./scripts/pack-intrinsics.js";

/** The tests that drive a browser, install the package, start many programs, or work through huge or many random inputs. */
const SLOW = [
  "test/playground/page*.test.ts",
  "test/install.test.ts",
  "test/exactness/exactness.test.ts",
  "packages/ir/test/text/limits.test.ts",
  "packages/analysis/test/integer-analyses.test.ts",
  "packages/check/test/semantics.test.ts",
  "packages/cli/test/{reduce,run-and-check}.test.ts",
  "packages/passes/test/**/random*.test.ts",
  "packages/passes/test/scalar/refinement.test.ts",
  "packages/passes/test/loop-vectorize/loop-vectorize.test.ts",
];

export default defineConfig({
  plugins: [packIntrinsicsInVite],
  resolve: { alias: WORKSPACE_ALIASES },
  test: {
    projects: [
      {
        extends: true,
        test: { name: "quick", include: ["packages/*/test/**/*.test.ts", "test/**/*.test.ts"], exclude: SLOW },
      },
      { extends: true, test: { name: "slow", include: SLOW } },
    ],
    // Loading the sources anew for each file would take longer than the tests.
    isolate: false,
    // The default leaves a core free, which on two cores is half the machine.
    maxWorkers: "100%",
    testTimeout: 120_000,
    hookTimeout: 240_000,
  },
});
