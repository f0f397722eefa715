import {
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
import { elementsOf, range } from "../shared/lanes.js";
import type { Scheduler } from "./scheduler.js";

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
    const known = (index: number): Value | null => (lane instanceof Constant ? lane.getAggregateElement(index) : null);
    return range(count).map((index) => ({ source: known(index) ?? lane, index: known(index) === null ? index : null }));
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

  constructor(private readonly scheduler: Scheduler) {}

  /** A vector of these elements, near `anchor`. */
  assemble(elements: readonly Element[], anchor: Instruction): Value {
    const { scalarType } = elements[0].source.type;
    const isLoose = ({ source, index }: Element): boolean => index === null && !(source instanceof Constant);
    const loose = elements.filter(isLoose);
    const distinct = [...new Set(loose.map(({ source }) => source))];
    const poison = PoisonValue.get(FixedVectorType.get(scalarType, elements.length));
    // Scalars that repeat are inserted once and spread by the shuffle.
    const spread = distinct.length < loose.length - 1 || (distinct.length === 1 && loose.length === elements.length);
    const seeds = spread
      ? distinct.reduce<Value>((vector, scalar, i) => this.insert(vector, scalar, i, anchor), poison)
      : null;
    const constants = elements.map(({ source, index }) =>
      index === null && source instanceof Constant ? source : PoisonValue.get(scalarType),
    );
    const picks = elements.map((element, position): Element | null => {
      if (element.index !== null) return element;
      if (!isLoose(element)) return { source: poison, index: position };
      return seeds && { source: seeds, index: distinct.indexOf(element.source) };
    });
    const table = ConstantVector.get(constants);
    const resolved = picks.map((pick) => (pick?.source === poison ? { source: table, index: pick.index } : pick));
    const base = this.gather(resolved, anchor) ?? poison;
    return elements.reduce(
      (vector, element, i) => (resolved[i] === null ? this.insert(vector, element.source, i, anchor) : vector),
      base,
    );
  }

  shuffle(first: Value, second: Value | null, mask: readonly number[], anchor: Instruction): Value {
    if (mask.length === elementsOf(first.type) && mask.every((index, i) => index === i || index < 0)) return first;
    const other = second ?? PoisonValue.get(first.type);
    return this.once(`${first.id} ${other.id} ${mask}`, anchor, () =>
      ShuffleVectorInst.create(first, other, mask, this.scheduler.placeHoisted([first, other], anchor)),
    );
  }

  private insert(vector: Value, scalar: Value, index: number, anchor: Instruction): Value {
    return this.once(`${vector.id} ${scalar.id}@${index}`, anchor, () => {
      const position = this.scheduler.placeHoisted([vector, scalar], anchor);
      return InsertElementInst.create(vector, scalar, ConstantInt.get(scalar.context.i32, index), position);
    });
  }

  private once(key: string, anchor: Instruction, make: () => Value): Value {
    const known = this.made.get(key);
    if (
      known !== undefined &&
      !known.isErased &&
      anchor.parent !== null &&
      this.scheduler.reaches(known, anchor.parent)
    )
      return known;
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
      const joined = picks.map((pick, i) => pick && { source: halves[Number(i >= half)] as Value, index: i % half });
      return this.gather(joined, anchor);
    }
    const length = Math.max(...sources.map(({ type }) => elementsOf(type)));
    const [first, second = null] = sources.map((source) => {
      const own = elementsOf(source.type);
      return this.shuffle(
        source,
        null,
        range(length).map((index) => (index < own ? index : -1)),
        anchor,
      );
    });
    const mask = picks.map((pick) =>
      pick === null ? -1 : (pick.index as number) + (pick.source === sources[0] ? 0 : length),
    );
    return this.shuffle(first, second, mask, anchor);
  }
}
