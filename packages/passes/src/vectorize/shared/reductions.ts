import {
  type CmpInst,
  ConstantInt,
  FCmpInst,
  Instruction,
  type IRBuilder,
  type IRFlag,
  identityOf,
  operationFacts,
  SelectInst,
  type Value,
} from "sandbox-ir";
import { choicesOf, extremeChosenBy } from "#analysis";
import { builderBefore } from "../../utils/index.js";
import { laneOperands, shapeOf } from "./lane-wise.js";
import { elementsOf, range } from "./lanes.js";
import { commonFlags, createOperation } from "./widen.js";

/** An instruction, read as an operation whose operands may be regrouped. */
export interface Combination {
  /** Such as `add` or `llvm.smax`. */
  readonly name: string;
  readonly operands: readonly Value[];
  /** The fast-math flags that the operation may be given. */
  readonly flags: readonly IRFlag[];
  /** The comparison, if it is a minimum or a maximum that is written as a `select`. */
  readonly compare: CmpInst | null;
  /** It is an `and` or an `or` that is written as a `select`, which may hide a poison operand. */
  readonly hidesPoison: boolean;
}

/** What a value combines, if it is a step that a vector reduction can do. */
export function combinationOf(value: Value): Combination | null {
  if (!(value instanceof Instruction) || shapeOf(value) === null) return null;
  if (value instanceof SelectInst) return asLogical(value) ?? asExtreme(value);
  if (!value.isAssociative || value.facts.reduction === null) return null;
  const { facts, fastMathFlags: flags } = value;
  return { name: facts.name, operands: laneOperands(value), flags, compare: null, hidesPoison: false };
}

function asLogical({ type, condition, trueValue, falseValue }: SelectInst): Combination | null {
  if (type !== condition.type) return null;
  const logical = { flags: [], compare: null, hidesPoison: true };
  if (falseValue === ConstantInt.get(type, 0)) return { name: "and", operands: [condition, trueValue], ...logical };
  if (trueValue === ConstantInt.get(type, 1)) return { name: "or", operands: [condition, falseValue], ...logical };
  return null;
}

function asExtreme(select: SelectInst): Combination | null {
  const name = extremeChosenBy(select);
  const compare = select.condition as CmpInst;
  if (name === null || shapeOf(compare) === null) return null;
  const flags = compare instanceof FCmpInst ? (["nnan", "nsz"] as const) : [];
  return { name, operands: choicesOf(select), flags, compare, hidesPoison: false };
}

/** Combines the lanes of a vector into a scalar, by combining its halves again and again. */
export function foldLanes(b: IRBuilder, vector: Value, combine: (low: Value, high: Value) => Value): Value {
  const half = elementsOf(vector.type) / 2;
  if (half === 1) return combine(b.extractElement(vector, 0), b.extractElement(vector, 1));
  const [low, high] = [0, half].map((first) => b.shuffleVector(vector, null, range(half, first)));
  return foldLanes(b, combine(low, high), combine);
}

/** Writes the code that regroups a chain or tree of one associative operation, such as `add` or `llvm.smax`. */
export class Reducer {
  /** `flags` are for the new operations. `hidesPoison` is as in `Combination`. */
  constructor(
    private readonly name: string,
    private readonly b: IRBuilder,
    private readonly flags: readonly IRFlag[] = [],
    private readonly hidesPoison = false,
  ) {}

  /** A reducer in the place of some scalar operations. New code goes before `before`, and takes its location. */
  static replacing(name: string, nodes: readonly Instruction[], before: Instruction): Reducer {
    // Regrouping changes the partial results, so wrap flags go and only fast-math flags stay.
    const flags = commonFlags(nodes.map((node) => combinationOf(node)?.flags ?? node.fastMathFlags));
    const hidesPoison = nodes.some((node) => combinationOf(node)?.hidesPoison);
    return new Reducer(name, builderBefore(before), flags, hidesPoison);
  }

  /** An operand of the scalar code, or a vector of them, made fit to be combined in any order. */
  admit(value: Value): Value {
    return this.hidesPoison ? this.b.freeze(value) : value;
  }

  /** Combines scalars, or vectors lane by lane, in a balanced tree. */
  combine(values: readonly Value[]): Value {
    if (values.length === 1) return values[0];
    const half = values.length >> 1;
    return this.create(this.name, [this.combine(values.slice(0, half)), this.combine(values.slice(half))]);
  }

  /** Combines the lanes of a vector into a scalar. */
  reduce(vector: Value): Value {
    const { reduction } = operationFacts(this.name);
    if (reduction === null) return foldLanes(this.b, vector, (low, high) => this.combine([low, high]));
    if (!operationFacts(reduction).takesStart) return this.create(reduction, [vector]);
    return this.create(reduction, [identityOf(this.name, vector.type.scalarType) as Value, vector]);
  }

  private create(name: string, operands: readonly Value[]): Instruction {
    const { b, flags } = this;
    return createOperation(name, operands, { ...b.position, flags, debugLoc: b.debugLoc });
  }
}
