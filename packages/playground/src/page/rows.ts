// Questions about the timeline's rows.

import type { Row } from "../protocol.js";
import type { Comparison } from "./work.js";

export const badgeOf = ({ outcome, kind }: Row): string => (outcome === "none" ? kind : outcome);

/** The rows that are about a function, unless `only` is empty, and have every word. `@f` does not find `@fn`. */
export function matching(rows: readonly Row[], filter: string, only: string): readonly Row[] {
  const words = filter.toLowerCase().match(/\S+/g) ?? [];
  if (words.length === 0 && only === "") return rows;
  return rows.filter((row) => {
    if (only !== "" && !row.functions.includes(only)) return false;
    const text = `${badgeOf(row)} ${row.label} ${row.cost} ${row.detail} ${row.functions.join(" ")} `.toLowerCase();
    return words.every((word) => text.includes(word.startsWith("@") ? `${word} ` : word));
  });
}

/** A row and the rows around it, from the inside out. */
export function lineageOf(rows: readonly Row[], index: number): Row[] {
  const lineage = rows[index] === undefined ? [] : [rows[index]];
  for (let i = index - 1, depth = lineage[0]?.depth ?? 0; i >= 0 && depth > 0; i--) {
    if (rows[i].depth >= depth) continue;
    lineage.push(rows[i]);
    depth = rows[i].depth;
  }
  return lineage;
}

/** The innermost transaction that a row is, or is in. */
export const attemptOf = (rows: readonly Row[], index: number): Row | undefined =>
  lineageOf(rows, index).find(({ kind }) => kind === "transaction");

/** The position at which a row is best seen: one that was undone, just before that. */
export const endOf = (row: Row): number => (row.outcome === "kept" ? row.to : row.peak);

export const plansOf = (rows: readonly Row[], decision: number): Row[] =>
  rows.filter((row) => row.decision === decision);

/** The decision that a row is a plan of, or is inside, or has inside it, or else the last one before it. */
export function decisionNear(rows: readonly Row[], index: number): number | undefined {
  const around = lineageOf(rows, index).find(({ decision }) => decision !== undefined);
  if (around !== undefined || rows[index] === undefined) return around?.decision;
  let inside: Row | undefined;
  for (let i = index + 1; i < rows.length && rows[i].depth > rows[index].depth; i++)
    if (rows[i].decision !== undefined && (inside === undefined || rows[i].depth < inside.depth)) inside = rows[i];
  return (inside ?? rows.findLast((row) => row.index < index && row.decision !== undefined))?.decision;
}

/** The cheapest plan beside the chosen one, or else beside the next cheapest or the code before. */
export function comparisonOf(rows: readonly Row[], decision: number, chosen: number): Comparison["sides"] {
  const costOf = ({ candidate }: Row): number => candidate?.cost ?? Number.MAX_VALUE;
  const [best, ...others] = plansOf(rows, decision).sort((a, b) => costOf(a) - costOf(b));
  const other = others.find(({ index }) => index === chosen) ?? others.find((row) => row.candidate?.cost !== undefined);
  return [best.index, other?.index ?? null];
}

/** The estimates of the plans that a decision did not build. They are noted just before its attempt, or inside it. */
export function estimatesOf(rows: readonly Row[], decision: number): Row[] {
  const attempt = lineageOf(rows, decision)[1];
  if (attempt === undefined) return [];
  const { index, depth } = attempt;
  // An estimate may come from a trial, which is reverted without a price.
  const isPlanning = (row: Row): boolean =>
    row.kind === "note" ? row.label.startsWith("plan '") : row.outcome === "reverted" && row.cost === "";
  const near: Row[] = [];
  for (let i = index - 1; rows[i]?.depth > depth || (rows[i]?.depth === depth && isPlanning(rows[i])); i--)
    if (rows[i].depth === depth) near.push(rows[i]);
  for (let i = index + 1; rows[i]?.depth > depth; i++) if (rows[i].depth === depth + 1) near.push(rows[i]);
  const built = new Set(near.map(({ candidate }) => candidate?.name));
  return near.filter(({ estimate }) => estimate !== undefined && !built.has(estimate.name));
}
