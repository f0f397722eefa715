import { childrenOf, forEachWithMetadata, type Node } from "../../core/node.js";
import { globalData, moduleData } from "../../core/payloads.js";
import { convertModule } from "../../versions/convert.js";
import { upgradeBranchProtection } from "./branch-protection.js";
import { upgradeDebugInfo } from "./debug-info.js";
import { IntrinsicUpgrade } from "./intrinsics.js";
import { upgradeModuleFlags } from "./module-flags.js";
import type { Reporter } from "./reporter.js";
import { upgradeAccessTag } from "./tbaa.js";

/**
 * Brings a module that was just parsed up to date, as LLVM's reader does. It writes around the log.
 * `undeclared` are the functions that stand in for intrinsics that the text calls without declaring them.
 */
export function upgradeModule(module: Node, reporter: Reporter, undeclared: ReadonlySet<Node>): void {
  for (const global of childrenOf(module)) if (global.kind === "variable") upgradeSection(global);
  forEachWithMetadata(module, upgradeAccessTag);
  const intrinsics = new IntrinsicUpgrade(module, undeclared, reporter);
  intrinsics.run();
  // A file that was edited by hand, or written for LLVM 22 by way of LLVM 23, has old spellings too.
  if (moduleData(module).llvmVersion === 23) convertModule(module, 23).swap();
  // The verifier trusts this check of the functions' metadata, so no later step may change that.
  upgradeDebugInfo(module, intrinsics.brokenDebugCall, reporter);
  upgradeModuleFlags(module);
  upgradeBranchProtection(module);
}

function upgradeSection(global: Node): void {
  const data = globalData(global);
  if (!data.section.startsWith("__DATA, __objc_catlist")) return;
  const parts = data.section.split(",").map((part) => part.trim());
  global.data = { ...data, section: parts.join() };
}
