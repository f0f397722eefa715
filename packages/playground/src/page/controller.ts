// What the user can do.

import { type Command, messageOf } from "../protocol.js";
import { type Connection, Stopped } from "./connection.js";
import { download, stemOf, workOfFile } from "./files.js";
import { parseLesson } from "./lesson.js";
import { EXAMPLES, LESSONS } from "./library.js";
import { SCRIPT } from "./log.js";
import { Session } from "./session.js";
import { fromFragment, toFragment } from "./share.js";
import { firstTab, NO_HISTORY, positionOf, type State, type Store } from "./store.js";
import { RECORDED_WORK, type RecordedWork, WORK, type Work } from "./work.js";

const TYPING_PAUSE = 300;
const FRESH = { ...NO_HISTORY, pending: [], selected: null, handles: null, log: [] } satisfies Partial<State>;

export class Controller {
  readonly session: Session;
  private typing: ReturnType<typeof setTimeout> | null = null;

  constructor(
    readonly store: Store,
    connection: Connection,
  ) {
    this.session = new Session(store, connection);
  }

  get state(): State {
    return this.store.state;
  }

  private get work(): RecordedWork {
    return RECORDED_WORK.parse(this.state);
  }

  /** The worker may still hold the last source that it could read, which must not be run or downloaded. */
  private get position(): number {
    if (this.state.status === null) throw new Error("There is no IR. Mend the source first.");
    return positionOf(this.state);
  }

  /** An example or a lesson that was not edited need not replace “Previous work”. */
  private get isUntouched(): boolean {
    const { input, script, commands } = this.state;
    const isThis = (work: Work): boolean => work.input.text === input.text && work.script === script;
    return commands.length === 0 && [...EXAMPLES, ...LESSONS].some(({ work }) => isThis(work));
  }

  /** Brings back the work that the browser kept. */
  resume(): void {
    this.enqueue(async () => {
      await this.session.rebuild();
      this.store.set({ tab: firstTab(this.state, this.state.problems) });
    });
  }

  /** Replaces the work. What was open stays one click away, and input that is refused replaces nothing. */
  open(load: () => Work | Promise<Work>, extra: (work: Work) => Partial<State> = () => ({})): void {
    this.enqueue(async () => {
      const { store, session } = this;
      try {
        const work = await load();
        if (work.lesson !== "") parseLesson(work.lesson);
        const read = await session.read(work.input);
        if (read.status === null && work.input.kind === "trace")
          throw new Error(`${work.input.name}: ${read.problems[0].message}`);
        const tab = firstTab(work, read.problems);
        const previous = this.isUntouched ? this.state.previous : this.work;
        store.set({ ...FRESH, ...work, previous, tab, view: null, notice: null, ...extra(work) });
        await session.rebuild(read);
      } catch (error) {
        const text = error instanceof Stopped ? `Opening was ${error.message}.` : messageOf(error);
        store.set({ notice: { tone: "bad", text } });
        await session.catchUp();
      }
    });
  }

  openFile(name: string, file: Blob): void {
    this.open(() => workOfFile(name, file));
  }

  /** A link's steps wait for the user if any of them is a script. */
  openLink(fragment: string): void {
    this.open(
      () => fromFragment(fragment),
      ({ commands }) => (commands.some(({ kind }) => kind === "script") ? { commands: [], pending: commands } : {}),
    );
  }

  runPending(): void {
    this.enqueue(async () => {
      const { pending, position } = this.state;
      this.store.set({ pending: [] });
      await this.restart();
      for (const command of pending) await this.session.perform(command);
      this.seek(position ?? Number.POSITIVE_INFINITY);
    });
  }

  editSource(text: string): void {
    const { input, commands } = this.state;
    const note = "The source was edited, so the history starts again. “Previous work” brings the old one back.";
    if (commands.length > 0) this.store.set({ previous: this.work, log: [{ tone: "plain", text: note }] });
    this.store.set({ ...FRESH, log: this.state.log, input: { ...input, text } });
    if (this.typing !== null) clearTimeout(this.typing);
    this.typing = setTimeout(() => this.flushTyping(), TYPING_PAUSE);
  }

