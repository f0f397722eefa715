// Random edits under random checkpoints, with the state compared wherever it must have come back.

import * as ir from "sandbox-ir";
import { creationEdits } from "./creations.js";
import { methodEdits } from "./edits.js";
import { assertAsObserved, type Observation, observe } from "./observe.js";
import { NOTHING_TO_PICK, Picker } from "./picker.js";

export const EDITS = [...methodEdits(), ...creationEdits()];

/** These rewire the graph, which is where a revert could go wrong, so they get half of the turns. */
const REWIRING = EDITS.filter(([name]) =>
  /^(Value|User|Use|BasicBlock|PHINode|DbgRecord)\.|\.(move|insert|erase|remove|clone|replace)[A-Za-z]*$|^[a-z]/.test(
    name,
  ),
);
const MAX_DEPTH = 4;

export interface SessionOptions {
  /** The most edits between two checkpoint operations. */
  readonly burst: number;
  /** Runs after each edit and each checkpoint operation. */
  readonly afterEach?: () => void;
}

export class Tally {
  /** How often each edit changed the IR. */
  readonly changed = new Map<string, number>();
  edits = 0;
  refused = 0;
  comparisons = 0;
}

interface Shelved {
  readonly stash: ir.Stash;
  readonly result: Observation;
}

export class Session {
  readonly picker: Picker;
  private readonly context: ir.Context;
  private readonly created: ir.Entity[] = [];
  private readonly shelf: Shelved[] = [];
  private lastEdit = "";

  constructor(
    private readonly module: ir.Module,
    private readonly seed: number,
    private readonly tally: Tally,
    private readonly options: SessionOptions,
  ) {
    this.context = module.context;
    this.picker = new Picker(module, seed);
  }

  /** Runs nested attempts, and reverts them all. */
  round(): void {
    try {
      this.attempt(1, "revert");
    } catch (error) {
      throw new Error(`seed ${this.seed}, after ${this.lastEdit}: ${(error as Error).message}`, { cause: error });
    }
    this.shelf.length = 0;
    this.created.length = 0;
  }

  /** Makes a few edits, some of which throw. */
  burst(): void {
    const { picker } = this;
    for (let left = 1 + picker.int(this.options.burst); left > 0; left--) {
      if (picker.oneIn(40)) picker.refresh();
      this.edit();
    }
  }

  /** Edits that have not yet changed anything get extra turns, since some need a rare instruction. */
  private menu(): typeof EDITS {
    const unseen = this.picker.oneIn(8) ? EDITS.filter(([name]) => !this.tally.changed.has(name)) : [];
    return unseen.length > 0 ? unseen : this.picker.bool() ? EDITS : REWIRING;
  }

  private edit(): void {
    const { picker, tally } = this;
    const { tracker } = this.context;
    const [name, prepare] = picker.of(this.menu());
    let call: () => unknown;
    try {
      call = prepare(picker);
    } catch (error) {
      if (error === NOTHING_TO_PICK || error instanceof ir.IRError) return;
      throw error;
    }
    this.lastEdit = name;
    const { version, depth } = tracker;
    try {
      const result = call();
      picker.remember(result);
      if (/create|clone/.test(name) && "isErased" in (result as object)) this.created.push(result as ir.Entity);
      if (tracker.version !== version) {
        tally.edits++;
        tally.changed.set(name, (tally.changed.get(name) ?? 0) + 1);
      }
    } catch (error) {
      if (!(error instanceof ir.IRError)) throw error;
      if (tracker.version !== version || tracker.depth !== depth)
        throw new Error(`it threw '${error.message}' and left a change`);
      tally.refused++;
    }
    this.options.afterEach?.();
  }

  private observe(): Observation {
    return observe(this.module, this.picker.recent);
  }

  private expect(observation: Observation, when: string): void {
    assertAsObserved(this.module, observation, when);
    this.tally.comparisons++;
    this.options.afterEach?.();
  }

  private work(depth: number): void {
    const { picker, context } = this;
    this.burst();
    for (let inner = depth < MAX_DEPTH ? picker.int(3) : 0; inner > 0; inner--) {
      this.attempt(depth + 1, picker.of(["accept", "revert", "stash", "stash", "throw", "tx.revert"]));
      const ready = this.shelf.filter(({ stash }) => context.tracker.canApply(stash));
      if (ready.length > 0 && picker.bool()) {
        const { stash, result } = picker.of(ready);
        context.apply(stash);
        this.expect(result, "after apply");
      }
      // Without edits in between, the next attempt starts where earlier stashes did.
      if (picker.bool()) this.burst();
    }
  }

  private attempt(depth: number, ending: "accept" | "revert" | "stash" | "throw" | "tx.revert"): void {
    const { context, created } = this;
    const before = this.observe();
    const createdBefore = created.length;
    if (ending === "throw") {
      const planned = new Error("planned");
      try {
        context.transaction(() => {
          this.work(depth);
          throw planned;
        });
      } catch (error) {
        if (error !== planned) throw error;
      }
    } else if (ending === "tx.revert") {
      context.transaction((tx) => {
        this.work(depth);
        tx.revert();
        this.burst();
      });
    } else {
      context.save();
      this.work(depth);
      if (ending === "stash") this.shelf.push({ result: this.observe(), stash: context.stash() });
      else context[ending]();
    }
    if (ending === "accept") return;
    this.expect(before, `after ${ending}`);
    const survivor = created.splice(createdBefore).find((entity) => !entity.isErased);
    if (survivor !== undefined) throw new Error(`after ${ending}, ${survivor} is not erased`);
  }
}
