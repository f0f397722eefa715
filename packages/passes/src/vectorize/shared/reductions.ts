import {
  CmpInst,
  ConstantInt,
  FCmpInst,
  FreezeInst,
  Instruction,
  type IRFlag,
  identityOf,
  operationFacts,
  SelectInst,
  type Value,
} from "sandbox-ir";
import { laneOperands, shapeOf } from "./lane-wise.js";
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

/** The operation that takes the left operand of a comparison where that holds. */
const EXTREMES = new Map(
  Object.entries({
    "llvm.smax": "icmp sgt,icmp sge",
    "llvm.smin": "icmp slt,icmp sle",
    "llvm.umax": "icmp ugt,icmp uge",
    "llvm.umin": "icmp ult,icmp ule",
    "llvm.maxnum": "fcmp ogt,fcmp oge,fcmp ugt,fcmp uge",
    "llvm.minnum": "fcmp olt,fcmp ole,fcmp ult,fcmp ule",
  }).flatMap(([name, tests]) => tests.split(",").map((test) => [test, name] as const)),
);

function asExtreme(select: SelectInst): Combination | null {
  const { condition: compare, trueValue, falseValue } = select;
  if (!(compare instanceof CmpInst) || shapeOf(compare) === null || select.type.isPtrOrPtrVector) return null;
  const inOrder = compare.lhs === trueValue && compare.rhs === falseValue;
  if (!inOrder && !(compare.lhs === falseValue && compare.rhs === trueValue)) return null;
  const name = EXTREMES.get(`${compare.opcode} ${inOrder ? compare.predicate : compare.swappedPredicate}`);
  // With a NaN, or with zeros of both signs, the order of the operands would show.
  const isFloat = compare instanceof FCmpInst;
  if (name === undefined || (isFloat && !(compare.hasFlag("nnan") && select.hasFlag("nsz")))) return null;
  return {
    name,
    operands: [trueValue, falseValue],
    flags: isFloat ? ["nnan", "nsz"] : [],
    compare,
    hidesPoison: false,
  };
}

/** Writes the code that regroups a chain or tree of one associative operation, such as `add` or `llvm.smax`. */
export class Reducer {
  private readonly flags: IRFlag[];
  private readonly hidesPoison: boolean;

  /** `nodes` are the scalar operations that are replaced. New code goes before `before`, and takes its location. */
  constructor(
    private readonly name: string,
    nodes: readonly Instruction[],
    private readonly before: Instruction,
  ) {
    // Regrouping changes the partial results, so wrap flags go and only fast-math flags stay.
    this.flags = commonFlags(nodes.map((node) => combinationOf(node)?.flags ?? node.fastMathFlags));
    this.hidesPoison = nodes.some((node) => combinationOf(node)?.hidesPoison);
  }

  /** An operand of the scalar code, or a vector of them, made fit to be combined in any order. */
  admit(value: Value): Value {
    return this.hidesPoison ? this.located(FreezeInst.create(value, { before: this.before })) : value;
  }

  /** Combines scalars, or vectors lane by lane, in a balanced tree. */
  combine(values: readonly Value[]): Value {
    if (values.length === 1) return values[0];
    const half = values.length >> 1;
    return this.create(this.name, [this.combine(values.slice(0, half)), this.combine(values.slice(half))]);
  }

  /** Combines the lanes of a vector into a scalar. */
  reduce(vector: Value): Value {
    const reduction = operationFacts(this.name).reduction as string;
    if (!operationFacts(reduction).takesStart) return this.create(reduction, [vector]);
    return this.create(reduction, [identityOf(this.name, vector.type.scalarType) as Value, vector]);
  }

  private create(name: string, operands: readonly Value[]): Instruction {
    return this.located(createOperation(name, operands, { before: this.before, flags: this.flags }));
  }

  private located(inst: Instruction): Instruction {
    inst.setDebugLoc(this.before.debugLoc);
    return inst;
  }
}
