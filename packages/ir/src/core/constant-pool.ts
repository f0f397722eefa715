// Uniques constants, and keeps each in LLVM's canonical form, so that equal constants are one node:
// an aggregate of zeros is `zero`, an array of i8 a `string`, and a vector of one number a `splat`.
// Other arrays of numbers are packed.

import { IRError } from "../errors.js";
import type { OpcodeInfo } from "../instructions/opcodes.js";
import { MAX_NESTING } from "../limits.js";
import type { DataLayout } from "../types/data-layout.js";
import { bitWidthOf, elementCount, elementType } from "../types/elements.js";
import type { Type } from "../types/type.js";
import { foldExpression } from "./constant-expressions.js";
import { youngestOf } from "./dependents.js";
import type { Graph } from "./graph.js";
import {
  ATTACHED,
  CONSTANT,
  type ConstantKind,
  DEPENDENT,
  GLOBAL,
  initOperands,
  NO_USE_LIST,
  type Node,
  newNode,
  OVER_STRUCT,
} from "./node.js";
import { isPacked, Packer, packedBits, packedSize } from "./packed.js";
import { bitsOf, type GepData, type InlineAsmData } from "./payloads.js";
import {
  type Changes,
  changedElements,
  changedTableData,
  hasElements,
  MAX_NARROW,
  makeHollow,
  type TableData,
  tableDataOf,
} from "./tables.js";

/** Past this many lanes, a splat of something other than a number is refused rather than spelled out. */
const MAX_SPELLED_LANES = 2 ** 20;
const LONG_KEY = 8192;

export function isNullValue(node: Node): boolean {
  const { kind } = node;
  if (kind === "int" || kind === "fp" || kind === "byte") return node.data === 0n;
  return kind === "null" || kind === "zero" || kind === "none";
}

export class ConstantPool {
  /** Integers and floats by type id. Small ones are keyed by number, which hashes faster than a bigint. */
  private readonly numbers: Map<number | bigint, Node>[] = [];
  /** The other constants that refer to no global. */
  private readonly plain = new Map<string, Node>();
  /** Those that do, under their youngest operand that is not plain, so that they are collected with it. */
  private readonly dependent = new WeakMap<Node, Map<string, Node>>();

  /** The layouts with the flag `o` that modules of this context have had, by their text. */
  private readonly onesLayouts = new Map<string, DataLayout>();

  constructor(private readonly graph: Graph) {}

  /** A constant belongs to no module, so it folds only in ways that are right under the layouts of them all. */
  admitLayout(layout: DataLayout): void {
    if (layout.hasOnesNull) this.onesLayouts.set(layout.text, layout);
  }

  /** Whether a type's `null`s are zero bits in every module of this context. */
  isNullZero(type: Type): boolean {
    for (const layout of this.onesLayouts.values()) if (!layout.isNullZero(type)) return false;
    return true;
  }

  /** An integer, wrapped to its type's width. */
  int(type: Type, value: bigint | number): Node {
    const known = typeof value === "number" ? this.numbers[type.id]?.get(value) : undefined;
    return known ?? this.number("int", type, BigInt.asUintN(bitWidthOf(type), BigInt(value)));
  }

  fp(type: Type, bits: bigint): Node {
    return this.number("fp", type, bits);
  }

  /** Bits of a byte type, wrapped to its width. They are no number, since nothing computes with them. */
  byte(type: Type, value: bigint | number): Node {
    return this.number("byte", type, BigInt.asUintN(bitWidthOf(type), BigInt(value)));
  }

  undef(type: Type): Node {
    return this.intern("undef", type, "");
  }

  poison(type: Type): Node {
    return this.intern("poison", type, "");
  }

  /** The zero of any type that has one. */
  nullValue(type: Type): Node {
    if (type.kind === "integer") return this.int(type, 0);
    if (type.floatFormat !== null) return this.fp(type, 0n);
    if (type.kind === "byte") return this.byte(type, 0);
    return this.intern(type.kind === "pointer" ? "null" : type.kind === "token" ? "none" : "zero", type, "");
  }

  /** An array of i8, from one character per byte. */
  string(binary: string): Node {
    const type = this.graph.types.array(this.graph.context.i8, binary.length);
    if (binary === "") return this.nullValue(type);
    return /[^\0]/.test(binary) ? this.intern("string", type, binary, [], binary) : this.nullValue(type);
  }

  /** An array of numbers, from their bytes as a `Packer` gives them. */
  packed(type: Type, binary: string): Node {
    if (type.parts[0] === this.graph.context.i8) return this.string(binary);
    return /[^\0]/.test(binary) ? this.intern("aggregate", type, `=${binary}`, [], binary) : this.nullValue(type);
  }

