// The piece of work that is open in this tab. Every change to it is stored at once, and whatever would drop
// a part of it goes on in a new piece.

import { messageOf } from "../protocol.js";
import type { Shelf } from "../storage/shelf.js";
import type { TabMemory } from "../storage/tab.js";
import { freeTitle, newId, newSummary } from "./identity.js";
import { SCRIPT } from "./log.js";
import { NO_HISTORY, type Notice, type State, type Store } from "./store.js";
import { CONTENT_FIELDS, type Content, type Piece, type Summary } from "./work.js";

/** The fields that hold what the user has made. The others say how it is shown, or follow from these. */
const EDITED: readonly (keyof Content)[] = ["input", "commands", "script", "pipeline", "accepted"];

const contentOf = (state: Content): Content =>
  Object.fromEntries(CONTENT_FIELDS.map((field) => [field, state[field]])) as Content;

function faultText(fault: unknown): string | null {
  if (fault === null) return null;
  const isFull = (fault as Error).name === "QuotaExceededError";
  return isFull ? "this browser's storage is full" : `this browser's storage is blocked (${messageOf(fault)})`;
}

export class Desk {
  /** Opens a piece, for the buttons of notices. */
  reopen: (id: string) => void = () => {};
  private kept: Piece<Content> | null = null;

  constructor(
    private readonly store: Store,
    readonly shelf: Shelf,
    readonly tab: TabMemory,
  ) {
    store.subscribe(() => this.keep());
    shelf.listener = {
      moved: (id, to) => {
        if (this.kept?.summary.id !== id) return;
        const text = `Another tab has changed or deleted this work, so your edits are kept as “${to.title}”.`;
        this.show({ ...this.kept, summary: to }, { notice: { tone: "plain", text } });
        void this.relist();
      },
      changed: () => store.set({ isSaving: shelf.isWriting, storageFault: faultText(shelf.fault) }),
    };
  }

  get piece(): Piece<Content> | null {
    return this.kept;
  }

  /** Reads the list of work again, which other tabs add to as well. */
  async relist(): Promise<Summary[]> {
    const stored = await this.shelf.list();
    this.store.set({ pieces: this.withOpenPiece(stored) });
    return [...this.store.state.pieces];
  }

  /** Puts a piece on the desk. `from` is its stored revision, or null if it is new. */
  take(piece: Piece<Content>, from: string | null, extra: Partial<State> = {}): void {
    this.show(piece, { ...piece.content, ...extra });
    this.shelf.put(piece, from);
  }

  /** Leaves the open piece as it is, and goes on in a copy with some changes. */
  branch(changes: Partial<Content>, why: string): void {
    const { summary, content } = this.kept as Piece<Content>;
    const notice: Notice = {
      tone: "plain",
      text: `${why} What you had is kept in My work, as “${summary.title}”.`,
      action: { label: "Go back to it", run: () => this.reopen(summary.id) },
    };
    this.take({ summary: this.copyOf(summary), content: { ...content, ...changes } }, null, { notice });
  }

  /** Starts the history again. A lesson's last run is not worth keeping, since its script is in the editor. */
  dropHistory(why: string, changes: Partial<Content> = {}): void {
    const { commands, lesson, isLessonClosed } = this.store.state;
    const [first] = commands;
    const isRun = lesson !== "" && !isLessonClosed && first?.kind === "script" && first.label === SCRIPT;
    if (commands.length > (isRun ? 1 : 0)) this.branch({ ...NO_HISTORY, ...changes }, why);
    else this.store.set({ ...NO_HISTORY, ...changes });
  }

  /** Naming a piece makes it the user's own. */
  async rename(id: string, title: string): Promise<void> {
    const stored = id === this.kept?.summary.id ? null : await this.shelf.read(id);
    const piece = id === this.kept?.summary.id ? this.kept : stored;
    if (piece === null) return;
    const summary = { ...piece.summary, title, isEdited: true, revision: newId() };
    if (piece === this.kept) this.take({ ...this.kept, summary }, piece.summary.revision);
    else this.shelf.put({ ...piece, summary }, piece.summary.revision);
    await this.relist();
  }

  async remove(id: string): Promise<void> {
    await this.shelf.remove(id);
    if (id === this.kept?.summary.id) this.kept = null;
    await this.relist();
  }

  private copyOf(summary: Summary): Summary {
    const title = freeTitle(summary.title, this.store.state.pieces);
    return newSummary({ ...summary, title, isEdited: true, time: Math.max(Date.now(), summary.time + 1) });
  }

  private withOpenPiece(pieces: readonly Summary[]): Summary[] {
    const open = this.kept === null ? [] : [this.kept.summary];
    return [...open, ...pieces.filter(({ id }) => id !== open[0]?.id)].sort((a, b) => b.time - a.time);
  }

  private show(piece: Piece<Content>, changes: Partial<State>): void {
    this.kept = piece;
    this.tab.hold(piece.summary.id);
    this.store.set({ ...changes, piece: piece.summary, pieces: this.withOpenPiece(this.store.state.pieces) });
  }

  private keep(): void {
    const { kept } = this;
    const { state } = this.store;
    const isChanged = (field: keyof Content): boolean => state[field] !== kept?.content[field];
    if (kept === null || !CONTENT_FIELDS.some(isChanged)) return;
    const { summary } = kept;
    const content = contentOf(state);
    const isSolved = content.accepted !== null;
    if (!EDITED.some(isChanged)) {
      this.kept = { summary, content };
      this.shelf.put(this.kept, summary.revision);
    } else if (this.tab.isHeldElsewhere(summary.id)) {
      const copy = { ...this.copyOf(summary), isSolved };
      const text = `“${summary.title}” is open in another tab, so your edits here are kept as “${copy.title}”.`;
      this.take({ summary: copy, content }, null, summary.isEdited ? { notice: { tone: "plain", text } } : {});
    } else {
      const time = Math.max(Date.now(), summary.time);
      this.take(
        { summary: { ...summary, isEdited: true, isSolved, time, revision: newId() }, content },
        summary.revision,
      );
    }
  }
}
