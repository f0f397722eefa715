import { childrenOf, type Node } from "../../core/node.js";
import { globalData } from "../../core/payloads.js";
import { intrinsicAttributes, lookupIntrinsic, matchSignature } from "../../intrinsics/index.js";
import type { FunctionType } from "../../types/derived-types.js";
import type { Reporter } from "./reporter.js";

export type { Reporter } from "./reporter.js";

/** Brings a module that was just parsed up to date, as LLVM's reader does. It writes around the log. */
export function upgradeModule(module: Node, _reporter: Reporter): void {
  for (const fn of childrenOf(module)) {
    const intrinsic = fn.kind === "function" ? lookupIntrinsic(fn.name) : null;
    const type = globalData(fn).valueType as FunctionType;
    if (intrinsic === null || !matchSignature(intrinsic, type).ok) continue;
    fn.data = { ...globalData(fn), attributes: intrinsicAttributes(intrinsic, type) };
  }
}
