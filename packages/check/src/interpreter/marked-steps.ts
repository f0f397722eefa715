// Pairs instructions of one kind by what they run on, so that a marker cannot move from one to another unnoticed.

import { CallBase, type GlobalValue, type Instruction, type Value } from "sandbox-ir";
import type { Op } from "./code.js";
import { MAY_NOT_APPEAR, MAY_NOT_VANISH } from "./marker-table.js";
import { groupOf, has, type Marker, placeOf } from "./markers.js";
import { type Lane, lanesOf } from "./values.js";

type Markers = readonly Marker[];

/** By the values of the operands, the markers of each instruction that ran on them, in order. */
interface Steps {
  readonly place: string;
  readonly byOperands: Map<string, Markers[]>;
}

/** What one run did with the instructions of each callee or opcode that has markers somewhere in its function. */
export type MarkedSteps = Map<string, Steps>;

/** The two sides may place their slots and heap blocks differently. */
function laneKey(lane: Lane): string {
  if (typeof lane !== "object" || lane.object === null) return `${lane}`;
  return `${lane.object.isLocal ? "local" : lane.object.key}+${lane.address - lane.object.origin}`;
}

export function recordingMarkers(op: Op, inst: Instruction, markers: Markers, slots: ReadonlyMap<Value, number>): Op {
  const group = groupOf(inst);
  const isRecursive = group === inst.function;
  const callee: GlobalValue | null = inst instanceof CallBase ? inst.calledFunction : null;
  const operands = inst.operands.flatMap((operand) => (operand === callee ? [] : (slots.get(operand) ?? [])));
  // Loads that read the same value from the same place may be swapped, so they are paired in any order.
  const loaded = inst.opcode === "load" ? slots.get(inst) : undefined;
  if (loaded !== undefined) operands.push(loaded);
  return (machine, registers, frame) => {
    const { marked, program, world } = machine;
    if (loaded !== undefined) op(machine, registers, frame);
    if (world.isTest) {
      const symbol = typeof group === "string" ? group : program.symbol(group);
      const key = isRecursive ? "itself" : typeof symbol === "string" ? symbol : symbol.key;
      const steps: Steps = marked.get(key) ?? { place: placeOf(symbol), byOperands: new Map() };
      marked.set(key, steps);
      const values = operands.map((slot) => lanesOf(registers[slot]).map(laneKey)).join(";");
      if (!steps.byOperands.has(values)) steps.byOperands.set(values, []);
      steps.byOperands.get(values)?.push(markers);
    }
    if (loaded === undefined) op(machine, registers, frame);
  };
}

const common = (all: readonly Markers[]): Markers =>
  all[0].filter((marker) => all.every((markers) => has(markers, marker)));

/** A marker that a step of the target gained or lost against its counterpart in the source, or null. */
export function movedMarker(source: MarkedSteps, target: MarkedSteps): string | null {
  for (const [key, { place, byOperands }] of target) {
    const ours = source.get(key)?.byOperands;
    if (ours === undefined) continue;
    const ofAll = common([...ours.values()].flat());
    for (const [values, theirs] of byOperands) {
      const alike = ours.get(values);
      if (key === "load") for (const steps of [alike, theirs]) steps?.sort((a, b) => a.length - b.length);
      // A step without one counterpart has what all of its possible counterparts have.
      const shared = alike === undefined ? ofAll : common(alike);
      for (const [i, after] of theirs.entries()) {
        const before = alike?.length === theirs.length ? alike[i] : shared;
        const added = after.find((each) => MAY_NOT_APPEAR.includes(each.treatment) && !has(before, each));
        if (added !== undefined) return `${place} has ${added.text}, and what that changes is not modelled`;
        const lost = before.find((each) => MAY_NOT_VANISH.includes(each.treatment) && !has(after, each));
        if (lost !== undefined) return `${place} lacks ${lost.text}, and what that changes is not modelled`;
      }
    }
  }
  return null;
}
