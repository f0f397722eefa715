// A reduction folds one term after another into a phi, and nothing else in the loop looks at its
// running value. So the terms may be grouped in another way, if the operation allows that.

import {
  type FastMathFlag,
  FCmpInst,
  FloatPredicate,
  ICmpInst,
  Instruction,
  IntPredicate,
  operationFacts,
  PHINode,
  SelectInst,
  StoreInst,
  type Value,
} from "sandbox-ir";
import type { Loop } from "../loops/loops.js";

export interface Reduction {
  readonly kind: "reduction";
  readonly phi: PHINode;
  /** What the phi holds in the next iteration. */
  readonly update: Instruction;
  /**
   * What combines the terms: an opcode or an intrinsic, such as `add` or `llvm.smax`. Subtracting a term counts as
   * adding it. `any-of` replaces the value by one invariant whenever a condition holds, and `find-last` by any value.
   */
  readonly operation: string;
  /** The instructions that are computed from the phi, in program order. The selects and phis among them skip terms. */
  readonly chain: readonly Instruction[];
  /** The stores of the running value to invariant addresses. They are no part of the chain. */
  readonly stores: readonly StoreInst[];
  /** The fast-math flags that all its operations have. */
  readonly flags: readonly FastMathFlag[];
  /** Its flags do not allow the terms to be regrouped. */
  readonly isOrdered: boolean;
}

/** Stands for the selects and phis that choose among running values, or put another value in their place. */
const CHOOSES = "chooses";
const REPLACES = "replaces";

export function reductionOf(phi: PHINode, update: Instruction, loop: Loop): Reduction | null {
  const running = computedFrom(phi, loop);
  if (!running.has(update) || loop.header.phis.some((other) => other !== phi && running.has(other))) return null;
  const members = loop.blocks.flatMap((block) => block.instructions).filter((inst) => running.has(inst));
  const stores = members.filter((inst) => inst instanceof StoreInst);
  if (stores.some((store) => !loop.isInvariant(store.pointerOperand))) return null;
  const chain = members.filter((inst) => inst !== phi && !(inst instanceof StoreInst));
  const links = chain.filter((inst) => !decidesExtreme(inst));
  const roles = new Set(links.map((inst) => roleOf(inst, running)));
  roles.delete(CHOOSES);
  const [role] = roles;
  if (roles.size !== 1 || role === null) return null;

  const common = { kind: "reduction", phi, update, chain, stores } as const;
  if (role === REPLACES) {
    const replacements = new Set(links.flatMap(choicesOf).filter((value) => !running.has(value)));
    const isAnyOf = replacements.size === 1 && [...replacements].every((value) => loop.isInvariant(value));
    return { ...common, operation: isAnyOf ? "any-of" : "find-last", flags: [], isOrdered: false };
  }
  const flags = links
    .filter((inst) => roleOf(inst, running) === role)
    .map((inst) => inst.fastMathFlags)
    .reduce((kept, own) => kept.filter((flag) => own.includes(flag)));
  return { ...common, operation: role, flags, isOrdered: !mayRegroup(role, flags) };
}

/** A phi, and all that the loop computes from it in this iteration or a later one. */
export function computedFrom(phi: PHINode, loop: Loop): Set<Value> {
  const reached = new Set<Value>([phi]);
  for (const value of reached)
    for (const user of value.users) if (user instanceof Instruction && loop.contains(user)) reached.add(user);
  return reached;
}

/** What a select or a phi chooses among. */
export const choicesOf = (inst: Instruction): Value[] =>
  inst instanceof PHINode ? inst.incomingValues : inst.operands.slice(1);

/** The operation with which an instruction folds a term in, `CHOOSES` or `REPLACES`. Null if it does anything else. */
function roleOf(inst: Instruction, running: ReadonlySet<Value>): string | null {
  if (inst instanceof SelectInst && running.has(inst.condition)) {
    return choicesOf(inst).filter((value) => running.has(value)).length === 1 ? reducingExtreme(inst) : null;
  }
  if (inst instanceof SelectInst || inst instanceof PHINode)
    return choicesOf(inst).every((value) => running.has(value)) ? CHOOSES : REPLACES;

  const positions = inst.operands.flatMap((operand, index) => (running.has(operand) ? [index] : []));
  if (positions.length !== 1) return null;
  const { name, regroupsWith } = inst.facts;
  if (name === "sub") return positions[0] === 0 ? "add" : null;
  if (name === "fsub") return positions[0] === 0 ? "fadd" : null;
  if (name === "llvm.fmuladd" || name === "llvm.fma") return positions[0] === 2 ? "fadd" : null;
  return regroupsWith === null ? null : name;
}

/** Whether a comparison serves only as the condition of a minimum or maximum that is written as a select. */
function decidesExtreme(inst: Instruction): boolean {
  const [user] = inst.users;
  return inst.hasOneUse && user instanceof SelectInst && user.condition === inst && reducingExtreme(user) !== null;
}

/** A reduction takes its flags from the select. Without `nnan` its identity would be a NaN, which the comparison rejects. */
const reducingExtreme = (select: SelectInst): string | null =>
  select.type.isInteger || select.hasFlag("nnan") ? extremeChosenBy(select) : null;

/** The intrinsic that `a < b ? a : b` and its likes are equal to, or null. */
export function extremeChosenBy(select: SelectInst): string | null {
  const { condition, trueValue, falseValue } = select;
  if (!(condition instanceof ICmpInst || condition instanceof FCmpInst)) return null;
  const [a, b] = condition.operands;
  const picksLeft = trueValue === a && falseValue === b;
  if (!picksLeft && !(trueValue === b && falseValue === a)) return null;
  if (condition instanceof ICmpInst) {
    const { predicate } = condition;
    if (!select.type.isIntOrIntVector || IntPredicate.isEquality(predicate)) return null;
    const extreme = IntPredicate.isLess(predicate) === picksLeft ? "min" : "max";
    return `llvm.${IntPredicate.isSigned(predicate) ? "s" : "u"}${extreme}`;
  }
  const isLess = FloatPredicate.isLess(condition.predicate);
  if (!isLess && !FloatPredicate.isGreater(condition.predicate)) return null;
  // Otherwise the order shows in which zero is chosen, and in what a NaN does.
  if (!select.hasFlag("nsz") || !condition.hasFlag("nnan")) return null;
  return isLess === picksLeft ? "llvm.minnum" : "llvm.maxnum";
}

function mayRegroup(operation: string, flags: readonly FastMathFlag[]): boolean {
  // `nsz` is needed only to cancel terms, which regrouping a reduction does not do.
  return (operationFacts(operation).regroupsWith ?? []).every((flag) => flag === "nsz" || flags.includes(flag));
}
