// The module at one position, spelled a function at a time.

import { parseModule } from "sandbox-ir";
import { getNode, renderSnapshot, type Snapshot, type SnapshotNode, type Template } from "sandbox-ir/trace";
import type { Versions } from "./versions.js";

const SIGILS: Partial<Record<SnapshotNode["kind"], string>> = { metadata: "!", attributes: "#", type: "%" };

const [scratch] = parseModule("declare void @f()").functions;

/** A name as it follows its sigil. The library knows how to quote one. */
export function spellName(name: string): string {
  if (/^[a-z_.][\w.]*$/i.test(name)) return name;
  scratch.setName(name);
  return scratch.ref.slice(1);
}

/**
 * The numbers of metadata, attribute groups and unnamed structs. They stay as they were at the start, since the
 * printer's depend on the whole module, and one edit can shift them all.
 */
export class FixedNumbers {
  private readonly numbers = new Map<number, number>();
  private readonly counts = new Map<string, number>();

  constructor(start: Snapshot) {
    // Definitions are printed in the order of their numbers.
    for (const { id, role } of renderSnapshot(start).spans)
      if (role === "text") this.of(getNode(start, id) as SnapshotNode);
  }

  /** A node that has none yet gets the next one. Null for other kinds of node. */
  of({ id, kind, name, text }: SnapshotNode): number | null {
    if (SIGILS[kind] === undefined || name !== "" || text.length === 0) return null;
    if (!this.numbers.has(id)) {
      const count = this.counts.get(kind) ?? 0;
      this.numbers.set(id, count);
      this.counts.set(kind, count + 1);
    }
    return this.numbers.get(id) as number;
  }
}

export class Page {
  /** Those with a body. */
  readonly functions: readonly SnapshotNode[];
  private readonly numbers = new Map<number, number>();
  private readonly bodies = new Map<number, SnapshotNode[]>();

  constructor(
    private readonly versions: Versions,
    private readonly fixed: FixedNumbers,
    private readonly position: number,
  ) {
    const globals = versions.children(versions.root, position);
    this.functions = globals.filter(({ kind, first }) => kind === "function" && first !== null);
    this.number(
      ["variable", "alias", "ifunc", "function"].flatMap((each) => globals.filter(({ kind }) => kind === each)),
    );
  }

  node(id: number | null): SnapshotNode | null {
    return this.versions.node(id, this.position);
  }

  /** The blocks, instructions and debug records of a function, in order. */
  body(fn: number): SnapshotNode[] {
    const known = this.bodies.get(fn);
    if (known !== undefined) return known;
    const { versions, position } = this;
    const body = versions.children(fn, position).flatMap((block) => [block, ...versions.children(block.id, position)]);
    const args = (this.node(fn)?.args ?? []).flatMap((id) => this.node(id) ?? []);
    this.number([...args, ...body.filter(({ type }) => type[0] !== "void")]);
    this.bodies.set(fn, body);
    return body;
  }

  /** How a node is written as an operand. It is empty for an instruction without a result. */
  ref(id: number): string {
    const node = this.node(id);
    if (node === null) return "<badref>";
    const { kind, name, type } = node;
    if (kind === "constant") return this.spell(node.text);
    if (kind === "module" || kind === "record" || type[0] === "void") return "";
    const isLocal = kind === "argument" || kind === "block" || kind === "instruction";
    const sigil = SIGILS[kind] ?? (isLocal ? "%" : "@");
    if (name !== "") return sigil + spellName(name);
    const fn = isLocal && !this.numbers.has(id) ? this.versions.functionAround(id, this.position) : null;
    if (fn !== null) this.body(fn);
    const number = this.numbers.get(id) ?? this.fixed.of(node);
    return number === null ? "<badref>" : sigil + number;
  }

  spell(template: Template): string {
    return template.map((part) => (typeof part === "number" ? this.ref(part) : part)).join("");
  }

  private number(nodes: readonly SnapshotNode[]): void {
    let next = 0;
    for (const { id, name } of nodes) if (name === "") this.numbers.set(id, next++);
  }
}
