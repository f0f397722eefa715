// Importing one of Node's modules loads all that it could ever need: `node:fs` brings the streams, `node:tty` the
// sockets. That is a sixth of a small run, so the bundles get these modules when they first use them.

import type { Plugin } from "esbuild";

const LAZY = /^node:(child_process|crypto|events|fs|os|path|timers\/promises|tty|util|vm|worker_threads)$/;

function facadeOf(path: string): string {
  if (!LAZY.test(path)) return `module.exports = process.getBuiltinModule("${path}");`;
  return `for (const name of "${Object.keys(process.getBuiltinModule(path) as object)}".split(","))
    Object.defineProperty(exports, name, { enumerable: true, get: () => process.getBuiltinModule("${path}")[name] });`;
}

/** It also serves commander, which is CommonJS and would find no `require` in an ES module. */
export const lazyBuiltins: Plugin = {
  name: "lazy-builtins",
  setup(bundler) {
    bundler.onResolve({ filter: /^node:/ }, ({ path, kind }) =>
      kind === "require-call" || LAZY.test(path) ? { path, namespace: "builtin" } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: "builtin" }, ({ path }) => ({ contents: facadeOf(path) }));
  },
};
