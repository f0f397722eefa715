// Edits after an `await` would escape their checkpoint, so a body must finish before it returns.

import { TrackerError } from "./change.js";

export function assertSynchronous(body: unknown): void {
  if (typeof body !== "function") throw new TrackerError(`expected a function to run, but got ${body}`);
  if (Object.prototype.toString.call(body) === "[object AsyncFunction]") throw refusal();
}

export function assertNotPromise(result: unknown): void {
  const promise = result as PromiseLike<unknown> | null | undefined;
  if (typeof promise?.then !== "function") return;
  // The refusal is the error to report; the promise's own would end the process.
  promise.then(undefined, () => {});
  throw refusal();
}

function refusal(): TrackerError {
  return new TrackerError("a transaction's body must be synchronous: edits after an await would escape it");
}
