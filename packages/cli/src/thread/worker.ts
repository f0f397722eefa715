// Gives a worker what the main thread has, and runs the command in it.

import { createReadStream } from "node:fs";
import { Writable } from "node:stream";
import { isatty, WriteStream } from "node:tty";
import { workerData } from "node:worker_threads";
import { STDERR, STDIN, STDOUT, writeAll } from "../terminal.js";
import { runHere } from "./run-here.js";
import { receiveSignals } from "./signals.js";

/** A worker's own streams go through the main thread, so a plug-in's `console.log` would come late and out of order. */
function directOutput(fd: number): Writable {
  const write = (chunk: Buffer, _: string, done: () => void): void => {
    writeAll(fd, chunk);
    done();
  };
  // Node documents `fd`, and needs it to hand a stream to a child process.
  return Object.assign(isatty(fd) ? new WriteStream(fd) : new Writable({ write }), { fd });
}

function provide(name: "stdin" | "stdout" | "stderr", make: () => object): void {
  let stream: object | undefined;
  Object.defineProperty(process, name, { get: () => (stream ??= make()) });
}

provide("stdin", () => createReadStream("", { fd: STDIN, autoClose: false }));
provide("stdout", () => directOutput(STDOUT));
provide("stderr", () => directOutput(STDERR));
receiveSignals(workerData);
runHere(process.argv.slice(2));
