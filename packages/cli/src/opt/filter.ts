// -filter-print-funcs

import type { IRFunction, Module } from "sandbox-ir";
import { Failure, WRONG_CALL } from "../failure.js";
import type { OptOptions } from "./options.js";

export function isShown(fn: IRFunction, { filterPrintFuncs }: OptOptions): boolean {
  return filterPrintFuncs?.includes(fn.name) ?? true;
}

export function shownFunctions(module: Module, options: OptOptions): IRFunction[] {
  return module.functions.filter((fn) => !fn.isDeclaration && isShown(fn, options));
}

/** A mistyped name would otherwise look like a pipeline that changed nothing. */
export function checkFilter(module: Module, { filterPrintFuncs = [] }: OptOptions): void {
  const unknown = filterPrintFuncs.find((name) => module.getFunction(name) === null);
  if (unknown !== undefined)
    throw new Failure(`-filter-print-funcs: there is no function @${unknown} in ${module.name}`, WRONG_CALL);
}
