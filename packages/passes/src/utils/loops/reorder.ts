// Reorders the body of a loop so that whatever an iteration takes from an earlier one comes from further up.
// Then several iterations can run in lockstep. Instructions only move up, so debug records stay after their values.

import type { Instruction, Value } from "sandbox-ir";
import { recurrences } from "#analysis";
import { behindChecks, dependencesOf, type LoopRewrite, rewriteObstacle, sortDependences } from "./rewrite.js";
import type { SimpleLoop } from "./simple-loop.js";

/** The body in an order that puts each instruction after what it needs, or null if the needs form a cycle. */
function sorted(body: readonly Instruction[], needsOf: (inst: Instruction) => Instruction[]): Instruction[] | null {
  const placed = new Set<Instruction>();
  const open = new Set<Instruction>();
  const place = (inst: Instruction): boolean => {
    if (placed.has(inst)) return true;
    if (open.has(inst)) return false;
    open.add(inst);
    if (!needsOf(inst).every(place)) return false;
    placed.add(inst);
    return true;
  };
  return body.every(place) ? [...placed] : null;
}

/** Plans to reorder a loop of one block, perhaps behind run-time checks. Returns the reason if that would not help. */
export function planReordering(loop: SimpleLoop): LoopRewrite | string {
  const reason = loop.blocks.length > 1 ? "it has several blocks" : rewriteObstacle(loop);
  if (reason !== null) return reason;
  const { header, snapshot } = loop;
  const found = dependencesOf(loop);
  if (typeof found === "string") return found;
  const body = header.instructions.slice(header.phis.length, -1);
  const inBody = new Set<Value>(body);

  // A phi that holds a value of the iteration before stands for that value.
  const previous = new Map<Value, Value>(recurrences(snapshot).carried.map((each) => [each.phi, each.previous]));
  const origin = (value: Value): Value => (previous.has(value) ? origin(previous.get(value) as Value) : value);
  const { certain, suspected } = sortDependences(found.all);
  const sources = new Map<Instruction, Instruction[]>(body.map((inst) => [inst, []]));
  for (const { source, sink } of certain) if (source !== sink) sources.get(sink.inst)?.push(source.inst);
  const needsOf = (inst: Instruction): Instruction[] =>
    [...inst.operands.map(origin), ...(sources.get(inst) ?? [])].filter((value): value is Instruction =>
      inBody.has(value),
    );
  const order = sorted(body, needsOf);
  if (order === null) return "its dependences form a cycle";

  const position = new Map(order.map((inst, i) => [inst, i]));
  const placeOf = (inst: Instruction): number => position.get(inst) as number;
  const accesses = found.accesses.map(({ inst }) => placeOf(inst));
  if (accesses.every((place, i) => i === 0 || place > accesses[i - 1])) return "its accesses are in order already";
  const crossed = suspected.filter(
    ({ source, sink, minDistance }) => minDistance === 0n && placeOf(sink.inst) < placeOf(source.inst),
  );
  const checks = found.checksToSeparate(crossed);
  if (checks === null) return "no run-time check can separate the accesses that would pass each other";

  return () =>
    behindChecks(loop, [...found.assumptions, ...checks], () => {
      let next = header.firstNonPhi as Instruction;
      for (const inst of order) {
        if (inst === next) next = inst.next as Instruction;
        else inst.moveBefore(next);
      }
      return [loop];
    });
}
