// What `opt -check-each` prints.

import { type CheckedChange, EachChecker, formatVerdict } from "sandbox-ir/check";
import { unifiedDiff } from "./diff.js";

function accusation({ pass, description, function: fn, result, texts }: CheckedChange): string {
  const what = description === null ? "" : ` (${description})`;
  const diff = unifiedDiff(`${texts?.before.trim()}\n`, `${texts?.after.trim()}\n`);
  const finding = result.verdict === "invalid" ? `wrong: ${result.reason}` : formatVerdict(result);
  return `sandbox-ir: error: the pass '${pass}'${what} broke ${fn?.ref}, and was reverted\n${diff}${finding}`;
}

/** `report` takes the text about each wrong change. */
export function eachChecker(report: (text: string) => void): EachChecker & { summary(): string } {
  const checker = new EachChecker({
    onVerdict(change) {
      if (change.texts !== null) report(accusation(change));
    },
  });
  const { counts } = checker;
  const summary = (): string => `check-each: ${counts.tested} tested, ${counts.wrong} wrong, ${counts.unknown} unknown`;
  return Object.assign(checker, { summary });
}
