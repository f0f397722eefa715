import { defineConfig } from "vitest/config";
import { WORKSPACE_ALIASES } from "./scripts/entry-points.js";
import { packIntrinsicsInVite } from "./scripts/pack-intrinsics.js";

/** The tests that drive a browser or install the package. */
const SLOW = ["test/playground/page*.test.ts", "test/install.test.ts"];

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
    // The default leaves a core free, which on two cores is half the machine.
    maxWorkers: "100%",
    testTimeout: 120_000,
    hookTimeout: 240_000,
  },
});
