// Finds the uniqued node with given contents. A node is filed on its youngest operand, which anyone who asks for it
// must hold. So it is collected with that operand, as after a reverted attempt, and no table grows for ever.

import type { MDNode, MDNodeKind, Stored } from "./metadata.js";

/** What uniqued nodes are filed on. */
export interface Home {
  /** A few nodes chained through `collision`, or such chains by hash. */
  filed: MDNode | Map<number, MDNode> | null;
}

const LONGEST_CHAIN = 8;

/** The youngest operand, or null if there are only strings and numbers, which last as long as the context. */
export function homeAmong(values: readonly Stored[]): Home | null {
  let home: Home | null = null;
  let youngest = 0;
  for (let i = 0; i < values.length; i++) {
    const value = values[i];
    if (typeof value === "object" && value !== null && value.id > youngest && value.kind !== "string") {
      home = value;
      youngest = value.id;
    }
  }
  return home;
}

export function findFiled({ filed }: Home, kind: MDNodeKind, values: readonly Stored[]): MDNode | null {
  const first = filed instanceof Map ? (filed.get(hashOf(kind, values)) ?? null) : filed;
  for (let node = first; node !== null; node = node.collision) {
    if (node.form === kind && sameValues(node.values, values)) return node;
  }
  return null;
}

export function file(home: Home, node: MDNode): MDNode {
  const { filed } = home;
  if (filed instanceof Map) fileByHash(filed, node);
  else {
    node.collision = filed;
    home.filed = lengthOf(node) > LONGEST_CHAIN ? tableOf(node) : node;
  }
  return node;
}

function lengthOf(chain: MDNode): number {
  let length = 0;
  for (let node: MDNode | null = chain; node !== null; node = node.collision) length++;
  return length;
}

function tableOf(chain: MDNode): Map<number, MDNode> {
  const table = new Map<number, MDNode>();
  for (let node: MDNode | null = chain; node !== null; ) {
    const next: MDNode | null = node.collision;
    fileByHash(table, node);
    node = next;
  }
  return table;
}

function fileByHash(table: Map<number, MDNode>, node: MDNode): void {
  const hash = hashOf(node.form, node.values);
  node.collision = table.get(hash) ?? null;
  table.set(hash, node);
}

function sameValues(a: readonly Stored[], b: readonly Stored[]): boolean {
  if (a.length !== b.length) return false;
  for (let i = 0; i < a.length; i++) if (a[i] !== b[i]) return false;
  return true;
}

function hashOf(kind: MDNodeKind, values: readonly Stored[]): number {
  let hash = kind.length;
  for (let i = 0; i < values.length; i++) {
    const value = values[i];
    const part = value === null ? -1 : typeof value === "object" ? value.id : foldNumber(value);
    hash = Math.imul(hash ^ part, 0x9e3779b1);
    hash ^= hash >>> 15;
  }
  return hash & 0x3fffffff;
}

function foldNumber(value: number | bigint | boolean): number {
  if (typeof value === "number") return value > 0x7fffffff ? value % 0x7fffffff : value;
  return typeof value === "bigint" ? Number(value % 0x7fffffffn) : value ? 1 : 0;
}
