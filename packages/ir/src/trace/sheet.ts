import { putBlockHeader, type Sheet } from "../text/printer/layout.js";
import type { SnapshotNode, Template } from "./model.js";
import type { SnapshotNames } from "./names.js";
import type { SnapshotOutline } from "./outline.js";

/** A stretch of the text that belongs to a node. */
export interface Span {
  readonly id: number;
  /** `text` is a node's own line or lines. `name` is any place where it is named, its definition included. */
  readonly role: "text" | "name";
  /** Offsets into the text, with `to` excluded. */
  readonly from: number;
  readonly to: number;
}

/** Collects the text of a snapshot's nodes, with their places in it. */
export class SnapshotSheet implements Sheet<SnapshotNode> {
  readonly outline: SnapshotOutline;
  readonly spans: Span[] = [];
  text = "";

  constructor(
    private readonly names: SnapshotNames,
    private readonly commentColumn: number,
  ) {
    this.outline = names.outline;
  }

  get length(): number {
    return this.text.length;
  }

  put(text: string): this {
    this.text += text;
    return this;
  }

  putGap(): this {
    return this.length === 0 ? this : this.put("\n");
  }

  putRef({ id }: SnapshotNode): this {
    return this.putName(id, this.names.ref(id));
  }

  putLabel({ id }: SnapshotNode): this {
    return this.putName(id, this.names.ref(id).replace("%", ""));
  }

  putText(node: SnapshotNode): void {
    const from = this.length;
    if (node.kind === "block") putBlockHeader(this, node, node.prev === null, this.commentColumn);
    else this.putTemplate(node.text);
    if (this.length > from) this.markText(node, from);
  }

  putTemplate(template: Template): void {
    for (const part of template) {
      if (typeof part === "number") this.putName(part, this.names.ref(part));
      else this.put(part);
    }
  }

  /** Marks all that was written from `from` on as a node's own text. Its span goes before those of the names in it. */
  markText({ id }: SnapshotNode, from: number): void {
    const index = this.spans.findLastIndex((span) => span.from < from) + 1;
    this.spans.splice(index, 0, { id, role: "text", from, to: this.length });
  }

  private putName(id: number, spelling: string): this {
    this.spans.push({ id, role: "name", from: this.length, to: this.length + spelling.length });
    return this.put(spelling);
  }
}
