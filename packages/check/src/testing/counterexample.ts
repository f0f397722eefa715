// Puts a finding into words.

import { BUFFER_TO } from "../inputs/input.js";
import { valueFrom } from "../interpreter/shape.js";
import { laneText, valueText } from "../interpreter/value-text.js";
import type { Finding } from "../judging/judge.js";
import type { Verdict } from "../verdict.js";

export function wrongVerdict({ input, difference, source, target }: Finding): Verdict {
  // These may read more of the input, so they come first.
  const sides = { source: difference.source(), target: difference.target() };
  const { world } = source;
  const { parameters } = source.subject.code;
  const memory: string[] = [];
  for (const [key, { address, from, to, writable }] of input.buffers) {
    if (to === BUFFER_TO || !(world.objects.has(key) || target.world.objects.has(key))) continue;
    const size = `${to - from} byte(s)${from === 0 ? "" : ` from offset ${from}`}`;
    memory.push(`${key} is at 0x${address.toString(16)} and has ${size}${writable ? "" : ", read-only"}`);
  }
  const hasVariables = [...world.objects.values()].some(({ symbol }) => symbol?.initializer && !symbol.isConstant);
  if (input.flavor.initializes && hasVariables) memory.push("globals hold their initializers");
  for (const [{ type, size, value, offset }, { name, era }] of new Map([
    ...world.memory.usedCells,
    ...target.world.memory.usedCells,
  ])) {
    if (value === 0n) continue;
    const place = `${name}${offset > 0 ? "+" : ""}${offset === 0 ? "" : offset}${era}`;
    const lane = world.lane(type, value);
    const isWhole = type !== null && type.bits === type.type.primitiveSizeInBits;
    memory.push(
      `${place} holds ${isWhole || type?.kind === "pointer" ? `${type.type} ${laneText(type.type, lane)}` : `i${8 * size} ${lane}`}`,
    );
  }
  const calls = [...new Map([...world.usedResults, ...target.world.usedResults])].flatMap(([key, label]) => {
    const result = input.results.get(key);
    if (result === undefined || result.lanes.every((lane) => lane === 0n)) return [];
    const value = valueFrom(result.shape, (type, i) => world.lane(type, result.lanes[i]));
    return [`${label} returns ${valueText(result.shape, value)}`];
  });
  const args = parameters.map(({ ref, shape }, i) => ({ name: ref, value: valueText(shape, source.args[i]) }));
  return { verdict: "wrong", reason: difference.reason, counterexample: { arguments: args, memory, calls, ...sides } };
}
