// All that the page shows.

import type { Finding, Handles, Problem, Status, View } from "../protocol.js";
import { CONTENT, type Content, type Summary, type Work } from "./work.js";

export type Tab = "source" | "script" | "passes" | "run";

export interface Notice extends Finding {
  readonly action?: { readonly label: string; run(): void };
}

export interface State extends Content {
  /** The open piece of work, and all of them with the latest first. */
  readonly piece: Summary | null;
  readonly pieces: readonly Summary[];
  /** How often work has been opened. An editor's undo does not reach back past that. */
  readonly openings: number;
  readonly isSaving: boolean;
  /** Why work cannot be stored, while that is so. */
  readonly storageFault: string | null;
  /** Null while the input cannot be read. */
  readonly status: Status | null;
  readonly problems: readonly Problem[];
  readonly view: View | null;
  /** The two plans of the comparison. */
  readonly sides: readonly View[];
  readonly selected: number | null;
  readonly handles: Handles | null;
  readonly log: readonly (Finding | { readonly tone: "code"; readonly text: string })[];
  /** The last grade, and the answer that got it. */
  readonly verdict: (Finding & { readonly answer: string }) | null;
  readonly notice: Notice | null;
  readonly tab: Tab;
  /** How many operations are running or waiting. */
  readonly busy: number;
  readonly passes: string;
}

export const NO_HISTORY = {
  commands: [],
  journal: [],
  isWaiting: false,
  position: null,
  row: null,
  filter: "",
  only: "",
  comparison: null,
} satisfies Partial<Content>;

/** What the page has said about some IR, and must not say about other IR. */
export const NO_RESULTS = { selected: null, handles: null, sides: [], log: [], verdict: null } satisfies Partial<State>;

export class Store {
  state: State = {
    ...CONTENT.parse({ input: { kind: "ir", name: "", text: "" } }),
    ...NO_RESULTS,
    piece: null,
    pieces: [],
    openings: 0,
    isSaving: false,
    storageFault: null,
    status: null,
    problems: [],
    view: null,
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
  if (lesson !== "") return "script";
  if (problems.length > 0) return "source";
  return script === "" ? "passes" : "script";
}

/** Whether there is live IR that commands can edit. */
export const isLive = ({ input, status }: State): boolean => input.kind === "ir" && status !== null;

export const isInLesson = ({ lesson, isLessonClosed }: State): boolean => lesson !== "" && !isLessonClosed;
