// Accesses to the fields of an array of small records, such as `a[3 * i]`, `a[3 * i + 1]` and `a[3 * i + 2]`,
// become one wide access, with shuffles that sort the fields apart or weave them together.

import { type BasicBlock, LoadInst, type StoreInst, type Value } from "sandbox-ir";
import type { Recurrence } from "#analysis";
import { range, widen } from "../../shared/lanes.js";
import type { LegalLoop } from "../legality.js";
import type { VectorAccess } from "../memory.js";
import type { VectorStep, WideningRule } from "../step.js";
import { halvesOf } from "../vectors.js";
import { laneAlignment } from "./consecutive.js";

const MAX_FIELDS = 8;

interface Group {
  /** The elements from one iteration's record to the next. It is negative if the loop walks downwards. */
  readonly factor: number;
  /** In the order of their addresses, each with its element's position in the record. The first is at 0. */
  readonly members: readonly { readonly access: VectorAccess; readonly field: number }[];
}

export const widenInterleaved: WideningRule = (inst, step) => {
  const { legal, stage } = step;
  const group = stage.once(groupsOf, () => groupsOf(legal)).get(legal.memory.accesses.get(inst));
  if (group === undefined || step.masks.active !== null || stage.emission.uses("ungrouped")) return null;
  const members = group.members.map(({ access }) => access.inst);
  return step.together(inst, members, () => (inst instanceof LoadInst ? loadGroup : storeGroup)(group, step));
};

function groupsOf({ memory, unconditional }: LegalLoop): Map<VectorAccess | undefined, Group> {
  const groups = new Map<VectorAccess | undefined, Group>();
  const open = new Set(
    [...memory.accesses.values()].filter(({ inst, size, stride, isAlwaysSafe }) => {
      const fields = size === null || stride === null ? 0 : Math.abs(stride) / size;
      const needsNoMask = isAlwaysSafe || unconditional.has(inst.parent as BasicBlock);
      return Number.isInteger(fields) && fields >= 2 && fields <= MAX_FIELDS && needsNoMask;
    }),
  );
  for (const leader of open) {
    const group = groupAround(leader, open);
    for (const { access } of group.members) open.delete(access);
    // Writing the gaps of a record would write bytes that the scalar loop does not.
    if (leader.inst instanceof LoadInst || group.members.length === Math.abs(group.factor))
      for (const { access } of group.members) groups.set(access, group);
  }
  return groups;
}

/** Adds, in program order, each access that still fits into one record with those before it. */
function groupAround(leader: VectorAccess, candidates: Iterable<VectorAccess>): Group {
  const size = leader.size as number;
  const { start } = leader.address as Recurrence;
  const factor = (leader.stride as number) / size;
  const fields = new Map<number, VectorAccess>();
  for (const access of candidates) {
    const other = (access.address as Recurrence).start;
    const isAlike = access.inst.opcode === leader.inst.opcode && access.type === leader.type;
    const bytes =
      isAlike && access.stride === leader.stride && other.base === start.base ? other.minus(start).constant : null;
    const field = bytes === null ? Number.NaN : Number(bytes) / size;
    const fits = [...fields.keys()].every((taken) => taken !== field && Math.abs(taken - field) < Math.abs(factor));
    if (Number.isInteger(field) && fits) fields.set(field, access);
  }
  const lowest = Math.min(...fields.keys());
  const members = Array.from(fields, ([field, access]) => ({ access, field: field - lowest }));
  return { factor, members: members.sort((a, b) => a.field - b.field) };
}

/** The lowest address that a step touches, and for a lane how many elements above that its record starts. */
function layOut({ factor, members }: Group, step: VectorStep): { pointer: Value; recordOf(lane: number): number } {
  const lowestLane = factor < 0 ? step.lanes - 1 : 0;
  const pointer = step.stage.valueAt(members[0].access.address as Recurrence, step.offset + lowestLane);
  return { pointer, recordOf: (lane) => (lane - lowestLane) * factor };
}

function loadGroup(group: Group, step: VectorStep): Value[] {
  const { b, lanes } = step;
  const { access } = group.members[0];
  const { pointer, recordOf } = layOut(group, step);
  const align = laneAlignment(access);
  const whole = lanes * Math.abs(group.factor);
  const gap = Math.abs(group.factor) - 1 - group.members[group.members.length - 1].field;

  let wide: Value;
  let placeOf = (element: number): number => element;
  if (gap === 0) wide = b.load(widen(access.type, whole), pointer, { align });
  else {
    // What follows the last record's last member may not exist, so the upper half is loaded from that much lower.
    const half = whole / 2;
    const upper = b.gep(b.context.i8, pointer, [(half - gap) * (access.size as number)]);
    const [low, high] = [pointer, upper].map((from) => b.load(widen(access.type, half), from, { align }));
    wide = b.shuffleVector(low, high, range(whole));
    placeOf = (element) => (element < half ? element : element + gap);
  }
  return group.members.map(({ access: { inst }, field }) => {
    const mask = range(lanes).map((lane) => placeOf(recordOf(lane) + field));
    return b.shuffleVector(wide, null, mask, inst.name);
  });
}

function storeGroup(group: Group, step: VectorStep): Value[] {
  const { b, lanes } = step;
  const values = group.members.map(({ access }) => step.vector((access.inst as StoreInst).valueOperand));
  const { pointer, recordOf } = layOut(group, step);
  const mask: number[] = [];
  for (const field of values.keys())
    for (const lane of range(lanes)) mask[recordOf(lane) + field] = field * lanes + lane;
  const [low, high] = halvesOf(b, values);
  const store = b.store(b.shuffleVector(low, high, mask), pointer, { align: laneAlignment(group.members[0].access) });
  return values.map(() => store);
}
