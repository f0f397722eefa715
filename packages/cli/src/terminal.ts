// Standard input and output, read and written synchronously. Passes never yield to the event loop, so
// a stream would hold all their messages in memory until the end.

import { readSync, writeSync } from "node:fs";
import { isatty } from "node:tty";
import { onFile } from "./failure.js";

export const STDIN = 0;
export const STDOUT = 1;
export const STDERR = 2;
const RETRY_MILLISECONDS = 2;
const CLEAR_LINE = "\r\x1b[K";
/** Red, green and cyan, by the first character of a line. */
const DIFF_COLORS: Readonly<Record<string, number>> = { "-": 31, "+": 32, "@": 36 };

/** Escapes the control characters that a terminal would obey. The spelling is JSON's, so JSON stays valid. */
export function printable(text: string): string {
  return text.replace(/(?![\t\n])\p{Cc}/gu, (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** Another program may have left a shared descriptor non-blocking. */
function whenReady(transfer: () => number): number {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EAGAIN") throw error;
      // This is the only synchronous sleep that Node has.
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, RETRY_MILLISECONDS);
    }
  }
}

/** Reads to the end, or returns null as soon as there are more than `limit` bytes. */
export function readAll(descriptor: number, expected: number, limit: number): Buffer | null {
  let buffer = Buffer.allocUnsafe(Math.max(expected + 1, 1 << 16));
  for (let length = 0; length <= limit; ) {
    if (length === buffer.length) buffer = Buffer.concat([buffer], Math.min(2 * length, limit + 1));
    const count = whenReady(() => readSync(descriptor, buffer, length, buffer.length - length, null));
    if (count === 0) return buffer.subarray(0, length);
    length += count;
  }
  return null;
}

/** The next bytes of standard input, as soon as there are some. None at its end. */
export function readSome(): Uint8Array {
  const buffer = Buffer.allocUnsafe(1 << 16);
  const count = onFile("read", "standard input", () => whenReady(() => readSync(STDIN, buffer)));
  return buffer.subarray(0, count);
}

export function writeAll(descriptor: number, contents: string | Uint8Array): void {
  const bytes = typeof contents === "string" ? Buffer.from(contents) : contents;
  try {
    for (let at = 0; at < bytes.length; ) at += whenReady(() => writeSync(descriptor, bytes, at));
  } catch (error) {
    // A reader such as `head` has seen enough, which is no failure.
    const { code } = error as NodeJS.ErrnoException;
    if (code !== "EPIPE" && code !== "ECONNRESET") throw error;
  }
}

let statusShown = false;

export function clearStatus(): void {
  if (statusShown) writeAll(STDERR, CLEAR_LINE);
  statusShown = false;
}

/** Shows a line that the next output replaces. */
export function showStatus(line: string): void {
  const width = process.stderr.columns || 80;
  writeAll(STDERR, CLEAR_LINE + printable(line).slice(0, width - 1));
  statusShown = true;
}

/** Writes to standard output. A string is a message, and bytes are data that must arrive unchanged. */
export function writeOut(contents: string | Uint8Array): void {
  clearStatus();
  const safe = typeof contents === "string" ? printable(contents) : contents;
  onFile("write to", "standard output", () => writeAll(STDOUT, safe));
}

/** Writes to standard error, and ends the line unless the text does. */
export function writeErr(text: string): void {
  clearStatus();
  if (text !== "") writeAll(STDERR, printable(text.endsWith("\n") ? text : `${text}\n`));
}

/** Like `writeErr`, for a message that holds a unified diff. */
export function writeDiff(text: string): void {
  const colors = hasColors() ? DIFF_COLORS : {};
  const lines = printable(text).trimEnd().split("\n");
  const colored = lines.map((line) => (line[0] in colors ? `\x1b[${colors[line[0]]}m${line}\x1b[0m` : line));
  clearStatus();
  writeAll(STDERR, `${colored.join("\n")}\n`);
}

export function isInteractive(): boolean {
  return isatty(STDERR) && process.env.TERM !== "dumb";
}

/** Whether standard error takes colours. `NO_COLOR` and `FORCE_COLOR` decide first. */
function hasColors(): boolean {
  const { NO_COLOR, FORCE_COLOR } = process.env;
  if (NO_COLOR) return false;
  return FORCE_COLOR === undefined ? isInteractive() : FORCE_COLOR !== "0";
}
