// What the rules share while one module or function is verified.

import { IdTable } from "../core/id-table.js";
import type { Node } from "../core/node.js";
import { moduleData } from "../core/payloads.js";
import { DataLayout } from "../types/data-layout.js";
import type { LLVMVersion } from "../versions/version.js";
import { FlowGraph } from "./flow-graph.js";
import { Report } from "./report.js";

/** A rule gives the reason why it is broken, or null. */
export type Reason = string | null;

const newFlowGraph = (fn: Node): FlowGraph => new FlowGraph(fn);

export class Run extends Report {
  readonly layout: DataLayout;
  readonly triple: string;
  /** Null outside any module, where either version will do. */
  readonly version: LLVMVersion | null;
  readonly seenConstants = new IdTable();
  private readonly memos = new Map<unknown, Map<unknown, unknown>>();

  constructor(
    module: Node | null,
    /** The metadata nodes that have been walked. */
    readonly seen = new IdTable(),
  ) {
    super(module);
    this.layout = module === null ? new DataLayout() : moduleData(module).dataLayout;
    this.triple = module === null ? "" : moduleData(module).triple;
    this.version = module === null ? null : moduleData(module).llvmVersion;
  }

  /** The dominator tree of a function. Many functions never need theirs. */
  flow(fn: Node): FlowGraph {
    return this.once(newFlowGraph, fn);
  }

  /** Calls `compute` at most once per key, so that what many instructions share is examined once. */
  once<Key, Result>(compute: (key: Key, run: Run) => Result, key: Key): Result {
    const table = this.table<Key, Result>(compute);
    let result = table.get(key);
    if (result === undefined) {
      result = compute(key, this);
      table.set(key, result);
    }
    return result;
  }

  /** A map that lasts for this run, and belongs to the rule that is passed as `owner`. */
  table<Key, Entry>(owner: unknown): Map<Key, Entry> {
    let table = this.memos.get(owner);
    if (table === undefined) {
      table = new Map();
      this.memos.set(owner, table);
    }
    return table as Map<Key, Entry>;
  }
}

/** The first reason that a rule gives for any item. */
export function firstReason<Item>(items: Iterable<Item>, rule: (item: Item, index: number) => Reason): Reason {
  let index = 0;
  for (const item of items) {
    const reason = rule(item, index++);
    if (reason !== null) return reason;
  }
  return null;
}

export function need(holds: boolean, reason: string): Reason {
  return holds ? null : reason;
}

export function words(text: string): ReadonlySet<string> {
  return new Set(text.split(/\s+/));
}
