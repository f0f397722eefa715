// -stats and -time-passes

import type { RunReport } from "sandbox-ir/passes";

/** Columns of numbers, which come first, align to the right. */
function table(rows: readonly (readonly string[])[], numberColumns: number): string {
  const widths = rows[0].map((_, i) => Math.max(...rows.map((row) => row[i].length)));
  const pad = (cell: string, i: number): string =>
    i < numberColumns ? cell.padStart(widths[i]) : cell.padEnd(widths[i]);
  return rows.map((row) => `${row.map(pad).join("  ").trimEnd()}\n`).join("");
}

export function statisticsTable({ statistics }: RunReport): string {
  return table(
    [["count", "pass", "statistic"], ...statistics.map(({ value, pass, name }) => [`${value}`, pass, name])],
    1,
  );
}

export function timingTable({ timings }: RunReport): string {
  const total = timings.reduce((sum, { milliseconds }) => sum + milliseconds, 0);
  const rows = timings.map(({ milliseconds, runs, pass }) => [
    milliseconds.toFixed(1),
    `${Math.round((100 * milliseconds) / (total || 1))}%`,
    `${runs}`,
    pass,
  ]);
  return table([["ms", "share", "runs", "pass"], ...rows, [total.toFixed(1), "", "", "total"]], 3);
}
