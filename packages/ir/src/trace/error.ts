/** Thrown for a trace that is damaged or too new, and for a step that it does not have. */
export class TraceError extends Error {
  override readonly name = "TraceError";
}

export function damaged(place: string, problem: string): never {
  throw new TraceError(`the trace is damaged: ${place}: ${problem}`);
}