  /** A struct, an array or a fixed vector. */
  aggregate(type: Type, elements: readonly Node[]): Node {
    if (elements.every(isNullValue)) return this.nullValue(type);
    const [first] = elements;
    if (elements.every(({ kind }) => kind === "poison")) return this.poison(type);
    if (elements.every(({ kind }) => kind === "undef")) return this.undef(type);
    if (type.kind === "vector" && isNumber(first) && elements.every((element) => element === first)) {
      return this.compound("splat", type, [first]);
    }
    if (type.kind === "array" && packedSize(first.type) > 0 && elements.every(isNumber)) {
      const packer = new Packer(packedSize(first.type));
      for (const element of elements) packer.add(bitsOf(element));
      return this.packed(type, packer.binary);
    }
    if (elements.length <= MAX_NARROW) return this.compound("aggregate", type, elements);
    const table = tableDataOf(elements);
    const detail = this.probe(type, table, () => elements);
    return this.intern("aggregate", type, detail, elements, table);
  }

  /** A vector with `element` in every lane, or `element` itself if the type is no vector. */
  splat(type: Type, element: Node): Node {
    if (type.kind !== "vector") return element;
    if (isNullValue(element)) return this.nullValue(type);
    if (element.kind === "undef" || element.kind === "poison") return this.intern(element.kind, type, "");
    if (isNumber(element) || type.isScalable) return this.compound("splat", type, [element]);
    if (elementCount(type) > MAX_SPELLED_LANES) {
      throw new IRError(`a splat of anything but a number may have at most ${MAX_SPELLED_LANES} lanes`);
    }
    return this.aggregate(type, new Array<Node>(elementCount(type)).fill(element));
  }

  /** A constant expression, folded where LLVM would fold it on creation. */
  expression(op: OpcodeInfo, type: Type, operands: readonly Node[], flags: number, data: unknown): Node {
    return foldExpression(this, op, type, operands, data) ?? this.unfolded(op, type, operands, flags, data);
  }

  unfolded(op: OpcodeInfo, type: Type, operands: readonly Node[], flags: number, data: unknown): Node {
    const gep = data as GepData;
    const detail = op.format === "getelementptr" ? `${gep.sourceType.id};${gep.inRange}` : data;
    const node = this.intern("expr", type, `${op.name};${flags};${detail};${idsOf(operands)}`, operands, data);
    node.op = op;
    node.flags = flags;
    if (op.format === "getelementptr" && gep.sourceType.text === null) node.state |= OVER_STRUCT;
    return node;
  }

  /** A constant that its kind and operands determine. */
  compound(kind: ConstantKind, type: Type, operands: readonly Node[]): Node {
    return this.intern(kind, type, idsOf(operands), operands);
  }

  inlineAsm(data: InlineAsmData): Node {
    const { asm, constraints, sideEffects, alignStack, intelDialect, canThrow } = data;
    const key = JSON.stringify([asm, constraints, sideEffects, alignStack, intelDialect, canThrow]);
    const node = this.intern("asm", this.graph.context.ptr, key, [], data);
    node.state = NO_USE_LIST;
    return node;
  }

  /** The same kind of constant over other operands. */
  withOperands(constant: Node, operands: readonly Node[]): Node {
    const { kind, type } = constant;
    const [first, second] = operands;
    if (kind === "aggregate") return this.aggregate(type, operands);
    if (kind === "splat") return this.splat(type, first);
    if (kind === "expr") return this.expression(constant.op, type, operands, constant.flags, constant.data);
    const fits =
      kind === "blockaddress"
        ? first.kind === "function" && second.parent === first
        : kind === "ptrauth" || (first.state & GLOBAL) !== 0;
    if (!fits) throw new IRError(`a ${kind} constant refers to it, and cannot refer to its replacement`);
    return this.compound(kind as ConstantKind, type, operands);
  }

  /** A table with some other elements. Its cost follows their number, and not the table's length. */
  withElements(base: Node, changes: Changes): Node {
    const { type } = base;
    const elements = (): Node[] => changedElements(base, changes);
    const table = changedTableData(base, changes);
    // Without a global in it, it may have a simpler form.
    if (table.youngest === null) return this.aggregate(type, elements());
    const shelf = this.shelfOf(table.youngest);
    const key = keyOf("aggregate", type, this.probe(type, table, elements));
    let node = shelf.get(key);
    if (node === undefined) {
      node = newNode(this.graph, "aggregate", type, base.state & ~ATTACHED);
      node.data = table;
      node.order = base.order;
      inheritFrom(node, [...changes.values()]);
      makeHollow(node, base, changes);
      shelf.set(key, node);
    }
    return node;
  }

