import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";
import { WORKSPACE_ENTRIES } from "./scripts/entry-points.js";

export default defineConfig({
  resolve: {
    alias: WORKSPACE_ENTRIES.map(({ specifier, source }) => ({
      find: new RegExp(`^${specifier}$`),
      replacement: fileURLToPath(new URL(source, import.meta.url)),
    })),
  },
  test: {
    include: ["packages/*/test/**/*.test.ts", "test/**/*.test.ts"],
    // The default leaves a core free, which on two cores is half the machine.
    maxWorkers: "100%",
    testTimeout: 120_000,
    hookTimeout: 240_000,
  },
});
