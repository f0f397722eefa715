// `opt -check-each`: tests every change that a pipeline is about to keep, and has a wrong one reverted.

import { IRError } from "sandbox-ir";
import { type FunctionVerdict, formatVerdict, RefinementGuard } from "sandbox-ir/check";
import type { Instrumentation, Proposal } from "sandbox-ir/passes";
import { unifiedDiff } from "./diff.js";

/** Fewer than `check` tries, since a pipeline makes many changes to each function. */
const INPUTS = 300;

export interface EachChecker extends Instrumentation {
  readonly counts: Record<"tested" | "wrong" | "unknown", number>;
  /** One line with the count of each verdict. */
  summary(): string;
}

function accusation(proposal: Proposal, index: number, finding: string): string {
  const fn = proposal.functions[index];
  const what = proposal.description === null ? "" : ` (${proposal.description})`;
  const [before, after] = [proposal.inspectBefore(() => `${fn}`), `${fn}`].map((text) => `${text.trim()}\n`);
  return `sandbox-ir: error: the pass '${proposal.pass}'${what} broke ${fn.ref}, and was reverted\n${unifiedDiff(before, after)}${finding}`;
}

/** `report` takes the text about each wrong change. */
export function eachChecker(
  report: (text: string) => void,
  onVerdict?: (verdict: FunctionVerdict) => void,
): EachChecker {
  const counts = { tested: 0, wrong: 0, unknown: 0 };
  return {
    counts,
    summary: () => `check-each: ${counts.tested} tested, ${counts.wrong} wrong, ${counts.unknown} unknown`,
    review(proposal) {
      const guards = proposal.inspectBefore(() =>
        proposal.functions.map((fn) => new RefinementGuard(fn, { inputs: INPUTS })),
      );
      const { wrong } = counts;
      for (const [index, guard] of guards.entries()) {
        try {
          for (const result of guard.check()) {
            counts[result.verdict === "proved" ? "tested" : result.verdict]++;
            onVerdict?.(result);
            if (result.verdict === "wrong") report(accusation(proposal, index, formatVerdict(result)));
          }
        } catch (error) {
          if (!(error instanceof IRError)) throw error;
          counts.wrong++;
          report(accusation(proposal, index, `wrong: ${error.message}`));
        }
      }
      return counts.wrong > wrong ? "-check-each found it wrong" : null;
    },
  };
}
