import { FP_CLASSES } from "../attributes/attribute.js";
import { mayFlushDenormals } from "../attributes/denormals.js";
import { functionOf, handleOrNull, type Node, operandsOf } from "../core/node.js";
import { callData, gepData, globalData, indicesOf } from "../core/payloads.js";
import { calledFunction, callHasFnAttr } from "../instructions/effects.js";
import { flagNames, OPTIONAL_FLAGS } from "../instructions/flags.js";
import type { Instruction } from "../instructions/instruction.js";
import type { BinaryOpcode, CastOpcode } from "../instructions/opcodes.js";
import { layoutAround, operandNodes } from "../instructions/position.js";
import type { Predicate } from "../instructions/predicates.js";
import { describe } from "../text/print.js";
import type { DataLayout } from "../types/data-layout.js";
import type { Type } from "../types/type.js";
import { fail, nodeOf, ownType, usable, usableAs } from "../values/checks.js";
import type { Constant } from "../values/constants.js";
import type { Value } from "../values/value.js";
import { foldBinary, foldCast, foldCompare, foldFNeg, foldIntrinsic, hasClass } from "./arithmetic.js";
import {
  foldExtractElement,
  foldExtractValue,
  foldFreeze,
  foldInsertElement,
  foldInsertValue,
  foldSelect,
  foldShuffle,
} from "./elements.js";
import { isConstant, isPoison } from "./lanes.js";
import type { Flags } from "./scalar.js";

/** A long chain of GEPs would otherwise build a constant past the limit on nesting. */
const MAX_DEPTH = 64;

/** Folds an instruction, which need not be in the IR, as it would behave at `place`. */
export function foldNode(node: Node, operands: readonly Node[], place: Node | null): Node | null {
  if (node.op.format === "phi") return foldPhi(node, operands);
  if (!operands.every((operand) => isConstant(operand) && operand.order < MAX_DEPTH)) return null;
  const result = foldOperands(node, operands, place);
  const isSubnormal = (constant: Node): boolean => hasClass(constant, FP_CLASSES.sub);
  const computes = node.op.float || node.op.format === "call";
  const mayDiffer = result !== null && computes && mayFlush(place) && [result, ...operands].some(isSubnormal);
  return mayDiffer ? null : result;
}

function foldOperands(node: Node, operands: readonly Node[], place: Node | null): Node | null {
  const { op, type } = node;
  const [a, b, c] = operands;
  const flags = flagNames(node.flags);
  switch (op.format) {
    case "unary":
      return foldFNeg(a, flags);
    case "binary":
      return foldBinary(op.name as BinaryOpcode, a, b, flags);
    case "cast":
      return foldCast(op.name as CastOpcode, a, type, flags, place === null ? undefined : layoutAround(place));
    case "cmp":
      return foldCompare(node.data as Predicate, a, b, flags);
    case "select":
      return foldSelect(a, b, c);
    case "freeze":
      return foldFreeze(a);
    case "getelementptr":
      if (gepData(node).sourceType.isScalable) return null;
      return node.graph.constants.expression(op, type, operands, node.flags & OPTIONAL_FLAGS, node.data);
    case "extractelement":
      return foldExtractElement(a, b);
    case "insertelement":
      return foldInsertElement(a, b, c);
    case "shufflevector":
      return foldShuffle(type, a, b, indicesOf(node));
    case "extractvalue":
      return foldExtractValue(a, indicesOf(node));
    case "insertvalue":
      return foldInsertValue(a, b, indicesOf(node));
    case "call": {
      const callee = calledFunction(node);
      const { functionType, numArgs, bundles, tailKind } = callData(node);
      if (callee !== operands.at(-1) || bundles.length > 0 || tailKind === "musttail") return null;
      if (callHasFnAttr(node, "strictfp")) return null;
      return foldIntrinsic(callee.name, functionType, operands.slice(0, numArgs), flags);
    }
    default:
      return null;
  }
}

function foldPhi(phi: Node, operands: readonly Node[]): Node | null {
  const values = new Set(operands.filter((value, i) => i % 2 === 0 && value !== phi && !isPoison(value)));
  const [only = phi.graph.constants.poison(phi.type)] = values;
  return values.size <= 1 && isConstant(only) ? only : null;
}

/** Whether the function around a node may treat subnormal floats as zero. */
function mayFlush(place: Node | null): boolean {
  const fn = place && functionOf(place);
  return fn !== null && mayFlushDenormals(globalData(fn).attributes.fn);
}

function ofOneType(what: string, lhs: Value, rhs: Value): [Node, Node] | null {
  const a = nodeOf(lhs);
  const b = usable(a.graph, rhs);
  if (a.type !== b.type) fail(`${what} needs operands of one type, but has ${a.type} and ${b.type}`);
  return isConstant(a) && isConstant(b) ? [a, b] : null;
}

/**
 * Computes constants, and edits nothing. Each function gives null unless its operands are constants
 * that fold. The result refines the operation: undefined behaviour becomes poison, and an undef
 * operand may be given a value. Floats wider than `double` are not computed with.
 */
export const Fold = Object.freeze({
  /** What an instruction gives, with its own operands or with `operands` in their place. */
  instruction(inst: Instruction, operands?: readonly Value[]): Constant | null {
    const node = usableAs(nodeOf(inst).graph, inst, "instruction");
    const own = node.operands;
    if (operands === undefined && own.length > 0 && !isConstant(own[0].value) && node.op.format !== "phi") return null;
    const given = operands === undefined ? operandsOf(node) : operandNodes(node.graph, operands);
    if (given.length !== own.length || given.some(({ type }, i) => type !== own[i].value.type)) {
      fail(`${describe(node)} takes operands of the types ${own.map(({ value }) => value.type).join(", ")}`);
    }
    return handleOrNull(foldNode(node, given, node.parent === null ? null : node));
  },

  binary(opcode: BinaryOpcode, lhs: Value, rhs: Value, flags: Flags = []): Constant | null {
    const pair = ofOneType(opcode, lhs, rhs);
    return handleOrNull(pair && foldBinary(opcode, ...pair, flags));
  },

  fneg(value: Value, flags: Flags = []): Constant | null {
    const a = nodeOf(value);
    return isConstant(a) ? handleOrNull(foldFNeg(a, flags)) : null;
  },

  /** A bitcast that changes the number of lanes needs a stated `layout`, for the byte order. */
  cast(opcode: CastOpcode, value: Value, type: Type, flags: Flags = [], layout?: DataLayout): Constant | null {
    const a = nodeOf(value);
    return isConstant(a) ? handleOrNull(foldCast(opcode, a, ownType(a.graph, type), flags, layout)) : null;
  },

  /** An `fcmp` if the operands are floating-point, and else an `icmp`. */
  compare(predicate: Predicate, lhs: Value, rhs: Value, flags: Flags = []): Constant | null {
    const pair = ofOneType("a comparison", lhs, rhs);
    return handleOrNull(pair && foldCompare(predicate, ...pair, flags));
  },
});
