// C strings in the interpreter's memory, as JavaScript strings with one character per byte.

import { BLANK, NAN, POINTER, POISON, UNDEF } from "../contents.js";
import { LOCAL_ADDRESS } from "../doubts.js";
import type { Machine } from "../machine.js";
import { type Lane, Pointer, undefinedBehavior } from "../values.js";

export function offsetBy(base: Lane, offset: number): Lane {
  return typeof base === "object" ? new Pointer(base.object, base.address + BigInt(offset), base.route) : base;
}

/** Null for poison. Each byte counts as a step. */
export function byteAt(machine: Machine, base: Lane, offset: number): number | null {
  const { memory, doubts } = machine;
  const { contents, alive } = memory.locate(offsetBy(base, offset), 1, 1, false);
  if (!alive) return null;
  contents.settle(memory.at, 1, null);
  machine.steps++;
  const state = contents.states[memory.at];
  if (state === POINTER) doubts.note(LOCAL_ADDRESS);
  if (state === NAN) doubts.sawNaNBits();
  if (state === BLANK || state === UNDEF) return Number(doubts.resolveUndef());
  return state === POISON ? null : contents.bytes[memory.at];
}

export function readString(machine: Machine, base: Lane, limit = Number.POSITIVE_INFINITY): string {
  let text = "";
  while (text.length < limit) {
    const byte = byteAt(machine, base, text.length) ?? undefinedBehavior("a string has a poison byte");
    if (byte === 0) break;
    text += String.fromCharCode(byte);
  }
  return text;
}

export function writeString(machine: Machine, to: Lane, text: string): void {
  if (text === "") return;
  const { contents } = machine.memory.locate(to, text.length, 1, true);
  contents.setBytes(
    machine.memory.at,
    Uint8Array.from(text, (char) => char.charCodeAt(0)),
  );
}

/** Writes what fits in `room` bytes, as `snprintf` does, and returns the whole length. */
export function writeTruncated(machine: Machine, to: Lane, room: number, text: string): bigint {
  if (room > 0) writeString(machine, to, `${text.slice(0, room - 1)}\0`);
  return BigInt(text.length);
}
