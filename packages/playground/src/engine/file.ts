// The IR at a position, as a file. One edit may be several steps, with IR in between that no tool reads.

import { ParseError, parseModule, verifyModule } from "sandbox-ir";
import type { Trace } from "sandbox-ir/trace";
import type { IRFile } from "../protocol.js";

/** Each try reads the whole module. */
const MAX_TRIES = 8;

/** The next few positions, and the last one, in the run of changes that goes on from a position. */
function positionsFrom({ steps }: Trace, position: number): Set<number> {
  let end = position;
  while (steps[end]?.kind === "change") end++;
  return new Set([...Array.from({ length: MAX_TRIES }, (_, ahead) => Math.min(position + ahead, end)), end]);
}

/** The first valid IR from a position on, or else the first that parses. */
export function fileAt(trace: Trace, wanted: number): IRFile {
  let invalid: IRFile | null = null;
  let reason = "";
  for (const position of positionsFrom(trace, wanted)) {
    const text = trace.textAt(position);
    try {
      const [problem] = verifyModule(parseModule(text));
      if (problem === undefined) return { position, text, problem: null };
      invalid ??= { position, text, problem: problem.message };
    } catch (error) {
      if (!(error instanceof ParseError)) throw error;
      reason ||= error.reason;
    }
  }
  if (invalid !== null) return invalid;
  throw new Error(`The IR at step ${wanted} is half-edited, and would not parse: ${reason}. Pick another step.`);
}
