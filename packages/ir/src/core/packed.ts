// An array of plain numbers is one node whose `data` holds their bytes, lowest first and one to a character. A table
// of millions then takes no more room than in a program. It has no operands until someone asks for their uses.

import { fromBinary, toBinary } from "../text/bytes.js";
import { bitWidthOf, elementCount } from "../types/elements.js";
import type { Type } from "../types/type.js";
import { initOperands, type Node } from "./node.js";

/** The bytes that an element of a packed array takes, or 0 if arrays of this type are not packed. */
export function packedSize(element: Type): number {
  const bits = element.kind === "integer" ? bitWidthOf(element) : (element.floatFormat?.bits ?? 0);
  return bits === 8 || bits === 16 || bits === 32 || bits === 64 ? bits / 8 : 0;
}

/** An array of i8 is not among these: it is a `string`. */
export function isPacked({ kind, data }: Node): boolean {
  return kind === "aggregate" && typeof data === "string";
}

export function packedBits(array: Node, index: number): bigint {
  const binary = array.data as string;
  const size = binary.length / elementCount(array.type);
  let bits = 0n;
  for (let at = (index + 1) * size - 1; at >= index * size; at--) bits = (bits << 8n) | BigInt(binary.charCodeAt(at));
  return bits;
}

export function packedView(array: Node): DataView {
  return new DataView(fromBinary(array.data as string).buffer);
}

/** Gives a packed array its operands. Any other node has them already. */
export function unpack(node: Node): void {
  if (!isPacked(node) || node.operands.length > 0) return;
  const element = (_: unknown, index: number): Node => node.graph.constants.element(node, index) as Node;
  initOperands(node, Array.from({ length: elementCount(node.type) }, element));
}

/** Collects the elements of a packed array. It grows as they come, since a text may overstate their number. */
export class Packer {
  private bytes = new Uint8Array(64);
  private end = 0;

  constructor(private readonly size: number) {}

  get binary(): string {
    return toBinary(this.bytes.subarray(0, this.end));
  }

  /** Adds an element's bits, or an integer, which wraps. */
  add(value: number | bigint): void {
    if (this.end === this.bytes.length) {
      const full = this.bytes;
      this.bytes = new Uint8Array(2 * this.end);
      this.bytes.set(full);
    }
    const isSmall = typeof value === "number";
    const low = isSmall ? value : Number(BigInt.asIntN(32, value));
    const high = isSmall ? Math.floor(value / 2 ** 32) : Number(BigInt.asIntN(32, value >> 32n));
    for (let i = 0; i < this.size; i++) this.bytes[this.end++] = (i < 4 ? low : high) >> (8 * (i % 4));
  }
}
