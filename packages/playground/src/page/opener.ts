// Opens examples, lessons, files, links and stored work. Input that is refused replaces nothing.

import { messageOf, Stopped } from "../protocol.js";
import type { Desk } from "./desk.js";
import { download, isWorkFile, piecesOfFile, workFile, workOfFile } from "./files.js";
import { freeTitle, hasAnswer, isStarter, newSummary, summaryOf } from "./identity.js";
import { handoutOf, parseLesson } from "./lesson.js";
import { builtInLesson, EXAMPLES } from "./library.js";
import type { Session } from "./session.js";
import { fromFragment } from "./share.js";
import { firstTab, NO_HISTORY, NO_RESULTS, type Notice, type Store } from "./store.js";
import {
  CONTENT,
  type Content,
  firstIssue,
  IN_ENGLISH,
  newerVersion,
  type Piece,
  type Summary,
  VERSION,
  type Work,
} from "./work.js";

/** A piece to open. `from` is its stored revision, or null if it is new. */
interface Choice {
  readonly piece: Piece<Content>;
  readonly from: string | null;
  readonly notice?: Notice;
}

/** Whether work was picked from a menu, or given as a file or a link. */
type How = "picked" | "given";

/** An error with a way out. */
class Refusal extends Error {
  constructor(
    message: string,
    readonly action: Notice["action"],
  ) {
    super(message);
  }
}

export class Opener {
  constructor(
    private readonly store: Store,
    private readonly session: Session,
    private readonly desk: Desk,
  ) {
    desk.reopen = (id) => this.reopen(id);
  }

  /** Unless something is open by now, opens the first of some pieces that is stored, or else an example. */
  resume(ids: readonly (string | null)[]): void {
    this.session.enqueue(async () => {
      const { desk, store } = this;
      const pieces = await desk.relist();
      const id = ids.find((each) => pieces.some((piece) => piece.id === each));
      const earlier = store.state.notice;
      if (desk.piece === null && id) await this.attempt(() => this.enter(() => this.stored(id)));
      const notice = earlier ?? store.state.notice;
      if (desk.piece === null)
        await this.attempt(() => this.enter(() => this.choose(EXAMPLES[0].work, EXAMPLES[0].title)));
      if (notice !== null) store.set({ notice });
    });
  }

  open(load: () => Work | Promise<Work>, title?: string): void {
    this.enqueue(async () => {
      const work = await load();
      await this.enter(() => this.choose(work, title ?? work.input.name));
    });
  }

  /** An answer that the user goes back to becomes the latest, from which its lesson goes on. */
  reopen(id: string): void {
    this.enqueue(() =>
      this.enter(async () => {
        const choice = await this.stored(id);
        const { summary, content } = choice.piece;
        if (summary.course === null) return choice;
        const [latest = summary] = await this.desk.relist();
        const time = Math.max(Date.now(), latest.time + 1);
        return { ...choice, piece: { summary: { ...summary, time }, content } };
      }),
    );
  }

  openFile(name: string, load: () => Promise<Blob>): void {
    this.enqueue(async () => {
      const file = await load();
      if (await isWorkFile(file)) return this.import(await piecesOfFile(name, file));
      const work = await workOfFile(name, file);
      await this.enter(() => this.choose(work, name, "given"));
      if (work.lesson !== "") await this.review(work.lesson, true);
    });
  }

  openLink(fragment: string): void {
    this.enqueue(async () => {
      const shared = await fromFragment(fragment);
      const lesson = builtInLesson(shared.lesson);
      const work = { ...shared, lesson: lesson ?? shared.lesson };
      await this.enter(() => this.choose(work, work.input.name, "given"));
      if (lesson === undefined && work.lesson !== "") await this.review(work.lesson, false);
    });
  }

  /** Goes back to the lesson as it was handed out. */
  restartLesson(): void {
    this.session.enqueue(async () => {
      const { input, lesson } = this.store.state;
      const { inputs, start } = parseLesson(lesson);
      const starter = { ...NO_HISTORY, input: { ...input, text: inputs[0].text }, script: start.text };
      this.desk.branch(starter, "This is the lesson's starter.");
      this.store.set(NO_RESULTS);
      await this.session.rebuild();
    });
  }

