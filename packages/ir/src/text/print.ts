// The text of single nodes, for `toString` and for messages.

import type { Graph } from "../core/graph.js";
import { functionOf, GLOBAL, moduleOf, type Node } from "../core/node.js";
import type { Metadata } from "../metadata/metadata.js";
import { putBlock, putFunction } from "./printer/layout.js";
import { metadataRef, nodeBody } from "./printer/metadata.js";
import { moduleText } from "./printer/module.js";
import { isNode } from "./printer/numbering.js";
import { Writer } from "./printer/writer.js";

const MAX_DESCRIPTION = 100;

const writers = new WeakMap<Graph, { version: number; writer: Writer }>();

/** The last writer is kept while the IR is unchanged, so that printing each instruction in turn is linear. */
function writerFor(node: Node): Writer {
  const { graph } = node;
  // A constant is in no module, so it is printed for that of its first operand.
  let anchor = node;
  // The walk stops at a global, because an erased one has no parent and may refer to itself.
  while (anchor.parent === null && anchor.kind !== "instruction" && anchor.operands.length > 0) {
    if ((anchor.state & GLOBAL) !== 0) break;
    anchor = anchor.operands[0].value;
  }
  const module = moduleOf(anchor);
  if (module === null || graph.tracker.isNotifying) return new Writer(module);
  const { version } = graph.tracker;
  const last = writers.get(graph);
  if (last?.version === version && last.writer.module === module) return last.writer;
  const writer = new Writer(module);
  writers.set(graph, { version, writer });
  return writer;
}

const globalWriters = new WeakMap<Node, { stamp: number; writer: Writer }>();

/** The numbers of unnamed globals outlast edits to bodies, so naming each function after its edit is linear. */
function globalWriterFor(module: Node): Writer {
  const stamp = module.graph.read(module.graph.outside);
  const last = globalWriters.get(module);
  if (last?.stamp === stamp) return last.writer;
  const writer = new Writer(module);
  globalWriters.set(module, { stamp, writer });
  return writer;
}

/** A node as an operand: `%x`, `@f`, `42`. */
export function refText(node: Node): string {
  if ((node.state & GLOBAL) !== 0 && node.name === "" && node.parent !== null)
    return globalWriterFor(node.parent).unnamedGlobal(node);
  return writerFor(node).ref(node);
}

export function nodeText(node: Node): string {
  if (node.kind === "module") return moduleText(node);
  const w = writerFor(node);
  if (node.kind === "function") return w.textOf(() => putFunction(w, node));
  if (node.kind === "block") return w.textOf(() => putBlock(w, node));
  const hasOwnLine = node.kind === "instruction" || node.kind === "record" || (node.state & GLOBAL) !== 0;
  return hasOwnLine ? w.ownText(node) : w.typed(node);
}

/** Metadata with its contents. The nodes that it refers to are numbered as in `module`, if one is given. */
export function metadataText(metadata: Metadata, module: Node | null = null): string {
  const w = module === null ? new Writer(null) : writerFor(module);
  if (!isNode(metadata) || metadata.form === "DIExpression") return metadataRef(w, metadata);
  return `${w.slot(metadata)} = ${nodeBody(w, metadata)}`;
}

/** A short phrase that lets a reader find a node. */
export function describe(node: Node): string {
  const text = description(node);
  return text.length > MAX_DESCRIPTION ? `${text.slice(0, MAX_DESCRIPTION)}…` : text;
}

function description(node: Node): string {
  if (node.kind === "module") return "the module";
  if ((node.state & GLOBAL) !== 0) return refText(node);
  if (node.kind !== "instruction" && node.kind !== "record" && node.kind !== "block") return nodeText(node);
  const numbered = node.name !== "" || functionOf(node) !== null;
  if (node.kind === "block") return numbered ? `block ${refText(node)}` : "an unnamed block";
  if (numbered && !node.type.isVoid) return `${writerFor(node).type(node.type)} ${refText(node)}`;
  const [firstLineWithoutMetadata] = nodeText(node).split(/, !|\n/);
  return `'${firstLineWithoutMetadata.replace(/^<badref> = /, "")}'`;
}
