import { ATTACHMENTS } from "../core/changes.js";
import { erase, setField } from "../core/edits.js";
import { type Edge, ERASED, GLOBAL, type Node, usesOf } from "../core/node.js";
import type { Instruction } from "../instructions/instruction.js";
import { dropPair } from "../instructions/phi.js";
import { describe } from "../text/print.js";
import type { BasicBlock } from "../values/basic-block.js";
import { checkUnused, fail, nodeOf, usable, usableAs, usableConstant } from "../values/checks.js";
import type { Constant } from "../values/constants.js";
import type { IRFunction } from "../values/function.js";
import type { GlobalValue } from "../values/global-value.js";

/**
 * Erases instructions, blocks and globals that may use each other. Phis that stay lose their entries
 * for the erased blocks; nothing else that stays may use any of it.
 */
export function eraseTogether(values: Iterable<Instruction | BasicBlock | GlobalValue>): void {
  const handles = [...values];
  if (handles.length === 0) return;
  const { graph } = nodeOf(handles[0]);
  const doomed = new Set(handles.map((value) => usable(graph, value)));
  /** Found from the blocks, since a phi may have far more entries than it loses. */
  const entries: Edge[] = [];
  for (const node of doomed) {
    if (node.kind === "block") {
      for (const use of usesOf(node)) {
        const isEntry = use.user.op.format === "phi" && use.index % 2 === 1;
        if (isEntry && !doomed.has(use.user) && !doomed.has(use.user.parent as Node)) entries.push(use);
      }
    } else if (node.kind !== "instruction" && (node.state & GLOBAL) === 0) {
      fail(`cannot erase ${describe(node)}: it is not an instruction, a block or a global`);
    }
  }
  graph.tracker.atomically(() => {
    // From the back, so that fewer entries move.
    for (const { user, index } of entries.sort((a, b) => b.index - a.index)) dropPair(user, index - 1);
    for (const node of doomed) checkUnused(node, doomed);
    for (const node of doomed) if ((node.state & ERASED) === 0) erase(node);
  });
}

/** Turns a function into an external declaration, without personality, comdat or metadata. */
export function deleteBody(fn: IRFunction): void {
  const node = usableAs(nodeOf(fn).graph, fn, "function");
  if (fn.isDeclaration) return;
  node.graph.tracker.atomically(() => {
    fn.setPersonality(null);
    fn.setPrefixData(null);
    fn.setPrologueData(null);
    eraseTogether(fn.blocks);
    fn.setLinkage("external");
    fn.setComdat(null);
    if (node.attachments !== null) setField(node, ATTACHMENTS, null);
  });
}

/** Makes everything refer to `replacement`, and erases a global. A replacement that is an unnamed global takes its name. */
export function replaceGlobal(global: GlobalValue, replacement: Constant): void {
  const node = nodeOf(global);
  if ((node.state & GLOBAL) === 0) fail(`expected a global, but got ${describe(node)}`);
  const other = usableConstant(node.graph, replacement, node.type);
  if (other === node) fail(`cannot replace ${describe(node)} with itself`);
  if ((other.state & GLOBAL) !== 0 && other.parent !== node.parent) {
    fail(`cannot replace ${describe(node)} with ${describe(other)}, which is in another module`);
  }
  node.graph.tracker.atomically(() => {
    // Addresses of its own blocks could not follow the replacement.
    if (node.kind === "function") deleteBody(global as IRFunction);
    global.replaceAllUsesWith(replacement);
    global.eraseFromParent();
    if ((other.state & GLOBAL) !== 0 && other.name === "") replacement.setName(node.name);
  });
}
