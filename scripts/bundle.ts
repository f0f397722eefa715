import { chmodSync, copyFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build, type Metafile, type Plugin } from "esbuild";
import manifest from "../package.json" with { type: "json" };
import { ENTRY_POINTS } from "./entry-points.js";

export const ROOT = fileURLToPath(new URL("..", import.meta.url));

/** Loading zod's many files takes as long as starting Node, so the few parts that we use are bundled. */
const BUNDLED = "zod";

/** Node imports a CommonJS package more slowly than it requires one. */
const requireCommander: Plugin = {
  name: "require-commander",
  setup(bundler) {
    bundler.onResolve({ filter: /^commander$/ }, ({ path }) => ({ path, namespace: "required" }));
    bundler.onLoad({ filter: /./, namespace: "required" }, () => ({
      contents: `import { createRequire } from "node:module";
        export const { Argument, Command, CommanderError, InvalidArgumentError, Option } =
          createRequire(import.meta.url)("commander");`,
    }));
  },
};

/** Bundles the library and the command into `folder`. Splitting gives all entry points one set of classes. */
export async function bundle(folder: string): Promise<Metafile> {
  const { metafile } = await build({
    absWorkingDir: ROOT,
    entryPoints: [
      ...ENTRY_POINTS.map(({ source, bundle }) => ({ in: source, out: bundle })),
      { in: "packages/cli/src/main.ts", out: "cli" },
      { in: "packages/cli/src/opt/plugin-hooks.ts", out: "plugin-hooks" },
    ],
    outdir: folder,
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    target: "node20",
    external: Object.keys({ ...manifest.dependencies, ...manifest.optionalDependencies }).filter(
      (name) => name !== BUNDLED,
    ),
    plugins: [requireCommander],
    // Less to scan at each start. Names stay, for stack traces and the debugger.
    minifyWhitespace: true,
    lineLimit: 120,
    metafile: true,
    logLevel: "warning",
  });
  chmodSync(join(folder, "cli.js"), 0o755);
  copyFileSync(join(ROOT, "node_modules", BUNDLED, "LICENSE"), join(folder, `LICENSE.${BUNDLED}`));
  return metafile;
}
