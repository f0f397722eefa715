// Pointers as linear expressions. All arithmetic is modulo 2 to the index width, so wrapping at that
// width is exact. An extension is looked through only where `nsw` or `nuw` rules out wrapping below it.

import {
  Constant,
  ConstantExpr,
  type DataLayout,
  GetElementPtrInst,
  Instruction,
  type Opcode,
  type PointerType,
  type Value,
} from "sandbox-ir";
import type { Atom } from "../evolution/atom.js";
import type { Polynomial } from "../evolution/polynomial.js";
import { Reader } from "../evolution/reader.js";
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
/** So many integer instructions are looked into for one address. */
const MAX_INSTRUCTIONS = 64;
const LINEAR: readonly Opcode[] = ["add", "sub", "mul", "shl", "or", "sext", "zext"];

/** Scalar evolution's reader, kept to sums of values. It needs no loops, so it serves between any two edits. */
class AddressReader extends Reader {
  private budget = MAX_INSTRUCTIONS;

  protected looksInto({ opcode }: Instruction): boolean {
    return opcode === "getelementptr" || (LINEAR.includes(opcode) && this.budget-- > 0);
  }

  protected override accepts(polynomial: Polynomial): boolean {
    return polynomial.terms.every(({ atoms }) => atoms.length === 1 && atoms[0].kind === "value");
  }

  /** `zext nneg` is a `sext` too. That spelling matches more neighbours, unless it hides an `add nuw`. */
  protected override readExtension(cast: Instruction): Polynomial {
    const source = cast.getOperand(0);
    const onlyUnsigned = source instanceof Instruction && source.hasNoUnsignedWrap && !source.hasNoSignedWrap;
    return this.integer(source, cast.opcode === "sext" || (cast.hasNonNeg && !onlyUnsigned), null);
  }
}

function extensionOf(atom: Atom, width: number): Extension {
  if (atom.width >= width) return atom.width === width ? "none" : "trunc";
  return atom.signed ? "sext" : "zext";
}

/** Takes a pointer apart. What is not understood becomes the base or a term, so the result is always right. */
export function addressOf(pointer: Value, layout: DataLayout): Address {
  const width = layout.getIndexSizeInBits((pointer.type.scalarType as PointerType).addressSpace);
  if (!pointer.type.isPointer) return { base: pointer, offset: 0n, terms: [], width };
  // Most pointers are fields of one that is not computed, and need no algebra.
  let [root, bytes] = [pointer, 0n];
  for (let length = 0; root instanceof GetElementPtrInst && length < MAX_CHAIN; length++) {
    const step = root.dataLayout === layout ? root.constantOffset : null;
    if (step === null) break;
    [root, bytes] = [root.pointerOperand, bytes + step];
  }
  if (!(root instanceof GetElementPtrInst || root instanceof Constant))
    return { base: root, offset: BigInt.asIntN(width, bytes), terms: [], width };

  const { base, polynomial } = new AddressReader(layout).expression(pointer, null);
  const terms = polynomial.terms
    .map(({ atoms: [atom], coefficient }) => ({
      value: atom.value as Value,
      extension: extensionOf(atom, width),
      scale: coefficient,
    }))
    .filter(({ value }) => value !== base);
  return { base: base as Value, offset: polynomial.offset, terms, width };
}

/** `to - from`, for addresses with one base. A term cancels only if `isSame` says that both see one value of it. */
export function subtract(to: Address, from: Address, isSame: (value: Value) => boolean = () => true): Address {
  const { base, width } = to;
  const terms = [...to.terms];
  for (const term of from.terms) {
    const index = to.terms.findIndex(({ value, extension }) => value === term.value && extension === term.extension);
    const cancels = index >= 0 && isSame(term.value);
    const scale = BigInt.asIntN(width, (cancels ? terms[index].scale : 0n) - term.scale);
    terms[cancels ? index : terms.length] = { ...term, scale };
  }
  return {
    base,
    offset: BigInt.asIntN(width, to.offset - from.offset),
    terms: terms.filter(({ scale }) => scale !== 0n),
    width,
  };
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
    // A pointer that is made from bytes may point anywhere.
    if (!object.getOperand(0).type.isPtrOrPtrVector) break;
    object = object.getOperand(0);
  }
  return object;
}
