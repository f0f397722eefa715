import { lastAtMost } from "../sorted.js";
import { NEWLINE, RETURN } from "./characters.js";

/** A place in a text. Lines and columns count from 1. */
export interface SourceLocation {
  readonly file: string;
  readonly line: number;
  readonly column: number;
  /** The line itself, shortened around the column if it is very long. */
  readonly lineText: string;
  /** Where in `lineText` the column is, from 0. */
  readonly caret: number;
}

const CONTEXT_BYTES = 160;
const decoder = new TextDecoder();

/** The bytes that a module was parsed from, which turn offsets into lines and columns. */
export class SourceText {
  /** Where the text states its target. */
  readonly targetAt = { triple: -1, datalayout: -1 };
  private lineStarts: number[] | null = null;

  constructor(
    readonly bytes: Uint8Array,
    readonly file: string,
  ) {}

  locate(offset: number): SourceLocation {
    const starts = this.findLines();
    const index = lastAtMost(starts, offset);
    const start = starts[index];
    const end = (starts[index + 1] ?? this.bytes.length + 1) - 1;
    const from = Math.max(start, offset - CONTEXT_BYTES);
    const to = Math.min(end, offset + CONTEXT_BYTES);
    const head = this.show(from, offset);
    const before = from > start ? `…${head}` : head;
    const lineText = (before + this.show(offset, to) + (to < end ? "…" : "")).trimEnd();
    return { file: this.file, line: index + 1, column: from - start + head.length + 1, lineText, caret: before.length };
  }

  /** Control characters become spaces, so that a message cannot steer a terminal. */
  private show(from: number, to: number): string {
    return decoder.decode(this.bytes.subarray(from, to)).replace(/[^\P{Cc}\t]/gu, " ");
  }

  private findLines(): number[] {
    if (this.lineStarts === null) {
      const { bytes } = this;
      this.lineStarts = [0];
      const end = bytes.includes(NEWLINE) ? NEWLINE : RETURN;
      for (let at = bytes.indexOf(end); at >= 0; at = bytes.indexOf(end, at + 1)) this.lineStarts.push(at + 1);
    }
    return this.lineStarts;
  }
}
