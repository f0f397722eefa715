// All that the page shows.

import type { Baseline, Finding, Handles, Problem, Status, View } from "../protocol.js";
import type { Saved } from "./storage.js";
import { type Work, workOn } from "./work.js";

export type Tab = "source" | "script" | "passes" | "run";

export interface State extends Saved {
  /** Null while the input cannot be read. */
  readonly status: Status | null;
  readonly problems: readonly Problem[];
  readonly view: View | null;
  readonly row: number | null;
  readonly baseline: Baseline;
  readonly selected: number | null;
  readonly handles: Handles | null;
  readonly log: readonly (Finding | { readonly tone: "code"; readonly text: string })[];
  readonly notice: Finding | null;
  readonly tab: Tab;
  /** How many operations are running or waiting. */
  readonly busy: number;
  readonly passes: string;
}

export const NO_HISTORY = {
  commands: [],
  journal: [],
  position: null,
  row: null,
} satisfies Partial<State>;

export class Store {
  state: State = {
    ...workOn({ kind: "ir", name: "", text: "" }),
    ...NO_HISTORY,
    pending: [],
    previous: null,
    unreadable: null,
    status: null,
    problems: [],
    view: null,
    baseline: "transaction",
    selected: null,
    handles: null,
    log: [],
    notice: null,
    tab: "script",
    busy: 0,
    passes: "",
  };
  private readonly listeners = new Set<(state: State) => void>();

  set(changes: Partial<State>): void {
    this.state = { ...this.state, ...changes };
    for (const listener of this.listeners) listener(this.state);
  }

  subscribe(listener: (state: State) => void): void {
    this.listeners.add(listener);
  }
}

export const positionOf = ({ position, status }: State): number =>
  Math.min(position ?? Number.POSITIVE_INFINITY, status?.length ?? 0);

/** The tab that work opens at. */
export function firstTab({ lesson, script }: Work, problems: readonly Problem[]): Tab {
  if (problems.length > 0 && lesson === "") return "source";
  return script === "" ? "passes" : "script";
}

/** Whether there is live IR that commands can edit. */
export const isLive = ({ input, status }: State): boolean => input.kind === "ir" && status !== null;
