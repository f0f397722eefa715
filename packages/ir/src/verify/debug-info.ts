// The rules of debug info stand apart, because LLVM's reader drops debug info that breaks them and
// keeps the rest of the module.

import type { IdTable } from "../core/id-table.js";
import type { Node } from "../core/node.js";
import { moduleData } from "../core/payloads.js";
import type { MDNode } from "../metadata/metadata.js";
import { nameText } from "../text/escape.js";
import { refText } from "../text/print.js";
import { FunctionDebugCheck } from "./debug/function-check.js";
import { debugNodeProblem } from "./debug/nodes.js";
import { attachmentsNamed, isNode } from "./metadata-queries.js";
import { MetadataWalk } from "./metadata-walk.js";
import type { Problem } from "./report.js";
import { Run } from "./run.js";

/** The metadata that was found right as a module was read. That holds while its context is at the same version. */
const checkedOnReading = new WeakMap<Node, { readonly version: number; readonly seen: IdTable }>();

/** Gives the problems of the debug info of a module that is being read, and no others. The rest need not be valid. */
export function checkOnReading(module: Node): Problem[] {
  const { problems, seen } = walkAll(module, false);
  if (problems.length > 0) return walkAll(module, true).problems;
  checkedOnReading.set(module, { version: module.graph.tracker.version, seen });
  return problems;
}

/** What `checkOnReading` has walked, if the functions need not be walked again. The caller may add to it. */
export function takeCheckedMetadata(module: Node): IdTable | undefined {
  const checked = checkedOnReading.get(module);
  const { version, isNotifying } = module.graph.tracker;
  checkedOnReading.delete(module);
  return checked?.version === version && !isNotifying ? checked.seen : undefined;
}

function walkAll(module: Node, debugOnly: boolean): Run {
  const walk = new MetadataWalk(new Run(module), debugOnly);
  for (let global = module.first; global !== null; global = global.next) {
    if (global.kind === "function") new FunctionDebugCheck(walk, global).check();
  }
  checkModuleDebugInfo(walk, module);
  return walk.run;
}

/** All but the functions, which must have been walked before. */
export function checkModuleDebugInfo(walk: MetadataWalk, module: Node): void {
  const { run } = walk;
  for (const [name, nodes] of moduleData(module).namedMetadata) {
    const listsUnits = name === "llvm.dbg.cu";
    if (name.startsWith("llvm.dbg.") && !listsUnits) {
      run.add(
        module,
        `!${nameText(name)} is unknown: the only name that starts with llvm.dbg is llvm.dbg.cu`,
        nodes[0],
      );
    }
    for (const node of nodes) {
      if (listsUnits && node.form !== "DICompileUnit")
        run.add(node, `!llvm.dbg.cu may list only compile units, but has a ${node.form}`);
      walk.visit(node, true, node);
    }
  }
  for (let global = module.first; global !== null; global = global.next) {
    if (global.kind !== "function")
      for (const node of attachmentsNamed(global, "dbg")) checkGlobalDebugInfo(run, global, node);
  }
}

function checkGlobalDebugInfo(run: Run, global: Node, attached: MDNode): void {
  if (global.kind === "ifunc") run.add(global, `the ifunc ${refText(global)} cannot have !dbg`);
  else if (attached.form !== "DIGlobalVariableExpression")
    run.add(global, `the !dbg of ${refText(global)} must be a DIGlobalVariableExpression`);
  // LLVM looks no deeper than this into a variable that no compile unit lists.
  else
    for (const node of [attached, ...attached.values])
      if (isNode(node) && run.seen.add(node.id)) run.check(node, debugNodeProblem(run, node), global);
}
