import { structuredPatch } from "diff";

/** Diffing takes time quadratic in the number of edits. Past this many, all lines are shown as replaced. */
const MAX_EDITS = 2000;

function markLines(text: string, mark: string): string {
  return `${text.trimEnd().replace(/^/gm, mark)}\n`;
}

/** The hunks of a unified diff. Empty for equal texts. */
export function unifiedDiff(before: string, after: string): string {
  const patch = structuredPatch("", "", before, after, "", "", { context: 3, maxEditLength: MAX_EDITS });
  if (patch === undefined) return markLines(before, "-") + markLines(after, "+");
  return patch.hunks
    .map(
      (hunk) =>
        `@@ -${hunk.oldStart},${hunk.oldLines} +${hunk.newStart},${hunk.newLines} @@\n${hunk.lines.join("\n")}\n`,
    )
    .join("");
}
