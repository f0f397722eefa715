import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { type BuildOptions, build, type Metafile, type Plugin } from "esbuild";
import manifest from "../package.json" with { type: "json" };
import { ENTRY_POINTS } from "./entry-points.js";
import { lazyBuiltins } from "./lazy-builtins.js";
import { packIntrinsicsInEsbuild } from "./pack-intrinsics.js";

export const ROOT = fileURLToPath(new URL("..", import.meta.url));

/** Loading their many files takes longer than a small run, so the parts that we use are bundled. */
const BUNDLED = ["commander", "zod"];

const SHARED = {
  absWorkingDir: ROOT,
  bundle: true,
  platform: "node",
  target: "node20",
  format: "esm",
  external: Object.keys({ ...manifest.dependencies, ...manifest.optionalDependencies }).filter(
    (name) => !BUNDLED.includes(name),
  ),
  // Less to scan at each start. Names stay, for stack traces and the debugger.
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 120,
  logLevel: "warning",
  plugins: [packIntrinsicsInEsbuild, lazyBuiltins],
} satisfies BuildOptions;

/** Leaves out all that is loaded on demand. */
const withoutLazyParts: Plugin = {
  name: "without-lazy-parts",
  setup: (bundler) =>
    bundler.onResolve({ filter: /./ }, ({ kind }) => (kind === "dynamic-import" ? { external: true } : undefined)),
};

/** Each is one file, with only what it needs. A chunk holds whatever any entry point needs, and takes time to find. */
async function bundleQuickStarts(folder: string): Promise<void> {
  await build({ ...SHARED, entryPoints: ["packages/cli/src/main.ts"], outdir: folder });
  await build({
    ...SHARED,
    entryPoints: ["packages/cli/src/plain.ts"],
    outfile: join(folder, "plain.cjs"),
    format: "cjs",
    // It runs no user's code, and shows no stack trace.
    minifyIdentifiers: true,
    plugins: [withoutLazyParts, ...SHARED.plugins],
  });
}

/** Bundles the library and the command into `folder`. Splitting gives all entry points one set of classes. */
export async function bundle(folder: string): Promise<Metafile> {
  const { metafile } = await build({
    ...SHARED,
    entryPoints: [
      ...ENTRY_POINTS.map(({ source, bundle }) => ({ in: source, out: bundle })),
      { in: "packages/cli/src/program.ts", out: "program" },
      { in: "packages/cli/src/thread/start.ts", out: "start-worker" },
      { in: "packages/cli/src/thread/worker.ts", out: "worker" },
      { in: "packages/cli/src/opt/plugin-hooks.ts", out: "plugin-hooks" },
    ],
    outdir: folder,
    splitting: true,
    metafile: true,
  });
  await bundleQuickStarts(folder);
  for (const name of BUNDLED)
    copyFileSync(join(ROOT, "node_modules", name, "LICENSE"), join(folder, `LICENSE.${name}`));
  return metafile;
}