  rename(id: string, title: string): void {
    this.enqueue(() => this.desk.rename(id, title));
  }

  remove(id: string): void {
    // It may say that the piece is kept, or offer to act on it.
    this.store.set({ notice: null });
    this.enqueue(() => this.desk.remove(id));
    this.resume(this.store.state.pieces.map((piece) => piece.id));
  }

  /** Saves pieces as a file, by default all of them. It does not wait for the worker, which may be stuck. */
  async download(ids?: readonly string[]): Promise<void> {
    await this.attempt(async () => {
      const { desk } = this;
      const wanted = ids ?? (await desk.relist()).map(({ id }) => id);
      const pieces = await Promise.all(
        wanted.map((id) => (id === desk.piece?.summary.id ? desk.piece : desk.shelf.read(id))),
      );
      const found = pieces.filter((piece) => piece !== null);
      download(`${ids === undefined ? "playground" : found[0]?.summary.title}.work.json`, workFile(found));
    });
  }

  private enqueue(operation: () => Promise<void>): void {
    this.session.enqueue(async () => {
      await this.attempt(operation);
      if (this.desk.piece !== null) await this.session.catchUp();
    });
  }

  private async attempt(operation: () => Promise<void>): Promise<void> {
    try {
      await operation();
    } catch (error) {
      const text = error instanceof Stopped ? `Opening was ${error.message}.` : messageOf(error);
      this.store.set({ notice: { tone: "bad", text, action: error instanceof Refusal ? error.action : undefined } });
    }
  }

  private async enter(choose: () => Promise<Choice>): Promise<void> {
    const { store, session, desk } = this;
    const revision = desk.piece?.summary.revision;
    const { piece, from, notice = null } = await choose();
    const { input, commands, isWaiting } = piece.content;
    const reading = await session.read(input);
    if (reading.status === null && input.kind === "trace")
      throw new Error(`${input.name}: ${reading.problems[0].message}`);
    // The user has typed meanwhile, perhaps into the very piece that was chosen.
    if (desk.piece?.summary.revision !== revision) return this.enter(choose);
    const content = { ...piece.content, isWaiting: isWaiting && commands.some(({ kind }) => kind === "script") };
    const tab = firstTab(content, reading.problems);
    const openings = store.state.openings + 1;
    desk.take({ ...piece, content }, from, { ...NO_RESULTS, status: null, view: null, tab, notice, openings });
    await session.rebuild(reading);
  }

  private async stored(id: string): Promise<Choice> {
    const piece = await this.desk.shelf.read(id);
    if (piece === null) throw new Error("That work has been deleted.");
    const { summary } = piece;
    if (summary.version > VERSION) throw newerVersion(`“${summary.title}”`, summary.version);
    const refuse = (why: string): Error =>
      new Refusal(`“${summary.title}” is damaged and cannot be opened: ${why}. It stays in My work.`, {
        label: "Download it",
        run: () => void this.download([id]),
      });
    const { data: content, error } = CONTENT.safeParse(piece.content, IN_ENGLISH);
    if (content === undefined) throw refuse(firstIssue(error));
    try {
      if (content.lesson !== "") parseLesson(content.lesson);
    } catch (error) {
      throw refuse(messageOf(error));
    }
    this.desk.shelf.assume({ summary, content });
    return { piece: { summary, content }, from: summary.revision };
  }

