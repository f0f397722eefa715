// Reading memory whose contents are known: a constant global, or what a memset wrote.

import {
  ArrayType,
  Constant,
  ConstantFP,
  ConstantInt,
  type DataLayout,
  Fold,
  GlobalValue,
  GlobalVariable,
  IntegerType,
  StructType,
  type Type,
  UndefValue,
  type Value,
} from "sandbox-ir";
import { addressOf } from "#analysis";

/** The element of an array or a struct that holds a byte, and where it starts. Padding counts to the element before it. */
function elementAt(type: Type, offset: number, layout: DataLayout): { index: number; start: number } | null {
  if (type instanceof StructType) {
    const { offsets } = layout.getStructLayout(type);
    const index = offsets.findLastIndex((start) => start <= offset);
    return index < 0 ? null : { index, start: offsets[index] };
  }
  if (!(type instanceof ArrayType) || type.isEmpty) return null;
  const stride = layout.getTypeAllocSize(type.elementType);
  const index = Math.floor(offset / stride);
  return { index, start: index * stride };
}

/** The innermost part of a constant that holds a range of bytes, with the range's offset in it. */
function partAt(
  whole: Constant,
  offset: number,
  size: number,
  type: Type | null,
  layout: DataLayout,
): [Constant, number] {
  let [part, at] = [whole, offset];
  while (at !== 0 || part.type !== type) {
    const place = elementAt(part.type, at, layout);
    const element = place && part.getAggregateElement(place.index);
    if (!place || !element || at - place.start + size > layout.getTypeStoreSize(element.type)) break;
    [part, at] = [element, at - place.start];
  }
  return [part, at];
}

function byteAt(whole: Constant, offset: number, layout: DataLayout): bigint | null {
  const [part, at] = partAt(whole, offset, 1, null, layout);
  if (!layout.isNullZero(part.type)) return null;
  if (part.isNullValue || part instanceof UndefValue) return 0n;
  // What is left of an aggregate is padding, which a global holds as zeros or undef.
  if (part.type.isAggregate) return 0n;
  const bits = part instanceof ConstantInt ? part.zextValue : part instanceof ConstantFP ? part.bits : null;
  const size = layout.getTypeStoreSize(part.type);
  if (bits === null || part.type.primitiveSizeInBits !== 8 * size || part.type.kind === "ppc_fp128") return null;
  if (size > 1 && layout.knownByteOrder === null) return null;
  return (bits >> BigInt(8 * (layout.isBigEndian ? size - 1 - at : at))) & 0xffn;
}

/** The constant of a type whose bytes in memory are these. */
export function constantFromBytes(
  type: Type,
  byte: (index: number) => bigint | null,
  layout: DataLayout,
): Constant | null {
  const size = layout.knownStoreSize(type);
  if (!type.isSingleValue || type.kind === "target" || type.kind === "x86_amx" || size === null || size > 64)
    return null;
  let bits = 0n;
  for (let i = 0; i < size; i++) {
    const next = byte(layout.isBigEndian ? i : size - 1 - i);
    if (next === null || (layout.knownByteOrder === null && next !== byte(0))) return null;
    bits = (bits << 8n) | next;
  }
  if (bits === 0n) return layout.isNullZero(type) ? Constant.getNullValue(type) : null;
  if (type.primitiveSizeInBits !== 8 * size || type.scalarType.kind === "ppc_fp128") return null;
  const integer = ConstantInt.get(IntegerType.get(type.context, 8 * size), bits);
  return type.isInteger ? integer : Fold.cast("bitcast", integer, type, [], layout);
}

/** LLVM cannot read the address of a numbered block in a function after the block's own, so it stays in its global. */
function namesBlock(constant: Value): boolean {
  if (constant.kind === "blockaddress") return true;
  return constant instanceof Constant && !(constant instanceof GlobalValue) && constant.operands.some(namesBlock);
}

/** What a load gives, `extra` bytes after a pointer, if that is within a constant global. */
export function loadFromConstant(pointer: Value, type: Type, layout: DataLayout, extra = 0): Constant | null {
  if (!(pointer instanceof Constant) || type.isScalable) return null;
  const { base, offset, terms } = addressOf(pointer, layout);
  if (!(base instanceof GlobalVariable) || !base.isConstant || !base.hasDefinitiveInitializer || terms.length > 0)
    return null;
  const whole = base.initializer as Constant;
  const [start, size] = [Number(offset) + extra, layout.getTypeStoreSize(type)];
  if (start === 0 && whole.type === type) return namesBlock(whole) ? null : whole;
  if (layout.knownStoreSize(whole.type) === null || layout.knownStoreSize(type) === null) return null;
  if (start < 0 || start + size > layout.getTypeStoreSize(whole.type)) return null;
  const [part, at] = partAt(whole, start, size, type, layout);
  if (at === 0 && part.type === type) return namesBlock(part) ? null : part;
  return constantFromBytes(type, (i) => byteAt(part, at + i, layout), layout);
}
