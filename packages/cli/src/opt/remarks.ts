// -pass-remarks, its narrower forms, and the list that -opt-bisect-limit prints.

import { formatRemark, type Instrumentation, type PassRegistry, type Remark } from "sandbox-ir/passes";
import { writeErr } from "../terminal.js";
import type { OptOptions } from "./options.js";

/** What was not kept, or was left alone. A candidate that lost to a better one is no miss. */
function isMiss({ kind, pass, candidate }: Remark): boolean {
  return kind === "note" ? candidate === undefined && pass !== "search" : kind !== "kept";
}

/** Null if no flag asks for remarks. */
export function remarkPrinter(registry: PassRegistry, options: OptOptions): Instrumentation | null {
  const { passRemarks, passRemarksMissed, passRemarksAnalysis, optBisectLimit } = options;
  if ((passRemarks ?? passRemarksMissed ?? passRemarksAnalysis ?? optBisectLimit) === undefined) return null;
  return {
    remark(remark) {
      const matches = (pattern: RegExp | undefined): boolean =>
        pattern !== undefined && registry.spellingsOf(remark.pass).some((name) => pattern.test(name));
      const isWanted =
        (optBisectLimit !== undefined && remark.transaction !== undefined) ||
        matches(passRemarks) ||
        (isMiss(remark) && matches(passRemarksMissed)) ||
        (remark.kind === "note" && matches(passRemarksAnalysis));
      if (isWanted) writeErr(formatRemark(remark));
    },
  };
}
