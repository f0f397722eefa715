import { nameText } from "../text/escape.js";
import { predecessorsLead } from "../text/printer/globals.js";
import { getChildren, type Snapshot, type SnapshotNode, type Template } from "./model.js";
import { Names } from "./names.js";

/** A stretch of the text that belongs to a node. */
export interface Span {
  readonly id: number;
  /** `text` is a node's own line or lines. `name` is any place where it is named, its definition included. */
  readonly role: "text" | "name";
  /** Offsets into the text, with `to` excluded. */
  readonly from: number;
  readonly to: number;
}

export interface Rendering {
  readonly text: string;
  /** In order of `from`. A `text` span comes before the names in it. */
  readonly spans: readonly Span[];
}

/** What `printModule` printed when the snapshot was taken. */
export function printSnapshot(snapshot: Snapshot): string {
  return renderSnapshot(snapshot).text;
}

/** A snapshot's text, with the places of its nodes in it. */
export function renderSnapshot(snapshot: Snapshot): Rendering {
  const names = new Names(snapshot);
  const { module, globals } = names;
  const spans: Span[] = [];
  let text = module.text.join("");

  const name = (id: number, spelling = names.ref(id)): void => {
    spans.push({ id, role: "name", from: text.length, to: text.length + spelling.length });
    text += spelling;
  };
  const write = (template: Template): void => {
    for (const part of template) {
      if (typeof part === "number") name(part);
      else text += part;
    }
  };
  const line = ({ id }: SnapshotNode, content: () => void): void => {
    const span = { id, role: "text" as const, from: text.length, to: 0 };
    spans.push(span);
    content();
    span.to = text.length;
    text += "\n";
  };
  const gap = (): void => {
    if (text !== "") text += "\n";
  };
  const section = (nodes: readonly SnapshotNode[], template: (node: SnapshotNode) => Template): void => {
    if (nodes.length > 0) gap();
    for (const node of nodes) line(node, () => write(template(node)));
  };
  const label = (block: SnapshotNode): void => {
    const spelling = names.ref(block.id).replace("%", "");
    name(block.id, spelling);
    if (block.prev === null) {
      text += ":";
      return;
    }
    text += `:${predecessorsLead(spelling.length + 1, block.predecessors.length)}`;
    write(block.predecessors.flatMap((id, i) => (i === 0 ? [id] : [", ", id])));
  };

  const structs = names.structs.toSorted((a, b) => Number(a.name !== "") - Number(b.name !== ""));
  section(structs, ({ id, text }) => [id, " = type ", ...text]);
  const members = [...globals.function, ...globals.variable].filter(({ comdat }) => comdat.length > 0);
  for (const [group, selection] of new Map(members.map(({ comdat }) => [comdat[0], comdat[1]]))) {
    gap();
    text += `$${nameText(group)} = comdat ${selection}\n`;
  }
  for (const list of [globals.variable, globals.alias, globals.ifunc]) section(list, ({ text }) => text);
  for (const fn of globals.function) {
    section([fn], ({ text }) => text);
    for (const block of getChildren(snapshot, fn.id)) {
      if (block.prev !== null) gap();
      if (block.prev !== null || block.name !== "") line(block, () => label(block));
      for (const node of getChildren(snapshot, block.id)) {
        text += node.kind === "record" ? "    " : "  ";
        line(node, () => write(node.text));
      }
    }
    if (fn.first !== null) text += "}\n";
  }
  section(names.groups, ({ id, text }) => ["attributes ", id, " = { ", ...text, " }"]);
  if (module.namedMetadata.length > 0) gap();
  write(module.namedMetadata);
  section(names.metadata, ({ id, text }) => [id, " = ", ...text]);
  return { text, spans };
}
