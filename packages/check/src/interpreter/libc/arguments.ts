// What the library's functions have in common.

import type { CallSite } from "../code.js";
import { requireDefined } from "../constraints.js";
import type { Machine } from "../machine.js";
import type { Lane, Pointer, RuntimeValue } from "../values.js";

export type LibraryFunction = (machine: Machine, args: readonly Lane[], site: CallSite) => RuntimeValue;

/** Each has its signature: the result, then the parameters, as `i`nteger, `d`ouble, `p`ointer, `v`oid or `.` for more. */
export type LibraryTable = Readonly<Record<string, readonly [string, LibraryFunction]>>;

export const integer = (machine: Machine, lane: Lane): bigint => requireDefined(machine, lane, "an argument") as bigint;
export const sizeOf = (machine: Machine, lane: Lane): number => Number(requireDefined(machine, lane, "the size"));
export const pointerOf = (machine: Machine, lane: Lane): Pointer =>
  requireDefined(machine, lane, "the pointer") as Pointer;
export const charOf = (machine: Machine, lane: Lane): number =>
  Number((requireDefined(machine, lane, "the character") as bigint) & 255n);
