import { isPlain, onlyReads } from "./choice.js";

/** Runs the command in this thread, from the smallest bundle that will do. scripts/bundle.ts names the files. */
export function runHere(args: readonly string[]): void {
  if (!isPlain(args)) import("../program.js");
  else require(onlyReads(args) ? "./plain.cjs" : "./built-in.cjs");
}
