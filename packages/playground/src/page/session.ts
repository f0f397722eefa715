// Keeps the worker in step with the store. Operations run one after another. If the worker has to be ended, a
// new one does the commands again, which alone brings back live objects and their undo history. The edits that
// this makes must be the recorded ones, and otherwise the page opens the recorded trace.

import {
  type Command,
  type EngineApi,
  type Input,
  type Method,
  messageOf,
  type Status,
  Stopped,
  type View,
} from "../protocol.js";
import type { Connection } from "./connection.js";
import type { Desk } from "./desk.js";
import { stemOf } from "./files.js";
import { freeTitle, summaryOf } from "./identity.js";
import { failureOf, logOf } from "./log.js";
import { isLive, NO_HISTORY, positionOf, type Store } from "./store.js";
import type { Content, Piece } from "./work.js";

export type Caller = Pick<Connection, "call" | "stop">;

const TYPING_PAUSE = 300;
const SCRIPT_SECONDS = 5;
const OTHER_SECONDS = 60;
/** A command that once met its limit must not miss it because the machine is busier now. */
const REPLAY_ALLOWANCE = 10;

type Reading = ReturnType<EngineApi["open"]>;

const secondsFor = ({ kind }: Command): number => (kind === "script" ? SCRIPT_SECONDS : OTHER_SECONDS);

function merged(before: Status, update: Status): Status {
  const rows = [...before.rows];
  for (const row of update.rows) rows[row.index] = row;
  return { ...update, rows };
}

export class Session {
  private queue: Promise<void> = Promise.resolve();
  /** Whether a refresh is waiting, and whether it is to follow the changes to their function. */
  private stale: { follow: boolean } | null = null;
  /** The input that the worker holds. */
  private held: Input | null = null;
  private typing: ReturnType<typeof setTimeout> | null = null;

  constructor(
    private readonly store: Store,
    private readonly desk: Desk,
    private readonly connection: Caller,
  ) {}

  call<Name extends Method>(method: Name, ...args: Parameters<EngineApi[Name]>): Promise<ReturnType<EngineApi[Name]>> {
    return this.callWithin(OTHER_SECONDS, method, ...args);
  }

  stop(): void {
    this.connection.stop("stopped");
  }

  /** Runs an operation after those before it. Its error goes to the output. */
  enqueue(operation: () => Promise<void>): void {
    const { store } = this;
    this.flushTyping();
    store.set({ busy: store.state.busy + 1 });
    this.queue = this.queue
      .then(operation)
      .catch((error) => {
        const text =
          error instanceof Stopped
            ? `The run was ${error.message}. The IR and its history are as the last finished step left them.`
            : messageOf(error);
        store.set({ log: [{ tone: "bad", text }], verdict: null });
        return this.catchUp();
      })
      .catch((error) =>
        store.set({ status: null, notice: { tone: "bad", text: `The input was not read: ${messageOf(error)}.` } }),
      )
      .finally(() => store.set({ busy: store.state.busy - 1 }));
  }

  /** Brings the view up to date. Requests that pile up while scrubbing become one. */
  refresh(follow = false): void {
    const isWaiting = this.stale !== null;
    this.stale = { follow };
    if (isWaiting) return;
    this.enqueue(() => {
      const { stale } = this;
      this.stale = null;
      return this.show(stale?.follow ?? false);
    });
  }

  /** Gives the worker an input, which it takes if it can read it. */
  async read(input: Input): Promise<Reading> {
    const reading = await this.call("open", input);
    if (reading.status !== null) this.held = input;
    return reading;
  }

  /** Rebuilds unless the worker holds the store's input. */
  async catchUp(): Promise<void> {
    if (this.held !== this.store.state.input) await this.rebuild();
  }

  /** Catches up after a pause in the typing, or before the next operation. */
  catchUpSoon(): void {
    if (this.typing !== null) clearTimeout(this.typing);
    this.typing = setTimeout(() => this.flushTyping(), TYPING_PAUSE);
  }

  /** Gives the worker the store's input and commands. `given` is its answer if it has just read the input. */
  async rebuild(given?: Reading): Promise<void> {
    const { store } = this;
    const { input, commands, isWaiting, journal: recorded } = store.state;
    const reading = given ?? (await this.read(input));
    let { status } = reading;
    const journal: string[] = [];
    let fault: string | null = null;
    try {
      for (const command of input.kind === "ir" && !isWaiting ? commands : []) {
        if (status === null) break;
        const outcome = await this.callWithin(REPLAY_ALLOWANCE * secondsFor(command), "perform", command);
        status = merged(status, outcome.status);
        if (outcome.entry !== null) journal.push(outcome.entry);
      }
      // A link brings no journal. Equal journals need no closer look.
      const isEqual = journal.length === recorded.length && journal.every((entry, i) => entry === recorded[i]);
      const mustAgree = recorded.length > 0 && !isWaiting;
      if (mustAgree && !isEqual && (status === null || !(await this.call("repeats", recorded))))
        fault = "gave another result";
    } catch (error) {
      if (!(error instanceof Stopped)) throw error;
      fault = `was ${error.message}`;
    }
    if (store.state.input !== input) return;
    if (fault !== null) return this.openRecord(fault);
    store.set({ status, problems: reading.problems, ...(!isWaiting && { journal }) });
    await this.show(store.state.function === "");
  }

