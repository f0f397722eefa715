// One function as a module of its own, for analyses that need live IR but not the rest of the module.
// It has the same instructions, without metadata or attribute groups, and other globals are only declared.

import { type IRFunction, ParseError, parseModule, type Value } from "sandbox-ir";
import type { SnapshotNode, Template } from "sandbox-ir/trace";
import { nameText } from "#ir";
import type { Page } from "./page.js";

const ATTACHMENT = /,? ![^\s,]+ $/;

function textOf(page: Page, fn: SnapshotNode): string {
  const root = fn.parent;
  // Unnamed globals get names, since the parser wants numbered ones in order.
  const refOf = (id: number): string => page.ref(id).replace(/^@(?=\d)/, "@excerpt.");
  const needed = new Set<SnapshotNode>();
  const spell = (template: Template): string => {
    const parts: string[] = [];
    for (const part of template) {
      const node = typeof part === "number" ? page.node(part) : null;
      const last = parts.at(-1) ?? "";
      if (node === null) parts.push(`${part}`);
      else if (node.kind === "metadata" && ATTACHMENT.test(last))
        parts[parts.length - 1] = last.replace(ATTACHMENT, "");
      else if (node.kind === "metadata") parts.push("!{}");
      else if (node.kind !== "attributes") {
        if (node.id !== fn.id && (node.kind === "type" || node.parent === root)) needed.add(node);
        parts.push(refOf(node.id));
      }
    }
    return parts.join("");
  };
  const lineOf = ({ id, kind, text }: SnapshotNode): string =>
    kind === "block" ? `${page.ref(id).slice(1)}:` : kind === "record" ? "" : spell(text);
  const definition = [spell(fn.text), ...page.body(fn.id).map(lineOf), "}"];

  const lines = [page.node(root)?.text.join("") ?? ""];
  if (fn.comdat.length > 0) lines.push(`$${nameText(fn.comdat[0])} = comdat any`);
  // The set grows while it is read, as one declaration needs others.
  for (const { id, kind, name, type, text } of needed) {
    const space = /addrspace\(.*\)/.exec(type.join(""))?.[0] ?? "";
    if (kind === "type") lines.push(`${page.ref(id)} = type ${spell(text)}`);
    else lines.push(name.startsWith("llvm.") ? spell(text) : `${refOf(id)} = external ${space} global i8`);
  }
  return [...lines, ...definition].join("\n");
}

export interface Excerpt {
  readonly fn: IRFunction;
  /** The snapshot's id of each argument, block and instruction. */
  readonly ids: ReadonlyMap<Value, number>;
}

/** Null if the function has no body, or is half-edited and so has no text that parses. */
export function excerptOf(page: Page, id: number): Excerpt | null {
  const node = page.node(id);
  if (node === null || node.first === null) return null;
  let fn: IRFunction | undefined;
  try {
    fn = parseModule(textOf(page, node)).functions.find(({ isDeclaration }) => !isDeclaration);
  } catch (error) {
    if (!(error instanceof ParseError)) throw error;
  }
  if (fn === undefined) return null;
  const values = [...fn.args, ...fn.blocks.flatMap((block) => [block, ...block.instructions])];
  const ids = [...node.args, ...page.body(id).flatMap(({ id, kind }) => (kind === "record" ? [] : id))];
  return values.length === ids.length ? { fn, ids: new Map(values.map((value, i) => [value, ids[i]])) } : null;
}
