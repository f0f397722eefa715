import type { Instruction, IRFunction, Module } from "sandbox-ir";

/**
 * One kind of step. Every step must bring the module nearer to an end, so that no two kinds undo each other.
 * A step may leave invalid IR or throw an `IRError`, and is then not tested, but many such steps make the search slow.
 */
export interface Reduction<Item = unknown> {
  readonly name: string;
  /** What could go. It is asked again after each kept step, and should keep the order of what is left. */
  find(module: Module): Item[];
  /** Takes a run of the items, and makes all their edits. */
  apply(items: readonly Item[], module: Module): void;
  /** The items exclude each other, so they are tried one by one. */
  readonly isExclusive?: boolean;
  /** An edit that every step entails. If the test fails on that alone, no item is worth a try. */
  premise?(module: Module): void;
}

export type Edit = () => void;

/** A reduction whose items are independent edits. */
export function eachEdit(name: string, edits: (module: Module) => Iterable<Edit>): Reduction<Edit> {
  return {
    name,
    find: (module) => [...edits(module)],
    apply(items) {
      for (const edit of items) edit();
    },
  };
}

export const definitionsOf = (module: Module): IRFunction[] => module.functions.filter((fn) => !fn.isDeclaration);

export const instructionsOf = (module: Module): Instruction[] => module.functions.flatMap((fn) => fn.instructions);

/** Sorts items by the function that they are in. */
export function byFunction<Item>(
  items: Iterable<Item>,
  functionOf: (item: Item) => IRFunction | null,
): Map<IRFunction, Item[]> {
  const groups = new Map<IRFunction, Item[]>();
  for (const item of items) {
    const fn = functionOf(item) as IRFunction;
    const group = groups.get(fn) ?? [];
    groups.set(fn, group);
    group.push(item);
  }
  return groups;
}
