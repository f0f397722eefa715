import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build, type Metafile, type Plugin } from "esbuild";
import manifest from "../package.json" with { type: "json" };
import { ENTRY_POINTS } from "./entry-points.js";
import { packIntrinsicsInEsbuild } from "./pack-intrinsics.js";

export const ROOT = fileURLToPath(new URL("..", import.meta.url));

/** Loading their many files takes longer than a small run, so the parts that we use are bundled. */
const BUNDLED = ["commander", "zod"];

/** commander is CommonJS, and an ES module has no `require` for Node's own modules. */
const importBuiltins: Plugin = {
  name: "import-builtins",
  setup(bundler) {
    bundler.onResolve({ filter: /^node:/ }, ({ path, kind }) =>
      kind === "require-call" ? { path, namespace: "builtin" } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: "builtin" }, ({ path }) => ({
      contents: `import builtin from "${path}"; module.exports = builtin;`,
    }));
  },
};

/** Bundles the library and the command into `folder`. Splitting gives all entry points one set of classes. */
export async function bundle(folder: string): Promise<Metafile> {
  const { metafile } = await build({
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
    entryPoints: [
      ...ENTRY_POINTS.map(({ source, bundle }) => ({ in: source, out: bundle })),
      { in: "packages/cli/src/main.ts", out: "main" },
      { in: "packages/cli/src/thread/worker.ts", out: "worker" },
      { in: "packages/cli/src/opt/plugin-hooks.ts", out: "plugin-hooks" },
    ],
    outdir: folder,
    splitting: true,
    format: "esm",
    plugins: [packIntrinsicsInEsbuild, importBuiltins],
    metafile: true,
  });
  for (const name of BUNDLED)
    copyFileSync(join(ROOT, "node_modules", name, "LICENSE"), join(folder, `LICENSE.${name}`));
  return metafile;
}
