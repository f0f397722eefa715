// Only the main thread gets signals. It listens for one exactly while the worker does, and passes it on, so
// `process.on("SIGINT")` works in the worker, and a signal that no one listens for ends the process at once.

import { constants } from "node:os";
import { MessageChannel, type MessagePort, receiveMessageOnPort } from "node:worker_threads";

export interface SignalLine {
  readonly port: MessagePort;
  /** Set by the main thread once it has done as the worker asked. */
  readonly done: Int32Array;
}

interface Request {
  readonly signal: NodeJS.Signals;
  readonly listen: boolean;
}

/** For the main thread. Returns the worker's end of the line. */
export function forwardSignals(): SignalLine {
  const { port1: port, port2 } = new MessageChannel();
  const done = new Int32Array(new SharedArrayBuffer(4));
  const forward = (signal: NodeJS.Signals): void => port.postMessage(signal);
  port.on("message", async ({ signal, listen }: Request) => {
    // A signal that has been caught arrives in the event loop's poll phase, and there is one between two immediates.
    if (!listen) await new Promise((resolve) => setImmediate(() => setImmediate(resolve)));
    process[listen ? "on" : "off"](signal, forward);
    Atomics.store(done, 0, 1);
    Atomics.notify(done, 0);
  });
  return { port: port2, done };
}

/** For the worker. */
export function receiveSignals({ port, done }: SignalLine): void {
  const deliver = (signal: NodeJS.Signals): void => {
    if (!process.emit(signal, signal)) process.kill(process.pid, signal);
  };
  const ask = (signal: NodeJS.Signals, listen: boolean): void => {
    if (!Object.hasOwn(constants.signals, signal) || process.listenerCount(signal) > 0) return;
    Atomics.store(done, 0, 0);
    port.postMessage({ signal, listen } satisfies Request);
    Atomics.wait(done, 0, 0);
    if (listen) return;
    for (let late = receiveMessageOnPort(port); late !== undefined; late = receiveMessageOnPort(port))
      deliver(late.message);
  };
  port.on("message", deliver).unref();
  process.on("newListener", (event) => ask(event as NodeJS.Signals, true));
  process.on("removeListener", (event) => ask(event as NodeJS.Signals, false));
}
