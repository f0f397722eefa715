// Every version of every node of a trace. Steps can be added at the cost of their patches, and a node is
// read at any position without a replay. A `Trace` that is still being recorded offers neither.

import { getNode, type Snapshot, type SnapshotNode, type Step } from "sandbox-ir/trace";
import { lastAtMost, patchedNode, SnapshotOutline } from "#ir";

/** Values in the order of the positions at which they came. */
interface Series<Value> {
  readonly positions: number[];
  readonly values: Value[];
}

function extend<Value>(table: Map<number, Series<Value>>, key: number, position: number, value: Value): void {
  const series = table.get(key);
  if (series === undefined) table.set(key, { positions: [position], values: [value] });
  else {
    series.positions.push(position);
    series.values.push(value);
  }
}

/** How many of a series' values have come by a position. */
function countAt({ positions }: Series<unknown>, position: number): number {
  return lastAtMost(positions, position) + 1;
}

/** What of a node shows in its function's text. A function's own place among the globals does not. */
const looksOf = (node: SnapshotNode | null): string =>
  node === null ? "" : `${[node.name, node.kind === "function" ? node.first : node.next, node.text]}`;

export class Versions {
  readonly root: number;
  private length = 0;
  private readonly nodes = new Map<number, Series<SnapshotNode | null>>();
  /** For each function, the nodes in it that were patched. */
  private readonly touched = new Map<number, Series<number>>();

  constructor(private readonly start: Snapshot) {
    this.root = start.root;
  }

  /** Adds the next step, and returns the functions with a body that it changes. */
  add({ patches }: Step): Set<number> {
    const position = ++this.length;
    const next = new Map<number, SnapshotNode | null>();
    for (const patch of patches) {
      const [id] = patch.path;
      next.set(id, patchedNode(next.get(id) ?? this.node(id, position), patch));
    }
    for (const [id, node] of next) extend(this.nodes, id, position, node);
    const changed = new Set<number>();
    for (const id of next.keys()) {
      const fn = this.functionOfChange(id, position);
      if (fn === null) continue;
      extend(this.touched, fn, position, id);
      const [old, now] = [this.node(fn, position - 1), this.node(fn, position)];
      if ((old?.first ?? now?.first ?? null) === null) continue;
      // A function is also patched when a global next to it comes or goes.
      if (id !== fn || looksOf(now) !== looksOf(old)) changed.add(fn);
    }
    return changed;
  }

  private node(id: number | null, position: number): SnapshotNode | null {
    const series = id === null ? undefined : this.nodes.get(id);
    const count = series === undefined ? 0 : countAt(series, position);
    return series === undefined || count === 0 ? getNode(this.start, id) : series.values[count - 1];
  }

  at(position: number): SnapshotOutline {
    return new SnapshotOutline((id) => this.node(id, position));
  }

  /** The function of a node that the step before a position has changed, or has just taken out of it. */
  functionOfChange(id: number, position: number): number | null {
    return (this.at(position).functionAround(id) ?? this.at(position - 1).functionAround(id))?.id ?? null;
  }

  /** The functions that read differently at two positions. */
  changedFunctions(from: number, to: number): Set<number> {
    const changed = new Set<number>();
    for (const [fn, series] of this.touched) {
      const seen = new Set<number>();
      for (let i = countAt(series, from), end = countAt(series, to); i < end && !changed.has(fn); i++) {
        const id = series.values[i];
        if (!seen.has(id) && looksOf(this.node(id, from)) !== looksOf(this.node(id, to))) changed.add(fn);
        seen.add(id);
      }
    }
    return changed;
  }
}
