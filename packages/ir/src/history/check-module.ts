import type { Node } from "../core/node.js";
import { fail } from "../values/checks.js";
import { Module } from "../values/module.js";

export function checkModule(module: Module): Node {
  if (module instanceof Module) return module.node;
  return fail(`expected a module, but got ${(module as object | undefined)?.constructor?.name ?? module}`);
}
