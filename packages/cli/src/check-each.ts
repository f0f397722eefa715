// What `opt -check-each` prints.

import { type CheckedChange, EachChecker, formatVerdict } from "sandbox-ir/check";
import { type CheckFlags, JSON_VERSION, statusOf } from "./check-flags.js";
import { unifiedDiff } from "./diff.js";
import { writeDiff, writeErr } from "./terminal.js";

const passOf = ({ pass, description }: CheckedChange): string =>
  `the pass '${pass}'${description === null ? "" : ` (${description})`}`;

const verdictText = ({ result }: CheckedChange): string =>
  result.verdict === "invalid" ? `wrong: ${result.reason}` : formatVerdict(result);

function accusation(change: CheckedChange): string {
  const { function: fn, texts, isReverted } = change;
  const diff = unifiedDiff(`${texts?.before.trim()}\n`, `${texts?.after.trim()}\n`);
  const heading = `sandbox-ir: error: ${passOf(change)} broke ${fn?.ref}${isReverted ? ", and was reverted" : ""}`;
  return `${heading}\n${diff}${verdictText(change)}`;
}

export interface CheckEach {
  readonly checker: EachChecker;
  /** Tries proofs for what tests left open, reports, and gives the exit status. */
  finish(): Promise<number>;
}

export function checkEach(flags: CheckFlags): CheckEach {
  const entries: object[] = [];
  const checker = new EachChecker({
    ...flags,
    defersUnknown: flags.proof,
    onVerdict(change) {
      const { pass, description, function: fn, result } = change;
      if (flags.json) entries.push({ pass, description, name: fn?.ref.slice(1) ?? null, ...result });
      else if (change.texts !== null) writeDiff(accusation(change));
      else if (result.verdict === "unknown")
        writeErr(`sandbox-ir: ${passOf(change)} changed ${fn?.ref ?? "the module"}: ${verdictText(change)}`);
    },
  });
  return {
    checker,
    async finish() {
      await checker.proveDeferred(flags);
      const { counts } = checker;
      const proved = counts.proved > 0 ? `${counts.proved} proved, ` : "";
      const summary = `check-each: ${proved}${counts.tested} tested, ${counts.wrong} wrong, ${counts.unknown} unknown`;
      writeErr(flags.json ? JSON.stringify({ version: JSON_VERSION, counts, changes: entries }) : summary);
      return statusOf(counts, flags);
    },
  };
}
