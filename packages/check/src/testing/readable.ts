// Values and memory as a counterexample shows them: floats in decimal, and the first difference in brackets.

import { ConstantFP, type Type } from "sandbox-ir";
import { BLANK, type Contents, POISON, UNDEF } from "../interpreter/contents.js";
import type { MemoryObject } from "../interpreter/memory-object.js";
import type { Piece, Shape } from "../interpreter/shape.js";
import { laneText, valueText } from "../interpreter/value-text.js";
import { type Lane, lanesOf, Pointer, type RuntimeValue } from "../interpreter/values.js";

const MAX_DIGITS = 17;
/** The elements that are shown on each side of the first that differs. */
const CONTEXT = 3;

/** A float is the shortest decimal that rounds to it. An unusual NaN, and a float wider than `double`, stay bits. */
export function readableLane(type: Type, lane: Lane): string {
  if (typeof lane !== "bigint" || !type.isFloatingPoint || type.primitiveSizeInBits > 64) return laneText(type, lane);
  const { value } = ConstantFP.fromBits(type, lane) as ConstantFP;
  const isExact = (number: number): boolean => (ConstantFP.get(type, number) as ConstantFP).bits === lane;
  if (Number.isNaN(value)) return isExact(value) ? "nan" : laneText(type, lane);
  if (!Number.isFinite(value)) return value < 0 ? "-inf" : "inf";
  if (Object.is(value, -0)) return "-0.0";
  let digits = 1;
  while (digits < MAX_DIGITS && !isExact(Number(value.toPrecision(digits)))) digits++;
  const text = `${Number(value.toPrecision(digits))}`;
  return /[.e]/.test(text) ? text : `${text}.0`;
}

/** With `other`, the first lane of a vector or aggregate that differs from it is marked. */
export function readableValue(shape: Shape, value: RuntimeValue, other = value): string {
  const texts = (lanes: readonly Lane[]): string[] => lanes.map((lane, i) => readableLane(shape.lanes[i].type, lane));
  const ours = texts(lanesOf(value));
  const theirs = shape.isScalar || lanesOf(other).length !== ours.length ? ours : texts(lanesOf(other));
  const marked = ours.findIndex((text, i) => text !== theirs[i]);
  return valueText(shape, value, (i) => (i === marked ? `[${ours[i]}]` : ours[i]));
}

function elementText(contents: Contents, at: number, piece: Piece | undefined): string {
  const size = piece?.size ?? 1;
  contents.settle(at, size, piece?.lane ?? null);
  const states = contents.statesIn(at, size);
  if ((states & (1 << POISON)) !== 0) return "poison";
  if ((states & ((1 << BLANK) | (1 << UNDEF))) !== 0) return "undef";
  const bits = contents.readBits(at, size);
  if (piece === undefined) return bits.toString(16).padStart(2, "0");
  if (piece.lane.kind === "pointer") return `${contents.readPointer(at, size)}`;
  return readableLane(piece.lane.type, BigInt.asUintN(piece.lane.bits, bits));
}

/** What `shown` holds around the byte `at`, in which it differs from `other`, in the type that was stored there. */
export function memoryText(object: MemoryObject, shown: Contents, other: Contents, at: number): string {
  // Both sides must pick the same type, whichever is shown.
  const stored = [...(shown.types ?? []), ...(other.types ?? [])].filter(([, { count }]) => count === 1);
  const covering = stored.filter(([offset, { size }]) => offset <= at && at < offset + size);
  covering.sort(([a, x], [b, y]) => x.size - y.size || a - b || x.lane.kind.localeCompare(y.lane.kind));
  const [start, piece] = covering.at(0) ?? [at, undefined];
  const size = piece?.size ?? 1;
  const [from, to] = [Math.min(shown.dirtyFrom, other.dirtyFrom), Math.max(shown.dirtyTo, other.dirtyTo)];
  const alike = new Set(
    stored.filter(([, { lane }]) => lane.type.kind === piece?.lane.type.kind).map(([offset]) => offset),
  );
  const isElement = (offset: number): boolean => offset >= from && offset + size <= to && (!piece || alike.has(offset));
  let [first, last] = [start, start];
  while (first > start - CONTEXT * size && isElement(first - size)) first -= size;
  while (last < start + CONTEXT * size && isElement(last + size)) last += size;
  const elements = [];
  for (let offset = first; offset <= last; offset += size) {
    const text = elementText(shown, offset, piece);
    elements.push(offset === start && first < last ? `[${text}]` : text);
  }
  const place = new Pointer(object, object.base + BigInt(first));
  return piece === undefined
    ? `has the bytes ${elements.join(" ")} at ${place}`
    : `has ${piece.lane.type} ${elements.join(", ")} at ${place}`;
}
