// Importing one of Node's modules loads all that it could ever need: `node:fs` brings the streams, `node:tty` the
// sockets. That is a sixth of a small run, so the bundles get these modules when they first use them.

import type { Plugin } from "esbuild";

/** `require` loads no more than it must, and Node has loaded the rest for itself. */
const LAZY = {
  esm: /^node:(child_process|crypto|events|fs|os|path|timers\/promises|tty|util|vm|worker_threads)$/,
  cjs: /^node:(child_process|crypto|os|timers\/promises|tty)$/,
};

function facadeOf(path: string, isLazy: boolean): string {
  if (!isLazy) return `module.exports = process.getBuiltinModule("${path}");`;
  return `for (const name of "${Object.keys(process.getBuiltinModule(path) as object)}".split(","))
    Object.defineProperty(exports, name, { enumerable: true, get: () => process.getBuiltinModule("${path}")[name] });`;
}

/** It also serves commander, which is CommonJS and would find no `require` in an ES module. */
export const lazyBuiltins = (format: keyof typeof LAZY): Plugin => ({
  name: "lazy-builtins",
  setup(bundler) {
    const isLazy = (path: string): boolean => LAZY[format].test(path);
    bundler.onResolve({ filter: /^node:/ }, ({ path, kind }) =>
      isLazy(path) || (format === "esm" && kind === "require-call") ? { path, namespace: "builtin" } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: "builtin" }, ({ path }) => ({ contents: facadeOf(path, isLazy(path)) }));
  },
});
