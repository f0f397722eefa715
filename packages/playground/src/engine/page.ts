// The module at one position, spelled a function at a time.

import type { SnapshotNode, Template } from "sandbox-ir/trace";
import { SnapshotNames, SnapshotNumbering, type SnapshotOutline } from "#ir";

/**
 * The numbers of metadata, attribute groups and unnamed structs. They stay as they were at the start, since the
 * printer's depend on the whole module, and one edit can shift them all.
 */
export class FixedNumbers {
  /** For each kind of node, the number of each id. */
  private readonly numbers = new Map(
    ["type", "attributes", "metadata"].map((kind) => [kind, new Map<number, number>()]),
  );

  constructor(start: SnapshotOutline, root: number) {
    const { structs, groups, metadata } = new SnapshotNumbering(start, root);
    for (const node of [...structs, ...groups, ...metadata]) this.of(node);
  }

  /** A node that has none yet gets the next one. Other kinds of node have none. */
  of({ id, kind, name, text }: SnapshotNode): number | undefined {
    const numbers = this.numbers.get(kind);
    if (numbers === undefined || name !== "" || text.length === 0) return undefined;
    if (!numbers.has(id)) numbers.set(id, numbers.size);
    return numbers.get(id);
  }
}

export class Page {
  readonly names: SnapshotNames;
  /** Those with a body. */
  readonly functions: readonly SnapshotNode[];

  constructor(
    private readonly outline: SnapshotOutline,
    root: number,
    fixed: FixedNumbers,
  ) {
    this.names = new SnapshotNames(outline, root, (node) => fixed.of(node));
    this.functions = this.names.globals.function.filter(({ first }) => first !== null);
  }

  node(id: number | null): SnapshotNode | null {
    return this.outline.node(id);
  }

  /** The blocks, instructions and debug records of a function, in order. */
  body(fn: number): SnapshotNode[] {
    const { outline } = this;
    return outline.children(fn).flatMap((block) => [block, ...outline.children(block.id)]);
  }

  /** How a node is written as an operand. It is empty for an instruction without a result. */
  ref(id: number): string {
    const node = this.node(id);
    if (node?.kind === "constant") return this.spell(node.text);
    return node === null || this.outline.hasResult(node) ? this.names.ref(id) : "";
  }

  spell(template: Template): string {
    return template.map((part) => (typeof part === "number" ? this.names.ref(part) : part)).join("");
  }
}
