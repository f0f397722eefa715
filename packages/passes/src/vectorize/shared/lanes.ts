// A bundle is a list of values of one type, its lanes, that one vector is to hold. A lane may be a
// vector itself, and then takes as many elements as it has.

import { FixedVectorType, type Instruction, type Type, type Value } from "sandbox-ir";

const LANE_KINDS = new Set(["integer", "pointer", "half", "bfloat", "float", "double"]);

export function isLaneType(type: Type): boolean {
  return LANE_KINDS.has(type.scalarType.kind) && !type.isScalable;
}

/** How many elements of a vector one lane of this type takes. */
export function elementsOf(type: Type): number {
  return type instanceof FixedVectorType ? type.numElements : 1;
}

/** The vector that holds `count` lanes of a type. */
export function widen(type: Type, count: number): FixedVectorType {
  return FixedVectorType.get(type.scalarType, count * elementsOf(type));
}

export function range(count: number, first = 0): number[] {
  const numbers: number[] = [];
  for (let i = 0; i < count; i++) numbers.push(first + i);
  return numbers;
}

export function allSame<Item>(items: readonly Item[], key: (item: Item) => unknown = (item) => item): boolean {
  const first = key(items[0]);
  return items.every((item) => key(item) === first);
}

export function keyOf(values: readonly Value[]): string {
  return values.map(({ id }) => id).join();
}

export function earliest<Inst extends Instruction>(instructions: readonly Inst[]): Inst {
  return instructions.reduce((first, inst) => (inst.comesBefore(first) ? inst : first));
}

export function latest<Inst extends Instruction>(instructions: readonly Inst[]): Inst {
  return instructions.reduce((last, inst) => (last.comesBefore(inst) ? inst : last));
}

export function groupBy<Item, Key>(items: Iterable<Item>, keyFor: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyFor(item);
    const group = groups.get(key);
    if (group === undefined) groups.set(key, [item]);
    else group.push(item);
  }
  return groups;
}

export const floorPowerOfTwo = (count: number): number => 2 ** Math.floor(Math.log2(count));
