// Gives each piece of a slot its own alloca, and rewrites the accesses.

import {
  AllocaInst,
  ArrayType,
  AttributeList,
  AttributeSet,
  CallInst,
  ConstantInt,
  type DataLayout,
  eraseTogether,
  IntegerType,
  type IRBuilder,
  LoadInst,
  PoisonValue,
  type Type,
  type Value,
} from "sandbox-ir";
import {
  builderBefore,
  constantFromBytes,
  declarePiece,
  integerOf,
  isLifetimeMarker,
  loadFromConstant,
  takeDeclarations,
} from "../../utils/index.js";
import { membersOf, type Piece } from "./pieces.js";
import type { Access, SlotUses } from "./uses.js";

/** A piece that is never read has no slot, and writes to it are dropped. */
type Part = Piece & { readonly slot: AllocaInst | null };

/** The alignment of an address that is `offset` bytes after an aligned one. */
function alignmentAt(alignment: number, offset: number): number {
  let result = alignment;
  while (offset % result !== 0) result /= 2;
  return result;
}

/** Returns the new allocas. */
export function split(whole: AllocaInst, pieces: readonly Piece[], { accesses, helpers }: SlotUses): AllocaInst[] {
  const declarations = takeDeclarations(whole);
  const parts = pieces.map((piece): Part => {
    const { offset, size, type, isRead } = piece;
    if (!isRead && (type === null || declarations.length === 0)) return { ...piece, slot: null };
    const slot = AllocaInst.create(type ?? ArrayType.get(whole.context.i8, size), {
      before: whole,
      name: whole.name && `${whole.name}.${offset}`,
      align: alignmentAt(whole.alignment, offset),
      addressSpace: whole.addressSpace,
    });
    for (const declaration of declarations) declarePiece(slot, offset, size, declaration);
    // Without markers the piece could not share its stack space.
    for (const marker of helpers.filter(isLifetimeMarker))
      builderBefore(marker).insert(marker.clone()).setOperand(0, slot);
    return { ...piece, slot };
  });

  const rewriter = new Rewriter(parts, whole.dataLayout);
  for (const access of accesses) {
    const { inst, offset } = access;
    const b = builderBefore(inst);
    if (inst instanceof CallInst) rewriter.transfer(b, inst, access);
    else if (inst instanceof LoadInst) inst.replaceAllUsesWith(rewriter.read(b, inst.type, offset));
    else rewriter.write(b, inst.valueOperand, offset);
  }
  eraseTogether([...accesses.map(({ inst }) => inst), ...helpers, whole]);
  return parts.flatMap(({ slot }) => slot ?? []);
}

class Rewriter {
  private readonly indexAt: Map<number, number>;

  constructor(
    private readonly parts: readonly Part[],
    private readonly layout: DataLayout,
  ) {
    this.indexAt = new Map(parts.map(({ offset }, i) => [offset, i]));
  }

  read(b: IRBuilder, type: Type, offset: number): Value {
    if (type.isAggregate) {
      return membersOf(type, this.layout).reduce<Value>(
        (value, [member, at], i) => b.insertValue(value, this.read(b, member, offset + at), [i]),
        PoisonValue.get(type),
      );
    }
    const size = this.layout.getTypeStoreSize(type);
    const parts = this.within(offset, size);
    if (parts.length === 1) return b.bitcast(load(b, parts[0]), type);
    const shifted = parts.map((part) => {
      const bits = b.zext(b.bitcast(load(b, part), bytes(b, part.size)), bytes(b, size));
      const amount = this.shiftOf(part, offset, size);
      return amount === 0 ? bits : b.shl(bits, amount);
    });
    const joined = shifted.reduce((low, high) => b.or(low, high));
    return b.bitcast(joined, type);
  }

  write(b: IRBuilder, value: Value, offset: number): void {
    const { type } = value;
    if (type.isAggregate) {
      for (const [i, [, at]] of membersOf(type, this.layout).entries())
        this.write(b, b.extractValue(value, [i]), offset + at);
      return;
    }
    const size = this.layout.getTypeStoreSize(type);
    for (const part of this.within(offset, size)) {
      if (part.slot === null) continue;
      if (part.size === size) store(b, value, part);
      else {
        const amount = this.shiftOf(part, offset, size);
        const bits = b.bitcast(value, bytes(b, size));
        store(b, b.trunc(amount === 0 ? bits : b.lshr(bits, amount), bytes(b, part.size)), part);
      }
    }
  }

  /** Rewrites a `memcpy`, `memmove` or `memset` piece by piece. */
  transfer(b: IRBuilder, call: CallInst, { offset, size, writes }: Access): void {
    const [own, otherIndex] = writes ? [0, 1] : [1, 0];
    const other = call.getOperand(otherIndex);
    const isFill = !other.type.isPointer;
    for (const part of this.within(offset, size)) {
      const { slot, type } = part;
      if (slot === null) continue;
      const distance = part.offset - offset;
      const align = alignmentAt(call.attributes.param(otherIndex).get("align")?.value ?? 1, distance);
      const address = (): Value =>
        distance === 0 ? other : b.gep(b.context.i8, other, [distance], { flags: ["inbounds"] });
      const filled = isFill && type !== null ? constantFromBytes(type, () => integerOf(other), this.layout) : null;

      if (filled !== null) store(b, filled, part);
      else if (type === null || isFill) {
        const smaller = b.insert(call.clone());
        for (const { kind } of smaller.metadata) if (kind !== "dbg") smaller.setMetadata(kind, null);
        smaller.setOperand(own, slot);
        if (!isFill) smaller.setOperand(otherIndex, b.at({ before: smaller }, address));
        smaller.setOperand(2, ConstantInt.get(call.getOperand(2).type, part.size));
        const aligned = (value: number): AttributeSet => AttributeSet.of([{ kind: "align", value }]);
        const attributes = AttributeList.EMPTY.withParam(own, aligned(slot.alignment));
        smaller.setAttributes(isFill ? attributes : attributes.withParam(otherIndex, aligned(align)));
      } else if (writes) {
        store(b, loadFromConstant(other, type, this.layout, distance) ?? b.load(type, address(), { align }), part);
      } else b.store(load(b, part), address(), { align });
    }
  }

  private within(offset: number, size: number): Part[] {
    return size === 0 ? [] : this.parts.slice(this.indexAt.get(offset), this.indexAt.get(offset + size));
  }

  /** Where the bits of a part are in an integer that spans several. */
  private shiftOf(part: Part, offset: number, size: number): number {
    return 8 * (this.layout.isBigEndian ? offset + size - part.offset - part.size : part.offset - offset);
  }
}

const bytes = (b: IRBuilder, count: number): Type => IntegerType.get(b.context, 8 * count);

function load(b: IRBuilder, part: Part): Value {
  const slot = part.slot as AllocaInst;
  return b.load(slot.allocatedType, slot, { align: slot.alignment });
}

function store(b: IRBuilder, value: Value, part: Part): void {
  const slot = part.slot as AllocaInst;
  b.store(b.bitcast(value, slot.allocatedType), slot, { align: slot.alignment });
}