  /** One element of a constant struct, array or vector, or null if it is unknown or out of range. */
  element(constant: Node, index: number): Node | null {
    const { type } = constant;
    if (!(Number.isInteger(index) && index >= 0 && index < elementCount(type))) return null;
    switch (constant.kind) {
      case "aggregate":
        if (isPacked(constant)) {
          const [number] = type.parts;
          return this.number(number.isInteger ? "int" : "fp", number, packedBits(constant, index));
        }
        // A struct may have got a longer body since the constant was made.
        return constant.operands[index]?.value ?? null;
      case "splat":
        return constant.operands[0].value;
      case "string":
        return this.int(elementType(type, 0), (constant.data as string).charCodeAt(index));
      case "zero":
        return this.nullValue(elementType(type, index));
      case "undef":
      case "poison":
        return this.intern(constant.kind, elementType(type, index), "");
      default:
        return null;
    }
  }

  private number(kind: "int" | "fp" | "byte", type: Type, bits: bigint): Node {
    this.numbers[type.id] ??= new Map();
    const table = this.numbers[type.id];
    const key = bits < 0x40000000n ? Number(bits) : bits;
    let node = table.get(key);
    if (node === undefined) {
      node = newNode(this.graph, kind, type, CONSTANT | NO_USE_LIST);
      node.data = bits;
      table.set(key, node);
    }
    return node;
  }

  private intern(
    kind: ConstantKind | "asm",
    type: Type,
    detail: string,
    operands: readonly Node[] = [],
    data: unknown = null,
  ): Node {
    const youngest = youngestOf(operands);
    const shelf = this.shelfOf(youngest);
    const key = keyOf(kind, type, detail);
    let node = shelf.get(key);
    if (node === undefined) {
      node = newNode(this.graph, kind, type, CONSTANT | (youngest === null ? NO_USE_LIST : DEPENDENT));
      node.data = data;
      if (type.text === null) node.state |= OVER_STRUCT;
      inheritFrom(node, operands);
      initOperands(node, operands);
      shelf.set(key, node);
    }
    return node;
  }

  private shelfOf(youngest: Node | null): Map<string, Node> {
    if (youngest === null) return this.plain;
    let shelf = this.dependent.get(youngest);
    if (shelf === undefined) {
      shelf = new Map();
      this.dependent.set(youngest, shelf);
    }
    return shelf;
  }

  /** The detail of a table's key: its hash, and how many other tables had that hash before it. */
  private probe(type: Type, { hash, youngest }: TableData, elements: () => readonly Node[]): string {
    const shelf = this.shelfOf(youngest);
    for (let earlier = 0; ; earlier++) {
      const detail = `${hash}#${earlier}`;
      const found = shelf.get(keyOf("aggregate", type, detail));
      if (found === undefined || hasElements(found, elements())) return detail;
    }
  }
}

function keyOf(kind: ConstantKind | "asm", type: Type, detail: string): string {
  // V8 hashes a long string by its length alone, so long keys must differ at their start.
  let hash = 0;
  if (detail.length > LONG_KEY) for (let i = 0; i < detail.length; i++) hash = (hash * 31 + detail.charCodeAt(i)) | 0;
  return `${kind} ${type.id} ${hash} ${detail}`;
}

/** Gives a new constant the depth, and the reliance on structs, that its operands call for. */
function inheritFrom(node: Node, operands: readonly Node[]): void {
  for (const operand of operands) {
    node.state |= operand.state & OVER_STRUCT;
    if ((operand.state & (DEPENDENT | NO_USE_LIST)) !== 0) node.order = Math.max(node.order, operand.order + 1);
  }
  if (node.order > MAX_NESTING) throw new IRError(`constants may nest at most ${MAX_NESTING} deep`);
}

export function isNumber({ kind }: Node): boolean {
  return kind === "int" || kind === "fp";
}

function idsOf(nodes: readonly Node[]): string {
  return nodes.map((node) => node.id).join();
}

/** The integer that a constant is, or that all its lanes are. */
export function splatInt(node: Node): bigint | null {
  if (node.kind === "zero" && node.type.isIntOrIntVector) return 0n;
  const scalar = node.kind === "splat" ? node.operands[0].value : node;
  return scalar.kind === "int" ? bitsOf(scalar) : null;
}
