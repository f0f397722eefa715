// An array or a struct whose fields all have one type is a vector in all but name.

import {
  ArrayType,
  type DataLayout,
  ExtractValueInst,
  FixedVectorType,
  InsertValueInst,
  LoadInst,
  StructType,
  type Type,
  type Value,
} from "sandbox-ir";
import { allSame, isLaneType, range } from "../shared/lanes.js";

const MAX_FIELDS = 64;

function membersOf(type: Type): readonly Type[] {
  if (type instanceof StructType) return type.elements;
  return type instanceof ArrayType && type.numElements <= MAX_FIELDS
    ? Array(type.numElements).fill(type.elementType)
    : [];
}

/** The types of the innermost fields, in order. Null if there are too many, or one cannot be a lane. */
function fieldsOf(type: Type): Type[] | null {
  if (!type.isAggregate) return isLaneType(type) && !type.isVector ? [type] : null;
  const fields: Type[] = [];
  for (const member of membersOf(type)) {
    const inner = fieldsOf(member);
    if (inner === null || fields.length + inner.length > MAX_FIELDS) return null;
    fields.push(...inner);
  }
  return fields.length === 0 ? null : fields;
}

/** The vector with the same fields as an aggregate, or null. */
export function vectorLike(type: Type): FixedVectorType | null {
  const fields = type.isAggregate ? fieldsOf(type) : null;
  return fields !== null && fields.length > 1 && allSame(fields) ? FixedVectorType.get(fields[0], fields.length) : null;
}

/** Whether an aggregate lies in memory as the vector does, with no padding anywhere. */
export function isStoredAs(aggregate: Type, vector: FixedVectorType, layout: DataLayout): boolean {
  const bytes = layout.knownAllocSize(vector.elementType);
  if (bytes !== layout.getTypeSizeInBits(vector.elementType) / 8) return false;
  return layout.knownStoreSize(aggregate) === bytes * vector.numElements;
}

/** The number of innermost fields that come before the member at `indices`. */
function positionOf(aggregate: Type, indices: readonly number[]): number {
  let [type, position] = [aggregate, 0];
  for (const index of indices) {
    const members = membersOf(type);
    for (const member of members.slice(0, index)) position += (fieldsOf(member) as Type[]).length;
    type = members[index];
  }
  return position;
}

/** A field of an aggregate that could have been loaded as a vector. */
export interface LoadedField {
  readonly load: LoadInst;
  readonly position: number;
}

export function loadedField(value: Value): LoadedField | null {
  if (!(value instanceof ExtractValueInst) || value.type.isAggregate) return null;
  const load = value.aggregateOperand;
  if (!(load instanceof LoadInst && load.isSimple)) return null;
  const vector = vectorLike(load.type);
  if (vector === null || !isStoredAs(load.type, vector, load.dataLayout)) return null;
  return { load, position: positionOf(load.type, value.indices) };
}

/** The chain of `insertvalue` that ends in `root`, and the fields that it sets. Null unless it sets them all. */
export function insertedFields(root: InsertValueInst): { nodes: InsertValueInst[]; lanes: Value[] } | null {
  const count = vectorLike(root.type)?.numElements;
  if (count === undefined) return null;
  const nodes: InsertValueInst[] = [];
  const fields = new Map<number, Value>();
  // Walks backwards, so it must stop where a field is set twice.
  const collect = (last: Value, first: number): boolean => {
    for (let link = last; link instanceof InsertValueInst && fields.size < count; link = link.aggregateOperand) {
      const [position, inserted] = [first + positionOf(link.type, link.indices), link.insertedValueOperand];
      nodes.push(link);
      if (inserted.type.isAggregate) {
        if (!isFilled(inserted, position)) return false;
      } else if (fields.has(position)) return false;
      else fields.set(position, inserted);
    }
    return true;
  };
  const isFilled = (aggregate: Value, first: number): boolean => {
    const positions = range((fieldsOf(aggregate.type) as Type[]).length, first);
    const isSet = (position: number): boolean => fields.has(position);
    return !positions.some(isSet) && collect(aggregate, first) && positions.every(isSet);
  };
  return isFilled(root, 0) ? { nodes, lanes: range(count).map((position) => fields.get(position) as Value) } : null;
}