  /** A lesson goes on from the user's answer. Anything else opens as it is given, beside their edits of it. */
  private async choose(work: Work, title: string, how: How = "picked"): Promise<Choice> {
    const { desk } = this;
    const pieces = await desk.relist();
    const fresh = summaryOf(work, title);
    const content = CONTENT.parse({ ...work, isWaiting: true });
    const answer = isStarter(work) ? await this.answerTo({ summary: fresh, content }, pieces, how) : null;
    if (answer !== null) return answer;
    const alike = pieces.filter(({ origin }) => origin === fresh.origin);
    const edited = alike.find(({ isEdited }) => isEdited);
    const notice: Notice | undefined = edited && {
      tone: "plain",
      text: `Your earlier edits of this are in My work, as “${edited.title}”.`,
      action: { label: "Open them", run: () => this.reopen(edited.id) },
    };
    const unused = alike.find(({ isEdited, id }) => !isEdited && !desk.tab.isHeldElsewhere(id));
    const summary = unused ? { ...unused, time: Date.now() } : { ...fresh, title: freeTitle(fresh.title, pieces) };
    return { piece: { summary, content }, from: unused?.revision ?? null, notice };
  }

  /** The latest work on a lesson, or the latest answer to another edition of it if that is newer. */
  private async answerTo(starter: Piece<Content>, pieces: readonly Summary[], how: How): Promise<Choice | null> {
    const { summary: fresh, content } = starter;
    const action = { label: "Use the starter", run: () => this.restartLesson() };
    let own: Choice | undefined;
    let carried: string | undefined;
    for (const { id, isEdited, course, origin } of pieces) {
      const isOwn = origin === fresh.origin;
      if (!isEdited || course?.key !== fresh.course?.key || (!isOwn && carried !== undefined)) continue;
      // A damaged answer stays in the list, and must not bar the lesson.
      const earlier = await this.stored(id).catch(() => undefined);
      if (earlier === undefined) continue;
      if (isOwn) {
        own = earlier;
        break;
      }
      if (hasAnswer(earlier.piece.content)) carried = earlier.piece.content.script;
    }
    if (carried !== undefined && carried !== own?.piece.content.script) {
      const summary = { ...fresh, title: freeTitle(fresh.title, pieces), isEdited: true };
      const text = "You have answered another edition of this lesson. The script is that answer.";
      const piece = { summary, content: { ...content, script: carried } };
      return { piece, from: null, notice: { tone: "plain", text, action } };
    }
    if (own === undefined) return null;
    const { summary, content: old } = own.piece;
    const lesson = content.lesson === handoutOf(content.lesson) ? old.lesson : content.lesson;
    const notice: Notice = { tone: "plain", text: "This browser has your answer to this lesson.", action };
    const piece = { summary, content: { ...old, lesson, isLessonClosed: false } };
    return { ...own, piece, ...(how === "given" && hasAnswer(old) && { notice }) };
  }

  /** Adds the pieces of a file to the list. Like a link's, their scripts wait for consent. */
  private async import(pieces: readonly Piece[]): Promise<void> {
    const { desk } = this;
    const listed = await desk.relist();
    const ids = pieces.map(({ summary: given, content }) => {
      const summary = newSummary({ ...given, title: freeTitle(given.title, listed) });
      listed.push(summary);
      desk.shelf.put({ summary, content: { ...content, isWaiting: true } }, null);
      return summary.id;
    });
    await desk.relist();
    await this.enter(() => this.stored(ids[0]));
    if (ids.length > 1)
      this.store.set({ notice: { tone: "good", text: `${ids.length} pieces were added to My work.` } });
  }

  /** A link's scripts are read but not run. */
  private async review(text: string, isTrusted: boolean): Promise<void> {
    const lesson = parseLesson(text);
    const found = await this.session.call("review", lesson, isTrusted).then(
      ({ faults, lateError }) => [...faults, ...(lateError === undefined ? [] : [`a promise failed: ${lateError}`])],
      (error) => [error instanceof Stopped ? `grading its own answers was ${error.message}` : messageOf(error)],
    );
    const faults = [...lesson.faults, ...found];
    if (faults.length > 0)
      this.store.set({ notice: { tone: "bad", text: ["This lesson needs mending:", ...faults].join("\n") } });
    else if (isTrusted) {
      const text =
        lesson.solution === null
          ? "The lesson was checked. It has no block 'ts solution', so nothing shows that it can be solved."
          : "The lesson was checked: its solution passes, and its starter does not.";
      this.store.set({ log: [{ tone: lesson.solution === null ? "plain" : "good", text }] });
    }
  }
}
