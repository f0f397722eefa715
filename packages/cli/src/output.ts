import { statSync } from "node:fs";
import { setImmediate } from "node:timers/promises";
import { replaceFile } from "#llvm";
import { onFile } from "./failure.js";
import { clearStatus, printable, STDERR, STDOUT, writeAll } from "./terminal.js";

export const ENDING_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** The open descriptor that a name stands for. Replacing the file behind it would lose what was written there. */
export function descriptorNamed(path: string): number | null {
  if (path === "-" || path === "/dev/stdout") return STDOUT;
  if (path === "/dev/stderr") return STDERR;
  const match = /^\/(?:dev|proc\/self)\/fd\/(\d+)$/.exec(path);
  return match === null ? null : Number(match[1]);
}

/** Lets `write` finish before a signal ends the command, so that no temporary file stays. */
async function withSignalsHeld(write: () => void): Promise<void> {
  const received: NodeJS.Signals[] = [];
  const hold = (signal: NodeJS.Signals): number => received.push(signal);
  for (const signal of ENDING_SIGNALS) process.on(signal, hold);
  try {
    write();
  } finally {
    // Signals arrive in the event loop's poll phase, and there is one between any two immediates.
    await setImmediate();
    await setImmediate();
    for (const signal of ENDING_SIGNALS) process.off(signal, hold);
    if (received.length > 0) process.kill(process.pid, received[0]);
  }
}

/** Writes a whole file or nothing. `-` means standard output. */
export async function writeOutput(path: string, contents: string | Uint8Array): Promise<void> {
  clearStatus();
  const descriptor = descriptorNamed(path);
  const write = (): void =>
    onFile("write", path === "-" ? "to standard output" : path, () => {
      if (descriptor === null) replaceFile(path, contents);
      // A descriptor may be a terminal, and JSON leaves some control characters as they are.
      else writeAll(descriptor, typeof contents === "string" ? printable(contents) : contents);
    });
  // Writing to a pipe may wait for ever, and must stay interruptible.
  const isFile =
    descriptor === null && onFile("write", path, () => statSync(path, { throwIfNoEntry: false })?.isFile() ?? true);
  if (isFile) await withSignalsHeld(write);
  else write();
}
