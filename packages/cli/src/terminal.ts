// Standard input and output, read and written synchronously. Passes never yield to the event loop, so
// a stream would hold all their messages in memory until the end.

import { fstatSync, readSync, writeSync } from "node:fs";
import { isatty } from "node:tty";
import { onFile } from "./failure.js";

const STDOUT = 1;
const STDERR = 2;
const RETRY_MILLISECONDS = 2;
const CLEAR_LINE = "\r\x1b[K";

/** Another program may have left a shared descriptor non-blocking. */
function whenReady(transfer: () => number): number {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EAGAIN") throw error;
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

function writeAll(descriptor: number, contents: string | Uint8Array): void {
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
  writeAll(STDERR, CLEAR_LINE + line.slice(0, width - 1));
  statusShown = true;
}

export function writeOut(contents: string | Uint8Array): void {
  clearStatus();
  onFile("write to", "standard output", () => writeAll(STDOUT, contents));
}

/** Writes to standard error, and ends the line unless the text does. */
export function writeErr(text: string): void {
  clearStatus();
  if (text !== "") writeAll(STDERR, text.endsWith("\n") ? text : `${text}\n`);
}

export function isInteractive(): boolean {
  // The first test spares most runs the loading of `node:tty`.
  return fstatSync(STDERR).isCharacterDevice() && isatty(STDERR) && process.env.TERM !== "dumb";
}

/** Whether standard error takes colours. `NO_COLOR` and `FORCE_COLOR` decide first. */
export function hasColors(): boolean {
  const { NO_COLOR, FORCE_COLOR } = process.env;
  return NO_COLOR ? false : FORCE_COLOR === undefined ? isInteractive() : FORCE_COLOR !== "0";
}
