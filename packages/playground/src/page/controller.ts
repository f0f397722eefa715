// What the user can do with the open work.

import type { Command, Finding, Handles, IRFile } from "../protocol.js";
import type { Desk } from "./desk.js";
import { download, stemOf, stepFileName } from "./files.js";
import { isStarter } from "./identity.js";
import { handoutOf, lessonWork, parseLesson } from "./lesson.js";
import { SCRIPT } from "./log.js";
import { Opener } from "./opener.js";
import { attemptOf, comparisonOf, endOf } from "./rows.js";
import { type Caller, Session } from "./session.js";
import { toFragment } from "./share.js";
import { isInLesson, NO_RESULTS, positionOf, type State, type Store } from "./store.js";
import { WORK, workOn } from "./work.js";

export class Controller {
  readonly session: Session;
  readonly opener: Opener;

  constructor(
    readonly store: Store,
    readonly desk: Desk,
    connection: Caller,
  ) {
    this.session = new Session(store, desk, connection);
    this.opener = new Opener(store, this.session, desk);
  }

  get state(): State {
    return this.store.state;
  }

  /** The worker may still hold the last source that it could read, which must not be run or downloaded. */
  private get position(): number {
    if (this.state.status === null) throw new Error("There is no IR. Mend the source first.");
    return positionOf(this.state);
  }

  /** The index of the timeline's row that is marked. */
  get row(): number {
    return this.state.row ?? this.state.view?.row ?? -1;
  }

  runWaiting(): void {
    this.session.enqueue(async () => {
      if (!this.state.isWaiting) return;
      this.store.set({ isWaiting: false, ...NO_RESULTS });
      await this.session.rebuild();
    });
  }

  editSource(text: string): void {
    const input = { ...this.state.input, text };
    this.desk.dropHistory("The source was edited, so the history starts again.", { input });
    this.store.set(NO_RESULTS);
    this.session.catchUpSoon();
  }

  /** Takes the IR at the position as new source, which is how a trace becomes editable. */
  editFromHere(): void {
    const { input, script, pipeline, function: fn } = this.state;
    this.opener.open(async () => {
      const { text } = await this.session.call("fileAt", this.position);
      return workOn({ kind: "ir", name: `${stemOf(input.name)}.ll`, text }, { script, pipeline, function: fn });
    });
  }

  startOver(): void {
    this.session.enqueue(async () => {
      await this.restart("The history starts again.");
      this.store.set(NO_RESULTS);
    });
  }

  perform(command: Command): void {
    this.session.enqueue(() => this.session.perform(command));
  }

  /**
   * Edits an instruction with a script that the page writes, so that what it shows is what was called. A script finds
   * unnamed values by their place, so it is written only when its turn comes, and not at all if the instruction is gone.
   */
  act(id: number, label: string, write: (handles: Handles) => string): void {
    const { input, function: fn } = this.state;
    this.session.enqueue(async () => {
      const handles = this.state.input === input ? await this.session.call("handles", fn, id) : null;
      if (handles !== null) await this.session.perform({ kind: "script", label, code: write(handles), function: fn });
    });
  }

  runScript(): void {
    const { script } = this.state;
    this.session.enqueue(() => this.run(script));
  }

  runPipeline(): void {
    this.perform({ kind: "pipeline", text: this.state.pipeline.trim() });
  }

  grade(): void {
    const { lesson, script: answer } = this.state;
    this.session.enqueue(async () => {
      if (this.state.lesson !== lesson) return;
      this.store.set({ verdict: null });
      const exercise = parseLesson(lesson);
      const { lateError, ...graded } = await this.session.grade(exercise, answer);
      const { tone, text }: Finding =
        lateError === undefined ? graded : { tone: "bad", text: `Not yet. The script failed: ${lateError}` };
      const isAsGiven = this.state.input.text === exercise.inputs[0].text;
      const aside = "\n\nThe script is graded on the lesson's IR, and not on the source as you have edited it.";
      const verdict = { tone, text: isAsGiven ? text : text + aside, answer };
      if (tone === "good") this.store.set({ accepted: answer });
      if (this.state.status !== null) await this.run(answer);
      this.store.set({ verdict, log: this.state.log.filter(({ tone }) => tone === "plain") });
    });
  }

  runFunction(args: readonly string[]): void {
    this.report((position) => this.session.call("run", position, this.state.function, args));
  }

  checkFunction(): void {
    this.report((position) => this.session.call("check", position, this.state.function));
  }

  /** A chosen row stays marked while the position is inside it. */
  seek(wanted: number, row: number | null = null): void {
    const { status, row: chosen } = this.state;
    if (status === null || status.length === 0) return;
    const { from, to } = status.rows[chosen ?? -1] ?? {};
    const isInside = wanted >= from && wanted <= to;
    const position = wanted >= status.length ? null : Math.max(0, wanted);
    this.store.set({ position, row: row ?? (isInside ? chosen : null) });
    this.session.refresh(true);
  }

