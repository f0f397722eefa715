import { moduleOf } from "../core/node.js";
import { fail } from "../values/checks.js";
import { IRFunction } from "../values/function.js";
import { Module } from "../values/module.js";
import { checkBody } from "./body.js";
import type { Problem } from "./report.js";
import { Run } from "./run.js";

export type { Problem } from "./report.js";

/** Every rule of LLVM IR that a module breaks. It is valid if there are none. */
export function verifyModule(module: Module): Problem[] {
  if (!(module instanceof Module)) fail(`expected a module, but got ${module}`);
  const run = new Run(module.node);
  for (let global = module.node.first; global !== null; global = global.next) checkBody(run, global);
  return run.problems;
}

/** The problems of one function: its signature, its body, and the metadata that they refer to. */
export function verifyFunction(fn: IRFunction): Problem[] {
  if (!(fn instanceof IRFunction)) fail(`expected a function, but got ${fn}`);
  const run = new Run(moduleOf(fn.node));
  checkBody(run, fn.node);
  return run.problems;
}
