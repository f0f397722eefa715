import { copyFileSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { type BuildOptions, build, type Metafile, type Plugin } from "esbuild";
import manifest from "../package.json" with { type: "json" };
import { ENTRY_POINTS } from "./entry-points.js";
import { lazyBuiltins } from "./lazy-builtins.js";
import { intrinsicsInFiles, packIntrinsicsInEsbuild } from "./pack-intrinsics.js";

export const ROOT = fileURLToPath(new URL("..", import.meta.url));

/** Loading their many files takes longer than a small run, so the parts that we use are bundled. */
const BUNDLED = ["commander", "zod"];

const SHARED = {
  absWorkingDir: ROOT,
  bundle: true,
  platform: "node",
  target: "node20",
  external: Object.keys({ ...manifest.dependencies, ...manifest.optionalDependencies }).filter(
    (name) => !BUNDLED.includes(name),
  ),
  // Less to scan at each start. Names stay, for stack traces and the debugger.
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 120,
  logLevel: "warning",
} satisfies BuildOptions;

/** Leaves out what is loaded on demand. Of that, thread/choice.ts lets a call reach only program.js and the .cjs files. */
const withoutLazyParts: Plugin = {
  name: "without-lazy-parts",
  setup: (bundler) =>
    bundler.onResolve({ filter: /./ }, ({ kind, path }) =>
      kind === "dynamic-import" || path.endsWith(".cjs") ? { path: `./${basename(path)}`, external: true } : undefined,
    ),
};

/** Each is one file, with only what it needs. A chunk holds whatever any entry point needs, and takes time to find. */
async function bundleQuickStarts(folder: string): Promise<void> {
  await build({
    ...SHARED,
    entryPoints: {
      cli: "packages/cli/src/main.ts",
      "start-worker": "packages/cli/src/thread/start.ts",
      worker: "packages/cli/src/thread/worker.ts",
      plain: "packages/cli/src/plain.ts",
      "built-in": "packages/cli/src/built-in.ts",
    },
    outdir: folder,
    format: "cjs",
    outExtension: { ".js": ".cjs" },
    // They hold no code that a user's plug-in calls, and show no stack trace.
    minifyIdentifiers: true,
    plugins: [withoutLazyParts, intrinsicsInFiles(folder), lazyBuiltins("cjs")],
  });
}

/** Bundles the library and the command into `folder`. Splitting gives all entry points one set of classes. */
export async function bundle(folder: string): Promise<Metafile> {
  const { metafile } = await build({
    ...SHARED,
    entryPoints: [
      ...ENTRY_POINTS.map(({ source, bundle }) => ({ in: source, out: bundle })),
      { in: "packages/cli/src/program.ts", out: "program" },
      { in: "packages/cli/src/opt/plugin-hooks.ts", out: "plugin-hooks" },
    ],
    outdir: folder,
    format: "esm",
    splitting: true,
    plugins: [packIntrinsicsInEsbuild, lazyBuiltins("esm")],
    metafile: true,
  });
  await bundleQuickStarts(folder);
  for (const name of BUNDLED)
    copyFileSync(join(ROOT, "node_modules", name, "LICENSE"), join(folder, `LICENSE.${name}`));
  return metafile;
}
