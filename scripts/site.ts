import { appendFileSync, readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { build, type Plugin } from "vite";
import { ROOT } from "./bundle.js";
import { WORKSPACE_ALIASES } from "./entry-points.js";
import { packIntrinsicsInVite } from "./pack-intrinsics.js";

const PACKAGE_FOLDER = /^.*node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/;

/** Builds the playground into `folder`. Its addresses are relative, so it can be hosted under any path. */
export async function buildSite(folder: string): Promise<void> {
  const workerPackages = new Set<string>();
  const noteModules: Plugin = {
    name: "note-modules",
    renderChunk(_, { moduleIds }) {
      for (const id of moduleIds) {
        const folder = PACKAGE_FOLDER.exec(id)?.[0];
        if (folder !== undefined) workerPackages.add(folder);
      }
    },
  };
  await build({
    configFile: false,
    root: join(ROOT, "packages/playground"),
    base: "./",
    mode: "production",
    logLevel: "warn",
    resolve: { alias: WORKSPACE_ALIASES },
    worker: {
      plugins: () => [noteModules, packIntrinsicsInVite],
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
      // An older target would rewrite light-dark(), which the theme switch relies on.
      cssTarget: ["chrome123", "firefox125", "safari17.5"],
      license: { fileName: "LICENSES.md" },
      chunkSizeWarningLimit: 2000,
      reportCompressedSize: false,
      rolldownOptions: { checks: { bundlerTimings: false } },
    },
  });
  // Vite lists the licences of the page's packages, but not those of a worker's.
  for (const path of [...workerPackages].sort()) {
    for (const file of readdirSync(path).filter((name) => /^licen[cs]e/i.test(name)))
      appendFileSync(
        join(folder, "LICENSES.md"),
        `\n## ${basename(path)}\n\n${readFileSync(join(path, file), "utf8")}`,
      );
  }
}
