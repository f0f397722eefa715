// Snapshots as plain data. Order is held as links, and text as pieces with ids where a name or a
// number goes, so that an insertion, a rename or a shift in numbering touches only a few nodes.

import { Immer } from "immer";
import { patchedNode } from "./apply.js";
import { SnapshotOutline } from "./outline.js";

export const NODE_KINDS = [
  ...["module", "function", "variable", "alias", "ifunc", "argument", "block", "instruction", "record"],
  ...["constant", "metadata", "type", "attributes"],
] as const;

/** Text in which each number stands for the name or number of the node with that id. */
export type Template = readonly (string | number)[];

/** One node of a snapshot. Fields that do not apply to its kind are empty or null. */
export interface SnapshotNode {
  /** The `id` of the live object, where that has one. */
  readonly id: number;
  readonly kind: (typeof NODE_KINDS)[number];
  readonly name: string;
  readonly opcode: string;
  /** A value's type. */
  readonly type: Template;
  /** Its own text, without that of its children. */
  readonly text: Template;
  readonly operands: readonly number[];
  readonly parent: number | null;
  readonly prev: number | null;
  readonly next: number | null;
  readonly first: number | null;
  readonly last: number | null;
  readonly args: readonly number[];
  /** Of a block, one per edge. */
  readonly predecessors: readonly number[];
  /** The types and metadata nodes through which it may reach an identified struct, in LLVM's search order. */
  readonly mentions: readonly number[];
  /** The name and selection of a global's comdat, if it has one. */
  readonly comdat: readonly string[];
  /** A module's `!name = !{…}` lines. */
  readonly namedMetadata: Template;
}

export type NodeField = Exclude<keyof SnapshotNode, "id" | "kind">;

const NONE: readonly never[] = Object.freeze([]);

export const DEFAULTS: Pick<SnapshotNode, NodeField> = {
  name: "",
  opcode: "",
  type: NONE,
  text: NONE,
  operands: NONE,
  parent: null,
  prev: null,
  next: null,
  first: null,
  last: null,
  args: NONE,
  predecessors: NONE,
  mentions: NONE,
  comdat: NONE,
  namedMetadata: NONE,
};

export const FIELDS = Object.keys(DEFAULTS) as NodeField[];

export function sameValue(a: SnapshotNode[NodeField], b: SnapshotNode[NodeField]): boolean {
  if (a === null || b === null || typeof a !== "object" || typeof b !== "object") return a === b;
  return a.length === b.length && a.every((part, i) => part === b[i]);
}

/** The fields whose items can be patched one by one. */
export const LIST_FIELDS = ["text", "operands", "predecessors", "mentions", "namedMetadata"] as const;
export type ListField = (typeof LIST_FIELDS)[number];

type ItemPath = readonly [id: number, field: ListField, index: number];

/** Inserts or removes one item of a list. Only long lists get such patches. */
export type ItemPatch =
  | { readonly op: "add"; readonly path: ItemPath; readonly value: string | number }
  | { readonly op: "remove"; readonly path: ItemPath };

/** A patch in immer's form, over a table of nodes by id. */
export type Patch =
  | ItemPatch
  | { readonly op: "add"; readonly path: readonly [id: number]; readonly value: SnapshotNode }
  | { readonly op: "remove"; readonly path: readonly [id: number] }
  | {
      readonly op: "replace";
      readonly path: readonly [id: number, field: NodeField];
      readonly value: SnapshotNode[NodeField];
    };

type Page<Entry> = Readonly<Record<string, Entry | undefined>>;

/** A frozen view of a module. Read it with `getNode` and `getChildren`. */
export interface Snapshot {
  /** The module's id. */
  readonly root: number;
  /** The nodes, in pages, so that a change copies a few small objects. The layout is not a promise. */
  readonly pages: Page<Page<Page<SnapshotNode>>>;
}

const PAGE = 32;
// Keys are small remainders, which V8 keeps in dense arrays.
const volumeOf = (id: number): number => Math.floor(id / PAGE ** 2);
const pageOf = (id: number): number => Math.floor(id / PAGE) % PAGE;

export function getNode(snapshot: Snapshot, id: number | null): SnapshotNode | null {
  return id === null ? null : (snapshot.pages[volumeOf(id)]?.[pageOf(id)]?.[id % PAGE] ?? null);
}

/** A module's globals, a function's blocks, or a block's instructions and debug records, in order. */
export function getChildren(snapshot: Snapshot, id: number): SnapshotNode[] {
  return outlineOf(snapshot).children(id);
}

export function outlineOf(snapshot: Snapshot): SnapshotOutline {
  return new SnapshotOutline((id) => getNode(snapshot, id));
}

// An instance of our own, so that an application's settings for immer do not reach it.
const immer = new Immer({ autoFreeze: true });

type Pages = Record<number, Record<number, Record<number, SnapshotNode>>>;

/** A snapshot that shares with `base` all that the patches leave alone. */
export function patched(base: Snapshot, patches: Iterable<Patch>): Snapshot {
  const changed = new Map<number, SnapshotNode | null>();
  for (const patch of patches) {
    const [id] = patch.path;
    changed.set(id, patchedNode(changed.get(id) ?? getNode(base, id), patch));
  }
  return immer.produce(base, (draft) => {
    const pages = draft.pages as unknown as Pages;
    for (const [id, node] of changed) {
      pages[volumeOf(id)] ??= {};
      const volume = pages[volumeOf(id)];
      volume[pageOf(id)] ??= {};
      const page = volume[pageOf(id)];
      if (node !== null) page[id % PAGE] = node;
      else {
        delete page[id % PAGE];
        // Ids are never reused, so emptied pages would pile up.
        if (Object.keys(page).length === 0) delete volume[pageOf(id)];
        if (Object.keys(volume).length === 0) delete pages[volumeOf(id)];
      }
    }
  });
}
