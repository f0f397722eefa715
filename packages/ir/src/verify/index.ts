// The verifier. It changes nothing, accepts IR in any state, and goes on after a problem.

import type { IdTable } from "../core/id-table.js";
import { moduleOf, type Node } from "../core/node.js";
import { fail } from "../values/checks.js";
import { IRFunction } from "../values/function.js";
import { Module } from "../values/module.js";
import { moduleAdditions } from "../versions/additions.js";
import { BodyCheck } from "./body.js";
import { FunctionDebugCheck } from "./debug/function-check.js";
import { checkModuleDebugInfo, takeCheckedMetadata } from "./debug-info.js";
import { checkFunctionHeader } from "./functions.js";
import { checkGlobal } from "./globals.js";
import { MetadataWalk } from "./metadata-walk.js";
import { checkModuleMetadata } from "./module-metadata.js";
import type { Problem } from "./report.js";
import { Run } from "./run.js";
import { additionsProblem, checkVersionOf } from "./version.js";

export type { Problem } from "./report.js";

/**
 * The metadata that `verifyFunction` found right, while nothing outside function bodies
 * has changed. Each function reaches most of a module's debug info, which would make a loop quadratic.
 */
const vouched = new WeakMap<Node, { readonly stamp: number; readonly seen: IdTable }>();

/** Every rule of LLVM IR that a module breaks, in the order of its text. It is valid if there are none. */
export function verifyModule(module: Module): Problem[] {
  if (!(module instanceof Module)) fail(`expected a module, but got ${module}`);
  const checked = takeCheckedMetadata(module.node);
  const run = new Run(module.node, checked);
  const walk = new MetadataWalk(run, false);
  for (let global = module.node.first; global !== null; global = global.next) {
    checkCode(run, global);
    if (global.kind === "function" && checked === undefined) new FunctionDebugCheck(walk, global).check();
  }
  run.check(module.node, additionsProblem(run, moduleAdditions(module.node)));
  checkModuleDebugInfo(walk, module.node);
  checkModuleMetadata(run, module.node);
  return run.sorted();
}

/** The problems of one function: its header, its body, and the metadata and constants that they refer to. */
export function verifyFunction(fn: IRFunction): Problem[] {
  if (!(fn instanceof IRFunction)) fail(`expected a function, but got ${fn}`);
  if (fn.isErased) fail(`cannot verify ${fn.ref}: it was erased`);
  const { graph } = fn.node;
  const module = moduleOf(fn.node);
  const owner = module ?? fn.node;
  const stamp = graph.read(graph.outside);
  const known = vouched.get(owner);
  const run = new Run(module, known?.stamp === stamp ? known.seen : undefined);
  vouched.delete(owner);
  checkCode(run, fn.node);
  new FunctionDebugCheck(new MetadataWalk(run, false), fn.node).check();
  if (run.problems.length === 0) vouched.set(owner, { stamp, seen: run.seen });
  return run.sorted();
}

/** A global and its body, without the metadata that they refer to. */
function checkCode(run: Run, global: Node): void {
  checkGlobal(run, global);
  checkVersionOf(run, global);
  if (global.kind !== "function") return;
  checkFunctionHeader(run, global);
  new BodyCheck(run, global).check();
}
