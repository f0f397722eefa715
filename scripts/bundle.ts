import { chmodSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build, type Metafile } from "esbuild";
import manifest from "../package.json" with { type: "json" };
import { ENTRY_POINTS } from "./entry-points.js";

export const ROOT = fileURLToPath(new URL("..", import.meta.url));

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
    external: Object.keys({ ...manifest.dependencies, ...manifest.optionalDependencies }),
    metafile: true,
    logLevel: "warning",
  });
  chmodSync(join(folder, "cli.js"), 0o755);
  return metafile;
}
