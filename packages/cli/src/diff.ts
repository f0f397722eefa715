import { structuredPatch } from "diff";
import { hasColors } from "./terminal.js";

/** Diffing takes the square of this in time. Past it, all old lines go and all new ones come. */
const MAX_EDITS = 2000;
const COLORS: Readonly<Record<string, number>> = { "-": 31, "+": 32, "@": 36 };

function linesOf(text: string, mark: string): string[] {
  return text
    .trimEnd()
    .split("\n")
    .map((line) => mark + line);
}

/** The hunks of a unified diff, coloured if standard error takes colours. Empty for equal texts. */
export function unifiedDiff(before: string, after: string): string {
  const patch = structuredPatch("", "", before, after, "", "", { context: 3, maxEditLength: MAX_EDITS });
  const lines = patch?.hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
    `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`,
    ...lines,
  ]) ?? [...linesOf(before, "-"), ...linesOf(after, "+")];
  const colors = hasColors() ? COLORS : {};
  return lines.map((line) => (line[0] in colors ? `\x1b[${colors[line[0]]}m${line}\x1b[0m\n` : `${line}\n`)).join("");
}
