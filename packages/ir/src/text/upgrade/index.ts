import { childrenOf, type Node } from "../../core/node.js";
import { globalData } from "../../core/payloads.js";
import { upgradeBranchProtection } from "./branch-protection.js";
import { upgradeDebugInfo } from "./debug-info.js";
import { IntrinsicUpgrade } from "./intrinsics.js";
import { upgradeModuleFlags } from "./module-flags.js";
import type { Reporter } from "./reporter.js";
import { upgradeAccessTag } from "./tbaa.js";

/** What the parser has met on its way. */
export interface Sightings {
  /** The instructions with `!tbaa`. */
  readonly tagged: Node[];
  /** Whether there was any debug-info node, attachment or record. */
  debugInfo: boolean;
}

/**
 * Brings a module that was just parsed up to date, as LLVM's reader does. It writes around the log.
 * `undeclared` are the functions that stand in for intrinsics that the text calls without declaring them.
 */
export function upgradeModule(module: Node, reporter: Reporter, undeclared: ReadonlySet<Node>, seen: Sightings): void {
  const globals = childrenOf(module);
  for (const global of globals) if (global.kind === "variable") upgradeSection(global);
  for (const instruction of seen.tagged) upgradeAccessTag(instruction);
  const inBodies = seen.debugInfo || globals.some(({ name }) => name.startsWith("llvm.dbg."));
  const intrinsics = new IntrinsicUpgrade(module, undeclared, reporter);
  intrinsics.run();
  upgradeDebugInfo(module, intrinsics.brokenDebugCall, inBodies, reporter);
  upgradeModuleFlags(module);
  upgradeBranchProtection(module);
}

function upgradeSection(global: Node): void {
  const data = globalData(global);
  if (!data.section.startsWith("__DATA, __objc_catlist")) return;
  const parts = data.section.split(",").map((part) => part.trim());
  global.data = { ...data, section: parts.join() };
}
