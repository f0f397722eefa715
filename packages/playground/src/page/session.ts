// Keeps the worker in step with the store. Operations run one after another. If the worker has to be ended, a
// new one does the commands again, which alone brings back live objects and their undo history. The edits that
// this makes must be the recorded ones, and otherwise the page opens the recorded trace.

import { type Command, type EngineApi, type Input, type Method, messageOf, type Status } from "../protocol.js";
import { type Connection, Stopped } from "./connection.js";
import { stemOf } from "./files.js";
import { logOf } from "./log.js";
import { isLive, NO_HISTORY, positionOf, type Store } from "./store.js";
import { RECORDED_WORK } from "./work.js";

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

  constructor(
    private readonly store: Store,
    private readonly connection: Connection,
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
    store.set({ busy: store.state.busy + 1 });
    this.queue = this.queue
      .then(operation)
      .catch((error) => {
        const text =
          error instanceof Stopped
            ? `The run was ${error.message}. The IR and its history are as the last finished step left them.`
            : messageOf(error);
        store.set({ log: [{ tone: "bad", text }] });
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

  /** Gives the worker the store's input and commands. `given` is its answer if it has just read the input. */
  async rebuild(given?: Reading): Promise<void> {
    const { store } = this;
    const { input, commands, journal: recorded } = store.state;
    const reading = given ?? (await this.read(input));
    let { status } = reading;
    const journal: string[] = [];
    let fault: string | null = null;
    try {
      for (const command of input.kind === "ir" ? commands : []) {
        if (status === null) break;
        const outcome = await this.callWithin(REPLAY_ALLOWANCE * secondsFor(command), "perform", command);
        status = merged(status, outcome.status);
        if (outcome.entry !== null) journal.push(outcome.entry);
      }
      // A link brings no journal. Equal journals need no closer look.
      const isEqual = journal.length === recorded.length && journal.every((entry, i) => entry === recorded[i]);
      if (recorded.length > 0 && !isEqual && (status === null || !(await this.call("repeats", recorded))))
        fault = "gave another result";
    } catch (error) {
      if (!(error instanceof Stopped)) throw error;
      fault = `was ${error.message}`;
    }
    if (store.state.input !== input) return;
    if (fault !== null) return this.openRecord(fault);
    store.set({ status, problems: reading.problems, journal });
    await this.show(store.state.function === "");
  }

  async perform(wanted: Command): Promise<void> {
    const { store } = this;
    await this.catchUp();
    const { input, status: before } = store.state;
    if (before === null || !isLive(store.state)) throw new Error("There is no IR to edit. Mend the source first.");
    const outcome = await this.callWithin(secondsFor(wanted), "perform", wanted);
    if (store.state.input !== input) return;
    const { commands, journal } = store.state;
    const { status, command, entry } = outcome;
    store.set({
      ...(entry !== null && { commands: [...commands, command], journal: [...journal, entry] }),
      status: merged(before, status),
      position: null,
      row: null,
      log: logOf(outcome),
    });
    await this.show(true);
  }

  grade(...args: Parameters<EngineApi["grade"]>): Promise<ReturnType<EngineApi["grade"]>> {
    return this.callWithin(2 * SCRIPT_SECONDS, "grade", ...args);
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
    // A function that was picked meanwhile stays picked.
    store.set({ view, ...(store.state.function === state.function && { function: view.function }) });
    await this.inspect();
  }

  /** Finds out what can be done with the selection. */
  async inspect(): Promise<void> {
    const { store } = this;
    const { selected, view, status } = store.state;
    const isEditable = isLive(store.state) && selected !== null && view !== null && view.position === status?.length;
    const handles = isEditable ? await this.call("handles", view.function, selected) : null;
    if (store.state.selected === selected) store.set({ handles });
  }

  /** Shows what the commands did the first time, when they cannot be done again. */
  private async openRecord(fault: string): Promise<void> {
    const { state } = this.store;
    const { input, journal, position } = state;
    const isTraced = journal.length > 0;
    const next: Input = isTraced
      ? { kind: "trace", name: `${stemOf(input.name)}.trace.json`, text: await this.call("traceOf", journal) }
      : { ...input };
    const shown = isTraced
      ? "so this is their trace, with the IR and the timeline as they were"
      : "so the source is the IR before them";
    this.store.set({
      ...NO_HISTORY,
      input: next,
      position: isTraced ? position : null,
      previous: RECORDED_WORK.parse(state),
      notice: { tone: "plain", text: `Doing your steps again ${fault}, ${shown}. “Previous work” tries again.` },
    });
    await this.rebuild();
  }
}