  step(by: number): void {
    this.seek(positionOf(this.state) + by);
  }

  jump(to: "start" | "end"): void {
    const attempt = attemptOf(this.state.status?.rows ?? [], this.row);
    if (attempt !== undefined) this.seek(to === "start" ? attempt.from : endOf(attempt), attempt.index);
  }

  compare(decision: number): void {
    const { status, comparison } = this.state;
    const sides = comparisonOf(status?.rows ?? [], decision, this.row);
    this.show({ comparison: { decision, sides, as: comparison?.as ?? "ir" } });
    if (comparison !== null) return;
    // What sets a loop's plans apart is their control flow.
    this.session.enqueue(async () => {
      const { sides, comparison: shown } = this.state;
      const hasLoops = sides.some(({ items }) => [...items.values()].some(({ role }) => role !== undefined));
      if (hasLoops && shown !== null) this.store.set({ comparison: { ...shown, as: "cfg" } });
    });
  }

  show(changes: Partial<Pick<State, "function" | "baseline" | "selected" | "comparison" | "only">>): void {
    this.store.set({ handles: null, ...changes });
    this.session.refresh();
  }

  select(selected: number): void {
    if (selected === this.state.selected) return;
    this.store.set({ selected, handles: null });
    this.session.enqueue(() => this.session.inspect());
  }

  /** A lesson's link never holds the answers that are in its file. */
  share(what: "work" | "starter"): void {
    this.session.enqueue(async () => {
      const lesson = handoutOf(this.state.lesson);
      const work = what === "starter" ? lessonWork(lesson) : { ...WORK.parse(this.state), lesson };
      const isHandout = isStarter(work);
      const [fault] = isHandout ? parseLesson(this.state.lesson).faults : [];
      if (fault !== undefined)
        throw new Error(`No link was made, since it might give an answer away. Mend the lesson first:\n${fault}`);
      const link = new URL(await toFragment(work), location.href).href;
      // The clipboard may be closed to the page, so the link is shown as well.
      const isCopied = await navigator.clipboard?.writeText(link).then(
        () => true,
        () => false,
      );
      const holds = isHandout ? "the lesson and its starter, with no answer" : "your work as you see it";
      const text = `This link holds ${holds}. ${isCopied ? "It is on your clipboard." : "Copy it:"}`;
      this.store.set({
        verdict: null,
        log: [
          { tone: "good", text },
          { tone: "code", text: link },
        ],
      });
    });
  }

  /** By default it takes the IR at the timeline's position. */
  downloadIR(position?: number): void {
    this.session.enqueue(async () => {
      const shown = this.position;
      const wanted = position ?? shown;
      const file = await this.session.call("fileAt", wanted);
      const name = stepFileName(this.state.input.name, file.position);
      download(name, file.text);
      // A command line names the file of the step on show.
      if (position === shown && file.position !== shown) this.seek(file.position);
      const log = remarksOn(file, wanted, name);
      if (log.length > 0) this.store.set({ log, verdict: null });
    });
  }

  downloadTrace(): void {
    this.session.enqueue(async () => {
      if (this.state.status === null) throw new Error("There is no IR. Mend the source first.");
      download(`${stemOf(this.state.input.name)}.trace.json`, await this.session.call("traceText"));
    });
  }

  /** A result names its step, since the position may move on while it is shown. */
  private report(find: (position: number) => Promise<Finding>): void {
    this.session.enqueue(async () => {
      const { position } = this;
      const { tone, text } = await find(position);
      this.store.set({ log: [{ tone, text: `At step ${position}:\n${text}` }], verdict: null });
    });
  }

  /** In a lesson, each run starts from the lesson's IR, and `fn` is the first function, as it is for the check. */
  private async run(code: string): Promise<void> {
    if (isInLesson(this.state)) {
      await this.restart("A lesson's script starts from the lesson's IR.");
      await this.session.catchUp();
      this.store.set({ function: this.state.view?.functions[0]?.ref ?? "" });
    }
    await this.session.perform({ kind: "script", label: SCRIPT, code, function: this.state.function });
  }

  private async restart(why: string): Promise<void> {
    if (this.state.commands.length === 0) return;
    this.desk.dropHistory(why);
    this.store.set({ selected: null });
    await this.session.rebuild();
  }
}

function remarksOn({ position, problem }: IRFile, wanted: number, name: string): Finding[] {
  const remarks: Finding[] = [];
  if (problem !== null) remarks.push({ tone: "bad", text: `${name} parses, but is not valid: ${problem}` });
  if (position !== wanted) {
    const text = `Step ${wanted} is in the middle of an edit, so ${name} holds the IR at step ${position}.`;
    remarks.push({ tone: "plain", text });
  }
  return remarks;
}
