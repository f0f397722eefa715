// Puts a finding into words.

import type { Cell } from "../inputs/input.js";
import type { Origin } from "../inputs/input-memory.js";
import { valueFrom } from "../interpreter/shape.js";
import type { Finding } from "../judging/judge.js";
import type { Verdict } from "../verdict.js";
import { readableLane, readableValue } from "./readable.js";

/** From this many equal neighbours on, they are written once with their number. */
const LEAST_REPEATS = 4;

/** Such as `1, 0 (12 times), 7`. */
function listText(texts: readonly string[]): string {
  const parts: string[] = [];
  for (let from = 0, to = 0; from < texts.length; from = to) {
    while (texts[to] === texts[from]) to++;
    if (to - from >= LEAST_REPEATS) parts.push(`${texts[from]} (${to - from} times)`);
    else parts.push(...texts.slice(from, to));
  }
  return parts.join(", ");
}

/** One line for each stretch of neighbouring values of one type that either side read. */
function readsText({ source, target }: Finding): string[] {
  const byObject = new Map<string, { origin: Origin; cells: Map<number, Cell> }>();
  for (const [cell, origin] of [...source.world.memory.usedCells, ...target.world.memory.usedCells]) {
    const key = origin.key + origin.era;
    if (!byObject.has(key)) byObject.set(key, { origin, cells: new Map() });
    byObject.get(key)?.cells.set(cell.offset, cell);
  }
  const lines: string[] = [];
  for (const { origin, cells } of byObject.values()) {
    const stretches: { offset: number; end: number; type: string; values: string[] }[] = [];
    for (const { offset, size, type, value } of [...cells.values()].sort((a, b) => a.offset - b.offset)) {
      const lane = source.world.lane(type, value);
      const isTyped = type !== null && (type.kind === "pointer" || type.bits === type.type.primitiveSizeInBits);
      const typeText = isTyped ? `${type.type}` : `i${8 * size}`;
      if (stretches.at(-1)?.end !== offset || stretches.at(-1)?.type !== typeText)
        stretches.push({ offset, end: offset, type: typeText, values: [] });
      const stretch = stretches[stretches.length - 1];
      stretch.end += size;
      stretch.values.push(isTyped ? readableLane(type.type, lane) : `${lane}`);
    }
    for (const { offset, type, values } of stretches) {
      const place = `${origin.name}${offset > 0 ? "+" : ""}${offset === 0 ? "" : offset}${origin.era}`;
      lines.push(`${place} holds ${type} ${listText(values)}`);
    }
  }
  return lines;
}

function buffersText({ input, source, target }: Finding): string[] {
  return [...input.buffers].flatMap(([key, { address, from, to, writable, isTight }]) => {
    if (isTight === false || !(source.world.objects.has(key) || target.world.objects.has(key))) return [];
    const size = `${to - from} byte(s)${from === 0 ? "" : ` from offset ${from}`}`;
    return [`${key} is at 0x${address.toString(16)} and has ${size}${writable ? "" : ", read-only"}`];
  });
}

function callsText({ input, source: { world }, target }: Finding): string[] {
  return [...new Map([...world.usedResults, ...target.world.usedResults])].flatMap(([key, label]) => {
    const result = input.results.get(key);
    if (result === undefined || result.lanes.every((lane) => lane === 0n)) return [];
    if (label.startsWith("whether")) return [`${label}: yes`];
    const value = valueFrom(result.shape, (type, i) => world.lane(type, result.lanes[i]));
    return [`${label} returns ${readableValue(result.shape, value)}`];
  });
}

export function wrongVerdict(finding: Finding): Verdict {
  const { input, difference, source } = finding;
  // These may read more of the input, so they come first.
  const sides = { source: difference.source(), target: difference.target() };
  const hasVariables = [...source.world.objects.values()].some(
    ({ symbol }) => symbol?.initializer && !symbol.isConstant,
  );
  const initializers = input.flavor.initializes && hasVariables ? ["globals hold their initializers"] : [];
  const args = source.subject.code.parameters.map(({ ref, shape }, i) => ({
    name: ref,
    value: readableValue(shape, source.args[i]),
  }));
  const memory = [...buffersText(finding), ...initializers, ...readsText(finding)];
  return {
    verdict: "wrong",
    reason: difference.reason,
    counterexample: { arguments: args, memory, calls: callsText(finding), ...sides },
  };
}
