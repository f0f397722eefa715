// Keeps the worker in step with the store. Operations run one after another, and if the worker has to
// be ended, a new one is brought to the same state by doing the commands again.

import { type Command, type EngineApi, type Method, messageOf, type Report } from "../protocol.js";
import { type Connection, Stopped } from "./connection.js";
import { isLive, positionOf, type State, type Store } from "./store.js";
import { WORK } from "./work.js";

const SCRIPT_SECONDS = 5;
const OTHER_SECONDS = 60;

/** The label of a script from the editor. An action has its own. */
export const SCRIPT = "script";

function logOf(command: Command, { output, error }: Report, hasChanged: boolean): State["log"] {
  const log: State["log"][number][] = [];
  if (command.kind === "undo" || command.kind === "redo")
    log.push({ tone: "code", text: `history.${command.kind}();` });
  else if (command.kind === "script" && command.label !== SCRIPT) log.push({ tone: "code", text: command.code });
  else if (command.kind !== "script" && command.kind !== "pipeline")
    log.push({ tone: "code", text: `ctx.${command.kind}();` });
  const isOwnCode = log.length === 0;
  if (output.length > 0) log.push({ tone: "plain", text: output.join("\n") });
  if (error !== null) log.push({ tone: "bad", text: `${error}\nNothing was changed.` });
  else if (isOwnCode)
    log.push({ tone: "good", text: hasChanged ? "Done. The IR has changed." : "Done. The IR is as it was." });
  return log;
}

export class Session {
  private queue: Promise<void> = Promise.resolve();
  /** Whether a refresh is waiting, and whether it is to follow the changes to their function. */
  private stale: { follow: boolean } | null = null;

  constructor(
    private readonly store: Store,
    private readonly connection: Connection,
  ) {}

  call<Name extends Method>(method: Name, ...args: Parameters<EngineApi[Name]>): Promise<ReturnType<EngineApi[Name]>> {
    return this.connection.call(OTHER_SECONDS, method, ...args);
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
      .catch(async (error) => {
        const text = messageOf(error);
        if (!(error instanceof Stopped)) return store.set({ log: [{ tone: "bad", text }] });
        await this.rebuild();
        store.set({
          log: [{ tone: "bad", text: `The run was ${text}. The IR and its history are as they were before it.` }],
        });
      })
      .catch((error) =>
        store.set({ status: null, notice: { tone: "bad", text: `Reading the input was ${messageOf(error)}.` } }),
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

  /** Gives the worker the store's input and commands. `read` is its answer if it has the input already. */
  async rebuild(read?: ReturnType<EngineApi["open"]>): Promise<void> {
    const { store } = this;
    const { input, commands, result } = store.state;
    const opened = read ?? (await this.call("open", input));
    let { status } = opened;
    let isSame = true;
    try {
      if (status !== null && input.kind === "ir")
        for (const command of commands) ({ status } = await this.call("perform", command));
    } catch (error) {
      if (!(error instanceof Stopped)) throw error;
      isSame = false;
    }
    if (store.state.input !== input) return;
    if (!isSame || (commands.length > 0 && result !== null && status?.text !== result)) return this.startFromResult();
    store.set({ status, problems: opened.problems, result: commands.length > 0 ? (status?.text ?? null) : null });
    await this.show(store.state.function === "");
  }

  async perform(command: Command): Promise<void> {
    const { store } = this;
    const { input } = store.state;
    if (!isLive(store.state)) throw new Error("There is no IR to edit. Mend the source first.");
    const seconds = command.kind === "script" ? SCRIPT_SECONDS : OTHER_SECONDS;
    const { status, ...report } = await this.connection.call(seconds, "perform", command);
    if (store.state.input !== input) return;
    const { commands, status: before } = store.state;
    store.set({
      status,
      commands: status.length === before?.length ? commands : [...commands, command],
      result: status.text,
      position: null,
      row: null,
      log: logOf(command, report, status.text !== before?.text),
    });
    await this.show(true);
  }

  grade(...args: Parameters<EngineApi["grade"]>): Promise<ReturnType<EngineApi["grade"]>> {
    return this.connection.call(2 * SCRIPT_SECONDS, "grade", ...args);
  }

  private async show(follow: boolean): Promise<void> {
    const { store } = this;
    const { state } = store;
    if (state.status === null) return;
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

  /** A script that depends on chance or on the time does not give the same IR twice. */
  private startFromResult(): Promise<void> {
    const { input, result } = this.store.state;
    const previous = WORK.parse(this.store.state);
    const text =
      "The steps did not give the same IR again, so their history is gone. The source is now the IR that they last gave.";
    this.store.set({
      input: { ...input, text: result ?? input.text },
      commands: [],
      previous,
      position: null,
      row: null,
      notice: { tone: "plain", text },
    });
    return this.rebuild();
  }
}
