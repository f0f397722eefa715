// All of the user's pieces of work. Nothing is written over an edit that this tab has not seen: the piece is
// stored beside it. What cannot be written stays in memory, where it can be opened and downloaded.

import { freeTitle, newId } from "../page/identity.js";
import type { Piece, Summary } from "../page/work.js";

export interface Disk {
  list(): Promise<Summary[]>;
  read(id: string): Promise<Piece | null>;
  /**
   * Writes the summary and the fields that differ from `base`, all or nothing. Returns false, and writes nothing,
   * unless the stored revision is `from`. That is null for a new piece.
   */
  write(piece: Piece, from: string | null, base: Piece["content"]): Promise<boolean>;
  remove(id: string): Promise<void>;
}

export interface ShelfListener {
  /** Another tab had changed or deleted a piece, so this tab's edits went into a new one. */
  moved(id: string, to: Summary): void;
  /** Writing has begun or ended. */
  changed(): void;
}

interface Unsaved {
  piece: Piece;
  from: string | null;
}

export class Shelf {
  /** Why the last round of writes failed, if it did. */
  fault: unknown = null;
  listener: ShelfListener | null = null;
  private readonly unsaved = new Map<string, Unsaved>();
  /** The piece that was last known to be on the disk, so that only its changes need be written. */
  private written: Piece | null = null;
  private writing: Promise<void> | null = null;

  constructor(private readonly disk: Disk) {}

  get isWriting(): boolean {
    return this.writing !== null;
  }

  /** Whether closing the page now would lose an edit. */
  get hasUnsavedEdits(): boolean {
    return [...this.unsaved.values()].some(
      ({ piece, from }) => piece.summary.isEdited && piece.summary.revision !== from,
    );
  }

  /** The latest first. If the disk cannot be read, the next write says so. */
  async list(): Promise<Summary[]> {
    await this.writing;
    const stored = await this.disk.list().catch(() => []);
    const all = [...stored, ...Array.from(this.unsaved.values(), ({ piece }) => piece.summary)];
    return [...new Map(all.map((summary) => [summary.id, summary])).values()].sort((a, b) => b.time - a.time);
  }

  async read(id: string): Promise<Piece | null> {
    await this.writing;
    return this.unsaved.get(id)?.piece ?? this.disk.read(id);
  }

  /** Notes that a piece is as `read` gave it. */
  assume(piece: Piece): void {
    if (!this.unsaved.has(piece.summary.id)) this.written = piece;
  }

  /** `from` is the revision that the piece was made from, or null if it is new. */
  put(piece: Piece, from: string | null): void {
    const waiting = this.unsaved.get(piece.summary.id);
    if (waiting === undefined) this.unsaved.set(piece.summary.id, { piece, from });
    else waiting.piece = piece;
    this.flush();
  }

  async remove(id: string): Promise<void> {
    await this.writing;
    if (this.unsaved.get(id)?.from !== null) await this.disk.remove(id);
    this.unsaved.delete(id);
    // There may be room now.
    await this.flush();
  }

  /** Tries to write all that is unsaved. */
  flush(): Promise<void> {
    if (this.writing !== null) return this.writing;
    // The work starts later, so that the changes of one action are one write.
    const writing = Promise.resolve().then(() => this.writeAll());
    this.writing = writing;
    this.listener?.changed();
    return writing;
  }

  private async writeAll(): Promise<void> {
    const failed = new Set<Unsaved>();
    let fault: unknown = null;
    for (;;) {
      const next = [...this.unsaved.values()].find((entry) => !failed.has(entry));
      if (next === undefined) break;
      try {
        await this.write(next);
      } catch (error) {
        failed.add(next);
        fault = error ?? "the write was refused";
      }
    }
    this.fault = fault;
    this.writing = null;
    this.listener?.changed();
  }

  private async write(entry: Unsaved): Promise<void> {
    const { piece, from } = entry;
    const { id } = piece.summary;
    const { written } = this;
    const base = written?.summary.id === id && written.summary.revision === from ? written.content : {};
    if (await this.disk.write(piece, from, base)) {
      this.written = piece;
      entry.from = piece.summary.revision;
      if (entry.piece === piece) this.unsaved.delete(id);
      return;
    }
    const others = await this.disk.list();
    this.unsaved.delete(id);
    const { summary, content } = entry.piece;
    // A change of view is not worth a copy.
    if (summary.revision === from) return;
    const copy = { ...summary, id: newId(), title: freeTitle(summary.title, others) };
    this.unsaved.set(copy.id, { piece: { summary: copy, content }, from: null });
    this.listener?.moved(id, copy);
  }
}
