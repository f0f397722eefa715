// Pointers as linear expressions. All arithmetic is modulo 2 to the index width, so wrapping at that
// width is exact. An extension is looked through only where `nsw` or `nuw` rules out wrapping below it.

import {
  BinaryOperator,
  CastInst,
  ConstantExpr,
  ConstantInt,
  type DataLayout,
  GetElementPtrInst,
  gepSteps,
  Instruction,
  type PointerType,
  type Value,
} from "sandbox-ir";
import { intrinsicOf } from "../values/inspect.js";

/** How an index is brought to the index width. */
export type Extension = "none" | "sext" | "zext" | "trunc";

export interface AddressTerm {
  readonly value: Value;
  readonly extension: Extension;
  /** In bytes. It is signed, and never 0. */
  readonly scale: bigint;
}

/** `base + offset + the sum of scale * extension(value)`, modulo 2 to the `width`, unless the pointer is poison. */
export interface Address {
  readonly base: Value;
  readonly offset: bigint;
  readonly terms: readonly AddressTerm[];
  readonly width: number;
}

const MAX_CHAIN = 32;
const INDEX_DEPTH = 6;

class Sum {
  offset = 0n;
  private readonly terms: { value: Value; extension: Extension; scale: bigint }[] = [];

  constructor(readonly width: number) {}

  addTerm(value: Value, extension: Extension, scale: bigint): void {
    const term = this.terms.find((other) => other.value === value && other.extension === extension);
    if (term === undefined) this.terms.push({ value, extension, scale });
    else term.scale += scale;
  }

  addIndex(value: Value, extension: Extension, scale: bigint, depth: number): void {
    if (value instanceof ConstantInt) this.offset += scale * extended(value, extension);
    else if (depth === 0 || !this.addParts(value, extension, scale, depth - 1)) this.addTerm(value, extension, scale);
  }

  over(base: Value): Address {
    const { width } = this;
    const terms = this.terms.map((term) => ({ ...term, scale: BigInt.asIntN(width, term.scale) }));
    return { base, offset: BigInt.asIntN(width, this.offset), terms: terms.filter(({ scale }) => scale !== 0n), width };
  }

  private addParts(value: Value, extension: Extension, scale: bigint, depth: number): boolean {
    if (value instanceof CastInst) {
      const inner = extensionThrough(value, extension);
      if (inner !== null) this.addIndex(value.getOperand(0), inner, scale, depth);
      return inner !== null;
    }
    if (!(value instanceof BinaryOperator) || !commutesWith(value, extension)) return false;
    const { opcode, lhs, rhs } = value;
    if (opcode === "add" || opcode === "sub" || value.isDisjoint) {
      this.addIndex(lhs, extension, scale, depth);
      this.addIndex(rhs, extension, opcode === "sub" ? -scale : scale, depth);
      return true;
    }
    if (!(rhs instanceof ConstantInt)) return false;
    if (opcode === "mul") this.addIndex(lhs, extension, scale * extended(rhs, extension), depth);
    else if (opcode === "shl" && rhs.zextValue < rhs.bitWidth)
      this.addIndex(lhs, extension, scale << rhs.zextValue, depth);
    else return false;
    return true;
  }
}

const extended = (constant: ConstantInt, extension: Extension): bigint =>
  extension === "zext" ? constant.zextValue : constant.sextValue;

function commutesWith(inst: Instruction, extension: Extension): boolean {
  if (extension === "sext") return inst.hasNoSignedWrap || inst.isDisjoint;
  return extension !== "zext" || inst.hasNoUnsignedWrap || inst.isDisjoint;
}

/** The one extension that does the work of `outer` after a cast. */
function extensionThrough(cast: CastInst, outer: Extension): Extension | null {
  if (outer === "trunc") return null;
  if (cast.opcode === "sext") return outer === "zext" ? null : "sext";
  if (cast.opcode !== "zext") return null;
  // `zext nneg` is a `sext` too. That spelling matches more neighbours, unless it hides an `add nuw`.
  const source = cast.getOperand(0);
  const onlyUnsigned = source instanceof Instruction && source.hasNoUnsignedWrap && !source.hasNoSignedWrap;
  return cast.hasNonNeg && !onlyUnsigned ? "sext" : "zext";
}

function isScalarGEP(value: Value): value is GetElementPtrInst | ConstantExpr {
  const isGEP =
    value instanceof GetElementPtrInst || (value instanceof ConstantExpr && value.opcode === "getelementptr");
  return isGEP && value.type.isPointer;
}

/** Takes a pointer apart. What is not understood becomes the base or a term, so the result is always right. */
export function addressOf(pointer: Value, layout: DataLayout): Address {
  const sum = new Sum(layout.getIndexSizeInBits((pointer.type.scalarType as PointerType).addressSpace));
  let base = pointer;
  for (let length = 0; length < MAX_CHAIN && isScalarGEP(base); length++) {
    const steps = gepSteps(base, layout);
    if (steps === null) break;
    for (const { kind, operandNo, bytes } of steps) {
      const index = base.getOperand(operandNo);
      if (kind === "field") sum.offset += bytes;
      else sum.addIndex(index, extensionTo(sum.width, index), bytes, INDEX_DEPTH);
    }
    base = base.getOperand(0);
  }
  return sum.over(base);
}

function extensionTo(width: number, index: Value): Extension {
  const bits = index.type.scalarSizeInBits;
  if (bits === width) return "none";
  return bits < width ? "sext" : "trunc";
}

/** `to - from`, for addresses with one base. A term cancels only if `isSame` says that both see one value of it. */
export function subtract(to: Address, from: Address, isSame: (value: Value) => boolean = () => true): Address {
  const sum = new Sum(to.width);
  const apart: AddressTerm[] = [];
  sum.offset = to.offset - from.offset;
  for (const { value, extension, scale } of to.terms) sum.addTerm(value, extension, scale);
  for (const term of from.terms) {
    if (isSame(term.value)) sum.addTerm(term.value, term.extension, -term.scale);
    else apart.push({ ...term, scale: -term.scale });
  }
  const difference = sum.over(to.base);
  return { ...difference, terms: [...difference.terms, ...apart] };
}

/** The number of bytes from one pointer up to another, if it is a constant. */
export function pointerDifference(from: Value, to: Value, layout: DataLayout): bigint | null {
  const [a, b] = [addressOf(from, layout), addressOf(to, layout)];
  if (a.base !== b.base) return null;
  const { offset, terms } = subtract(b, a);
  return terms.length === 0 ? offset : null;
}

/** The pointer that this one is derived from by offsets and casts, as far as a bounded walk finds it. */
export function underlyingObject(pointer: Value): Value {
  let object = pointer;
  for (let length = 0; length < MAX_CHAIN; length++) {
    if (!(object instanceof Instruction || object instanceof ConstantExpr)) break;
    const { opcode } = object;
    const derived = opcode === "getelementptr" || opcode === "bitcast" || opcode === "addrspacecast";
    if (!derived && intrinsicOf(object) !== "threadlocal.address") break;
    object = object.getOperand(0);
  }
  return object;
}