  async perform(wanted: Command): Promise<void> {
    const { store } = this;
    await this.catchUp();
    const { input, status: before } = store.state;
    if (before === null || !isLive(store.state)) throw new Error("There is no IR to edit. Mend the source first.");
    const outcome = await this.callWithin(secondsFor(wanted), "perform", wanted);
    if (store.state.input !== input) return;
    if (outcome.lateError !== undefined) {
      // The script's transaction has ended, so only a rebuild takes its edits back.
      await this.rebuild();
      store.set({ log: failureOf(outcome.lateError, outcome.output), verdict: null });
      return;
    }
    const { status, command, entry } = outcome;
    if (entry !== null && store.state.isWaiting)
      this.desk.branch(NO_HISTORY, "Your edit was made without the steps that were waiting.");
    const { commands, journal } = store.state;
    store.set({
      ...(entry !== null && {
        commands: [...commands, command],
        journal: [...journal, entry],
        position: null,
        row: null,
        comparison: null,
      }),
      status: merged(before, status),
      log: logOf(outcome),
      verdict: null,
    });
    await this.show(true);
  }

  grade(...args: Parameters<EngineApi["grade"]>): Promise<ReturnType<EngineApi["grade"]>> {
    return this.callWithin(2 * SCRIPT_SECONDS, "grade", ...args);
  }

  private flushTyping(): void {
    if (this.typing === null) return;
    clearTimeout(this.typing);
    this.typing = null;
    this.enqueue(() => this.catchUp());
  }

  private readonly callWithin: Connection["call"] = (...args) =>
    this.connection.call(...args).catch((error) => {
      // A command may have been done although its answer failed.
      if (error instanceof Stopped || args[1] === "perform") this.held = null;
      throw error;
    });

  private async show(follow: boolean): Promise<void> {
    const { store } = this;
    const { state } = store;
    if (state.status === null || state.input !== this.held) return;
    const position = positionOf(state);
    const view = await this.call("view", {
      position,
      baseline: state.baseline,
      row: state.row,
      function: state.function,
      follow,
    });
    const sides = await this.sides();
    // A function that was picked meanwhile stays picked.
    store.set({ view, sides, ...(store.state.function === state.function && { function: view.function }) });
    await this.inspect();
  }

  /** The views of the two plans that are compared. A link may name rows that this release does not make. */
  private async sides(): Promise<View[]> {
    const { comparison, status } = this.store.state;
    const first = status?.rows[comparison?.decision ?? -1];
    if (comparison === null || first?.decision === undefined) return [];
    const views: View[] = [];
    for (const side of comparison.sides) {
      const plan = status?.rows[side ?? -1];
      const place =
        plan === undefined ? { position: first.from, row: first.index } : { position: plan.peak, row: side };
      const fn = (plan ?? first).functions[0] ?? "";
      views.push(await this.call("view", { ...place, baseline: "transaction", function: fn, follow: false }));
    }
    return views;
  }

  /** Finds out what can be done with the selection. */
  async inspect(): Promise<void> {
    const { store } = this;
    const { selected, view, status } = store.state;
    const isEditable = isLive(store.state) && selected !== null && view !== null && view.position === status?.length;
    const handles = isEditable ? await this.call("handles", view.function, selected) : null;
    if (store.state.selected === selected) store.set({ handles });
  }

  /** Shows what the commands did the first time, when they cannot be done again. Their piece stays as it is. */
  private async openRecord(fault: string): Promise<void> {
    const { store, desk } = this;
    const { input, journal, lesson } = store.state;
    const why = `Doing your steps again ${fault}`;
    // A student needs the editor more than the last run.
    if (journal.length === 0 || lesson !== "") desk.branch(NO_HISTORY, `${why}, so this is the IR before them.`);
    else {
      const name = `${stemOf(input.name)}.trace.json`;
      const trace: Input = { kind: "trace", name, text: await this.call("traceOf", journal) };
      const { summary, content: old } = desk.piece as Piece<Content>;
      const content = { ...old, input: trace, commands: [], journal: [] };
      const fresh = summaryOf(content, freeTitle(`${summary.title}, as a trace`, store.state.pieces));
      const known = store.state.pieces.find(({ origin, isEdited }) => origin === fresh.origin && !isEdited);
      const text = `${why}, so this is their trace, with the IR and the timeline as they were.`;
      const action = { label: "Try again", run: () => desk.reopen(summary.id) };
      desk.take({ summary: known ?? fresh, content }, known?.revision ?? null, {
        notice: { tone: "plain", text, action },
      });
    }
    await this.rebuild();
  }
}
