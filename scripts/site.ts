import { join } from "node:path";
import { build } from "vite";
import { ROOT } from "./bundle.js";
import { ENTRY_POINTS } from "./entry-points.js";

/** Builds the playground into `folder`. Its addresses are relative, so it can be hosted under any path. */
export async function buildSite(folder: string): Promise<void> {
  await build({
    configFile: false,
    root: join(ROOT, "packages/playground"),
    base: "./",
    mode: "production",
    logLevel: "warn",
    resolve: {
      alias: ENTRY_POINTS.map(({ specifier, source }) => ({
        find: new RegExp(`^${specifier}$`),
        replacement: join(ROOT, source),
      })),
    },
    worker: {
      rolldownOptions: {
        // Only a proof loads the solver, and the page makes none.
        external: ["z3-solver"],
        // Scripts may print the names of classes.
        output: { minify: { mangle: false } },
      },
    },
    build: {
      outDir: folder,
      emptyOutDir: true,
      target: "es2022",
      license: { fileName: "LICENSES.md" },
      chunkSizeWarningLimit: 2000,
      reportCompressedSize: false,
      rolldownOptions: { checks: { bundlerTimings: false } },
    },
  });
}
