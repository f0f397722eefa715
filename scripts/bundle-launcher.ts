// Builds cli.cjs, the scripts that it runs, and their code caches.

import { execFileSync } from "node:child_process";
import { chmodSync, rmSync } from "node:fs";
import { devNull } from "node:os";
import { join } from "node:path";
import { type BuildOptions, build, type Plugin } from "esbuild";
import { type CommandScript, SCRIPTS } from "../packages/cli/src/scripts.js";

/** One call of `opt` for each script. */
const TRAINING_RUNS = [["scripts/training/sample.ll"], ["scripts/training/sample.ll", "-passes=mem2reg,default"]];

/** These modules each take a tenth as long to load as Node does to start, and a small run calls none of them. */
const LAZY_FUNCTIONS: Readonly<Record<string, string>> = {
  "node:child_process": "spawnSync",
  "node:tty": "isatty",
  "node:v8": "setFlagsFromString",
};

const lazyBuiltins: Plugin = {
  name: "lazy-builtins",
  setup(bundler) {
    bundler.onResolve({ filter: /^node:/ }, ({ path, namespace }) =>
      namespace !== "lazy" && path in LAZY_FUNCTIONS ? { path, namespace: "lazy" } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: "lazy" }, ({ path }) => {
      const name = LAZY_FUNCTIONS[path];
      return { contents: `export const ${name} = (...args) => require("${path}").${name}(...args);` };
    });
  },
};

const onlyModulesOf = ({ modules }: CommandScript): Plugin => ({
  name: "only-its-modules",
  setup(bundler) {
    bundler.onResolve({ filter: /./ }, ({ path, kind }) =>
      kind === "dynamic-import" && !modules.includes(path) ? { path, external: true } : undefined,
    );
  },
});

export async function bundleLauncher(folder: string, common: BuildOptions & { absWorkingDir: string }): Promise<void> {
  const [launcher, trainer] = [join(folder, "cli.cjs"), join(folder, "train.cjs")];
  await build({ ...common, entryPoints: ["packages/cli/src/launch.ts"], outfile: launcher, external: ["./main.js"] });
  chmodSync(launcher, 0o755);
  for (const script of SCRIPTS) {
    await build({
      ...common,
      entryPoints: ["packages/cli/src/main.ts"],
      outfile: join(folder, `${script.name}.script`),
      format: "cjs",
      define: { "import.meta.url": "scriptUrl" },
      banner: { js: '(function (require, scriptUrl) {"use strict";' },
      footer: { js: "})" },
      plugins: [lazyBuiltins, onlyModulesOf(script)],
    });
  }
  await build({ ...common, entryPoints: ["scripts/training/train.ts"], outfile: trainer });
  for (const [file, ...flags] of TRAINING_RUNS) {
    const args = [trainer, "opt", join(common.absWorkingDir, file), "-o", devNull, ...flags];
    execFileSync(process.execPath, args, { cwd: folder, stdio: "inherit" });
  }
  rmSync(trainer);
}
