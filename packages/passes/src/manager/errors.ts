import type { IRFunction } from "sandbox-ir";

const EXCERPT = 60;

/** A pipeline that cannot be run. The message shows its text with a caret. */
export class PipelineError extends Error {
  override readonly name = "PipelineError";

  constructor(
    readonly problem: string,
    readonly text: string,
    readonly offset: number,
  ) {
    const start = Math.max(0, offset - EXCERPT);
    const excerpt = text.slice(start, offset + EXCERPT).replace(/\s/g, " ");
    super(`${problem}\n  ${excerpt}\n  ${" ".repeat(offset - start)}^`);
  }
}

/** A pass that is malformed, or that failed and was rolled back. `cause` is what it threw. */
export class PassError extends Error {
  override readonly name = "PassError";
  /** `invalid-ir` is found by the setting `verifyEach` or the pass `verify`. */
  readonly kind: "malformed" | "threw" | "invalid-ir";
  /** The function that the pass was running on, if any. */
  readonly function: IRFunction | null;

  constructor(
    readonly pass: string,
    message: string,
    options: ErrorOptions & Partial<Pick<PassError, "kind" | "function">> = {},
  ) {
    super(message, options);
    this.kind = options.kind ?? "malformed";
    this.function = options.function ?? null;
  }
}

/** The cause of a `PassError` of the kind `invalid-ir`. */
export class InvalidIR extends Error {}

/** Thrown, from any depth, to give up an attempt or a candidate of `pass.bestOf`. Its edits are taken back. */
export class Refusal<Reason extends string = string> extends Error {
  override readonly name = "Refusal";

  constructor(readonly reason: Reason) {
    super(reason);
  }
}
