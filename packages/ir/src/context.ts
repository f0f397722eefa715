import {
  type BestOfOptions,
  bestOf,
  type Choice,
  type Stash,
  type Tracker,
  type Transaction,
} from "sandbox-ir/tracker";
import { Graph } from "./core/graph.js";
import { eventOf, type Listener } from "./events.js";
import { makeHandle } from "./handles.js";
import type { IntegerType, PointerType } from "./types/derived-types.js";
import type { StructType } from "./types/struct-type.js";
import type { Type } from "./types/type.js";
import { checkString } from "./values/checks.js";

/** Owns types, constants and metadata, and records every edit to its modules. */
export class Context {
  /** @internal */
  readonly graph: Graph;
  /** The log behind `save`, `accept` and `revert`. */
  readonly tracker: Tracker;

  readonly void: Type;
  readonly label: Type;
  readonly metadata: Type;
  readonly token: Type;
  readonly x86_amx: Type;
  readonly half: Type;
  readonly bfloat: Type;
  readonly float: Type;
  readonly double: Type;
  readonly x86_fp80: Type;
  readonly fp128: Type;
  readonly ppc_fp128: Type;
  readonly i1: IntegerType;
  readonly i8: IntegerType;
  readonly i16: IntegerType;
  readonly i32: IntegerType;
  readonly i64: IntegerType;
  readonly i128: IntegerType;
  readonly ptr: PointerType;

  constructor() {
    this.graph = new Graph(this, makeHandle);
    this.tracker = this.graph.tracker;
    const { types } = this.graph;
    this.void = types.primitive("void");
    this.label = types.primitive("label");
    this.metadata = types.primitive("metadata");
    this.token = types.primitive("token");
    this.x86_amx = types.primitive("x86_amx");
    this.half = types.primitive("half");
    this.bfloat = types.primitive("bfloat");
    this.float = types.primitive("float");
    this.double = types.primitive("double");
    this.x86_fp80 = types.primitive("x86_fp80");
    this.fp128 = types.primitive("fp128");
    this.ppc_fp128 = types.primitive("ppc_fp128");
    this.i1 = types.int(1);
    this.i8 = types.int(8);
    this.i16 = types.int(16);
    this.i32 = types.int(32);
    this.i64 = types.int(64);
    this.i128 = types.int(128);
    this.ptr = types.pointer(0);
  }

  /** The identified structs that have a name. */
  get namedStructs(): StructType[] {
    return [...this.graph.types.named.values()].sort((a, b) => a.id - b.id);
  }

  getStructByName(name: string): StructType | null {
    return this.graph.types.named.get(name) ?? null;
  }

  /** The number of a kind of metadata, such as `"tbaa"`. Asking for a new kind numbers it, which is an edit. */
  getMDKindID(kind: string): number {
    const { metadata } = this.graph;
    metadata.registerKind(checkString(kind, "a kind of metadata"));
    return metadata.kindId(kind);
  }

  /** Opens a checkpoint. Checkpoints nest. */
  save(): void {
    this.tracker.save();
  }

  /** Closes the innermost checkpoint and keeps its edits. An outer revert still undoes them. */
  accept(): void {
    this.tracker.accept();
  }

  /** Closes the innermost checkpoint and undoes its edits, in time that follows their number. */
  revert(): void {
    this.tracker.revert();
  }

  /** Like `revert`, but returns the edits for `apply`. */
  stash(): Stash {
    return this.tracker.stash();
  }

  /** Redoes a stash. It is refused unless the IR is as it was at the stash's `save`. */
  apply(stash: Stash): void {
    this.tracker.apply(stash);
  }

  /** Runs `body` under a checkpoint, which is accepted on return and reverted on a throw or by `tx.revert()`. */
  transaction<Result>(body: (tx: Transaction) => Result): Result {
    return this.tracker.transaction(body);
  }

  /**
   * Runs each candidate once on the IR as it is now, and keeps the edits of the one with the lowest
   * `cost`, if that is below the present cost. If anything throws, nothing has changed.
   */
  bestOf<Result>(
    candidates: Iterable<() => Result>,
    cost: () => number,
    options?: BestOfOptions<Result>,
  ): Choice<Result> {
    return bestOf(this.tracker, candidates, cost, options);
  }

  /**
   * Calls `listener` after every change, during revert and redo too. It may read, but not edit, and
   * its error is rethrown once the operation is complete. Returns the function that removes it.
   */
  addListener(listener: Listener): () => void {
    return this.tracker.observe({
      changed(kind, target, previous) {
        const event = eventOf(kind, target, previous);
        if (event !== null) listener(event);
      },
    });
  }
}
