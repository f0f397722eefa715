// -load-pass-plugin

import { realpathSync } from "node:fs";
import nodeModule, { type ResolveHook } from "node:module";
import { pathToFileURL } from "node:url";
import type { Pass, PassRegistry } from "sandbox-ir/passes";
import { register as registerTypeScript } from "tsx/esm/api";
import { Failure, onFile } from "../failure.js";
import { placeOf } from "./place.js";
import { resolveSync } from "./plugin-hooks.js";

/** What the types of Node 20 lack. */
interface SynchronousHooks {
  registerHooks(hooks: { resolve: ResolveHook }): void;
}

const RUN_METHODS = ["runOnModule", "runOnFunction", "runOnRegion"];

function isPass(value: unknown): value is Pass {
  return typeof value === "object" && value !== null && RUN_METHODS.some((method) => method in value);
}

async function loadPlugin(path: string, registry: PassRegistry): Promise<void> {
  const url = pathToFileURL(onFile("read", path, () => realpathSync(path))).href;
  if (!/\.m?[tj]s$/.test(url))
    throw new Failure(`cannot load ${path}: a plug-in is an ES module in a .ts, .mts, .js or .mjs file`);
  try {
    const exported = Object.values(await import(url));
    const passes = new Set(exported.flat().filter(isPass));
    if (passes.size === 0)
      throw new Failure('it exports no pass. Write: export default definePass({ name: "…", runOnFunction(fn) { … } })');
    for (const pass of passes) registry.add(pass);
  } catch (error) {
    throw new Failure(`cannot load ${path}: ${error instanceof Error ? error.message : error}${placeOf(error)}`);
  }
}

/** Node 26 deprecates `register`. Before it, tsx may use `register`, and hooks of the two kinds do not chain in order. */
function registerHooks(): void {
  if (Number.parseInt(process.versions.node, 10) < 26) nodeModule.register(new URL("plugin-hooks.js", import.meta.url));
  else (nodeModule as unknown as SynchronousHooks).registerHooks({ resolve: resolveSync });
}

/** Adds every pass that the files export, alone or in an array. */
export async function loadPlugins(paths: readonly string[], registry: PassRegistry): Promise<void> {
  // Ours come first, so that tsx builds on their answers.
  registerHooks();
  registerTypeScript({ tsconfig: false });
  for (const path of paths) await loadPlugin(path, registry);
}
