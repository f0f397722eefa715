import { type ChangeKind, Tracker } from "sandbox-ir/tracker";
import type { Context } from "../context.js";
import { MetadataStore } from "../metadata/store.js";
import { TypeTable } from "../types/type-table.js";
import { FLAGS, LIFE, MOVE, type Place, SET_USE, STAMP, type UseAnchor } from "./changes.js";
import { ConstantPool } from "./constant-pool.js";
import { type Edge, NO_USE_LIST, type Node, newNode } from "./node.js";
import { Stamp } from "./scope.js";

class GraphTracker extends Tracker {
  protected override undo(kind: ChangeKind<unknown, unknown>, target: unknown, state: unknown): unknown {
    if (kind === SET_USE) return SET_USE.swap(target as Edge, state as UseAnchor);
    if (kind === FLAGS) return FLAGS.swap(target as Node, state as number);
    if (kind === MOVE) return MOVE.swap(target as Node, state as Place);
    if (kind === LIFE) return LIFE.swap(target as Node, state as Place | undefined);
    return kind === STAMP ? STAMP.swap(target as Stamp, state as number) : kind.swap(target, state);
  }
}

/** The state behind a `Context`. */
export class Graph {
  nextId = 1;
  readonly tracker: Tracker = new GraphTracker();
  readonly types: TypeTable;
  readonly constants: ConstantPool;
  readonly metadata: MetadataStore;
  /** Stamps all that is outside function bodies. Modules share it, as they share types and metadata. */
  readonly outside = new Stamp(0);
  /** What metadata refers to once its global has been erased. */
  readonly missing: Node;
  /** For each global, the constants over it that metadata or debug records have used. It only grows. */
  readonly weakDependents = new WeakMap<Node, Set<Node>>();
  /**
   * The block that was edited last, and the tracker's epoch then. A stamp that no one has read since its last bump is
   * as good as a new one, so a run of edits in one block bumps it once.
   */
  touched: Node | null = null;
  touchedIn = -1;
  private clock = 0;

  constructor(
    readonly context: Context,
    readonly makeHandle: (node: Node) => object,
  ) {
    this.types = new TypeTable(context);
    this.constants = new ConstantPool(this);
    this.metadata = new MetadataStore(this);
    this.missing = newNode(this, "placeholder", this.types.primitive("void"), NO_USE_LIST);
  }

  tick(): number {
    return ++this.clock;
  }

  /** Gives a stamp a new value. Call it before the change. Only the first bump of an epoch needs to be logged. */
  bump(stamp: Stamp): void {
    const { tracker } = this;
    if (stamp.loggedIn === tracker.epoch) stamp.value = this.tick();
    else {
      stamp.loggedIn = tracker.epoch;
      tracker.performAside(STAMP, stamp, this.tick());
    }
  }

  /** A listener may see the IR part-way through an operation, so what it reads must match nothing later. */
  read(stamp: Stamp): number {
    this.touchedIn = -1;
    return this.tracker.isNotifying ? this.tick() : stamp.value;
  }

  /** Changes something that no function owns: a struct type or a metadata node. */
  editOutside<Target, State>(kind: ChangeKind<Target, State>, target: Target, state: State): void {
    this.tracker.hold();
    this.bump(this.outside);
    this.tracker.perform(kind, target, state);
    this.tracker.release();
  }
}