  /** Takes the IR at the position as new source, which is how a trace becomes editable. */
  editFromHere(): void {
    const { input, script, pipeline, function: fn } = this.state;
    this.open(async () => {
      const text = await this.session.call("textAt", this.position);
      return WORK.parse({
        input: { kind: "ir", name: `${stemOf(input.name)}.ll`, text },
        script,
        pipeline,
        function: fn,
      });
    });
  }

  startOver(): void {
    const { work } = this;
    this.open(
      () => ({ ...work, ...NO_HISTORY }),
      () => ({ tab: this.state.tab }),
    );
  }

  perform(command: Command): void {
    this.enqueue(() => this.session.perform(command));
  }

  /** Runs a line of script that the page wrote, so that what it shows is what was called. */
  act(label: string, code: string): void {
    this.perform({ kind: "script", label, code, function: this.state.function });
  }

  /** In a lesson, each run starts from the lesson's IR. */
  runScript(): void {
    this.enqueue(async () => {
      if (this.state.lesson !== "") await this.restart();
      await this.session.perform({
        kind: "script",
        label: SCRIPT,
        code: this.state.script,
        function: this.state.function,
      });
    });
  }

  runPipeline(): void {
    this.perform({ kind: "pipeline", text: this.state.pipeline.trim() });
  }

  grade(): void {
    this.enqueue(async () => {
      const { lesson, script } = this.state;
      const { modules, check } = parseLesson(lesson);
      const verdict = await this.session.grade({ modules, check }, script);
      await this.restart();
      await this.session.perform({ kind: "script", label: SCRIPT, code: script, function: this.state.function });
      this.store.set({ log: [verdict, ...this.state.log.filter(({ tone }) => tone === "plain")] });
    });
  }

  runFunction(args: readonly string[]): void {
    this.enqueue(async () =>
      this.store.set({ log: [await this.session.call("run", this.position, this.state.function, args)] }),
    );
  }

  checkFunction(): void {
    this.enqueue(async () =>
      this.store.set({ log: [await this.session.call("check", this.position, this.state.function)] }),
    );
  }

  seek(wanted: number, row: number | null = null): void {
    const length = this.state.status?.length ?? 0;
    this.store.set({ position: wanted >= length ? null : Math.max(0, wanted), row });
    this.session.refresh(true);
  }

  step(by: number): void {
    this.seek(positionOf(this.state) + by);
  }

  show(changes: Partial<Pick<State, "function" | "baseline" | "selected">>): void {
    this.store.set({ handles: null, ...changes });
    this.session.refresh();
  }

  select(selected: number): void {
    if (selected === this.state.selected) return;
    this.store.set({ selected, handles: null });
    this.session.enqueue(() => this.session.inspect());
  }

  share(): void {
    this.enqueue(async () => {
      const link = new URL(await toFragment(WORK.parse(this.state)), location.href).href;
      // The clipboard may be closed to the page, so the link is shown as well.
      const isCopied = await navigator.clipboard?.writeText(link).then(
        () => true,
        () => false,
      );
      this.store.set({
        log: [
          { tone: "good", text: isCopied ? "The link is on your clipboard." : "Copy this link:" },
          { tone: "code", text: link },
        ],
      });
    });
  }

  download(what: "ll" | "trace.json"): void {
    this.enqueue(async () => {
      const { position, session } = this;
      const text = await (what === "ll" ? session.call("textAt", position) : session.call("traceText"));
      download(`${stemOf(this.state.input.name)}.${what}`, text);
    });
  }

  private async restart(): Promise<void> {
    if (this.state.commands.length === 0) return;
    this.store.set({ ...NO_HISTORY, selected: null });
    await this.session.rebuild();
  }

  private flushTyping(): void {
    if (this.typing === null) return;
    clearTimeout(this.typing);
    this.typing = null;
    this.session.enqueue(() => this.session.catchUp());
  }

  /** What was just typed is read first. */
  private enqueue(operation: () => Promise<void>): void {
    this.flushTyping();
    this.session.enqueue(operation);
  }
}
