import {
  type BasicBlock,
  Constant,
  ConstantInt,
  ConstantVector,
  ExtractElementInst,
  FixedVectorType,
  InsertElementInst,
  type Instruction,
  PoisonValue,
  ShuffleVectorInst,
  type Value,
} from "sandbox-ir";
import { elementsOf, range } from "./lanes.js";
import type { Placer } from "./placement.js";

/** One element of a vector, or with an index of null a scalar. */
export interface Element {
  readonly source: Value;
  readonly index: number | null;
}

/** The elements of a lane that lies in `vector`, or without one, of the value itself. */
export function elementsAt(lane: Value, vector?: Value, position = 0): Element[] {
  const count = elementsOf(lane.type);
  if (vector !== undefined) return range(count, position * count).map((index) => ({ source: vector, index }));
  if (lane.type.isVector) {
    return range(count).map((index) => {
      const constant = lane instanceof Constant ? lane.getAggregateElement(index) : null;
      return constant === null ? { source: lane, index } : { source: constant, index: null };
    });
  }
  if (lane instanceof ExtractElementInst) {
    const { vectorOperand, indexOperand } = lane;
    const { type } = vectorOperand;
    if (
      type instanceof FixedVectorType &&
      indexOperand instanceof ConstantInt &&
      indexOperand.zextValue < type.numElements
    ) {
      return [{ source: vectorOperand, index: Number(indexOperand.zextValue) }];
    }
  }
  return [{ source: lane, index: null }];
}

/** Builds vectors out of other vectors and scalars, and never builds the same one twice. */
export class Shuffler {
  private readonly made = new Map<string, Value>();

  constructor(private readonly placer: Placer) {}

  /** A vector of these elements, near `anchor`. */
  assemble(elements: readonly Element[], anchor: Instruction): Value {
    const { scalarType } = elements[0].source.type;
    const poison = PoisonValue.get(FixedVectorType.get(scalarType, elements.length));
    const isConstant = ({ source, index }: Element): boolean => index === null && source instanceof Constant;
    const constants = ConstantVector.get(
      elements.map((element) => (isConstant(element) ? (element.source as Constant) : PoisonValue.get(scalarType))),
    );
    const scalars = elements.filter((element) => element.index === null && !isConstant(element));
    const distinct = [...new Set(scalars.map(({ source }) => source))];

    // Scalars that repeat are inserted once and spread by the shuffle. Otherwise they are inserted after it.
    const isSplat = distinct.length === 1 && scalars.length === elements.length;
    let packed: Value | null = null;
    if (isSplat || scalars.length - distinct.length > 1) {
      for (const [i, scalar] of distinct.entries()) packed = this.insert(packed ?? poison, scalar, i, anchor);
    }
    const picks = elements.map((element, position): Element | null => {
      if (element.index !== null) return element;
      if (isConstant(element)) return { source: constants, index: position };
      return packed === null ? null : { source: packed, index: distinct.indexOf(element.source) };
    });
    let vector = this.gather(picks, anchor) ?? poison;
    for (const [i, pick] of picks.entries())
      if (pick === null) vector = this.insert(vector, elements[i].source, i, anchor);
    return vector;
  }

  /** The vector whose element `i` is that of `sources[i]`. */
  blend(sources: readonly Value[], anchor: Instruction): Value {
    return [...new Set(sources)].reduce((blended, next) => {
      const mask = sources.map((source, i) => (source === next ? i + sources.length : i));
      return this.shuffle(blended, next, mask, anchor);
    });
  }

  shuffle(first: Value, second: Value | null, mask: readonly number[], anchor: Instruction): Value {
    if (mask.length === elementsOf(first.type) && mask.every((index, i) => index === i || index < 0)) return first;
    const other = second ?? PoisonValue.get(first.type);
    return this.once(`${first.id} ${other.id} ${mask}`, anchor, () =>
      ShuffleVectorInst.create(first, other, mask, this.placer.placeHoisted([first, other], anchor)),
    );
  }

  private insert(vector: Value, scalar: Value, index: number, anchor: Instruction): Value {
    return this.once(`${vector.id} ${scalar.id}@${index}`, anchor, () => {
      const position = this.placer.placeHoisted([vector, scalar], anchor);
      return InsertElementInst.create(vector, scalar, ConstantInt.get(scalar.context.i32, index), position);
    });
  }

  private once(key: string, anchor: Instruction, make: () => Value): Value {
    const known = this.made.get(key);
    if (known !== undefined && !known.isErased && this.placer.reaches(known, anchor.parent as BasicBlock)) return known;
    const value = make();
    this.made.set(key, value);
    return value;
  }

  /** Null picks are left as poison, and so is the result if all are. More than two sources are joined half by half. */
  private gather(picks: readonly (Element | null)[], anchor: Instruction): Value | null {
    const sources = [...new Set(picks.flatMap((pick) => pick?.source ?? []))];
    if (sources.length === 0) return null;
    if (sources.length > 2) {
      const half = Math.ceil(picks.length / 2);
      const halves = [picks.slice(0, half), picks.slice(half)].map((part) => this.gather(part, anchor));
      const joined = picks.map((pick, i) => pick && { source: halves[i < half ? 0 : 1] as Value, index: i % half });
      return this.gather(joined, anchor);
    }
    const length = Math.max(...sources.map(({ type }) => elementsOf(type)));
    // Both operands of a shuffle have one type, so the shorter is padded.
    const [first, second = null] = sources.map((source) => {
      const padding = range(length).map((index) => (index < elementsOf(source.type) ? index : -1));
      return this.shuffle(source, null, padding, anchor);
    });
    const mask = picks.map((pick) =>
      pick === null ? -1 : (pick.index as number) + (pick.source === sources[0] ? 0 : length),
    );
    return this.shuffle(first, second, mask, anchor);
  }
}
