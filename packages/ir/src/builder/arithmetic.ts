import {
  BinaryOperator,
  CastInst,
  FCmpInst,
  FreezeInst,
  ICmpInst,
  SelectInst,
  UnaryOperator,
} from "../instructions/arithmetic.js";
import type { BinaryOpcode, CastOpcode } from "../instructions/opcodes.js";
import type { FloatPredicate, IntPredicate } from "../instructions/predicates.js";
import type { Type } from "../types/type.js";
import { fail, graphOfType, nodeOf } from "../values/checks.js";
import { Constant } from "../values/constants.js";
import { toConstant } from "../values/host-values.js";
import { Value } from "../values/value.js";
import { type BuildOptions, Cursor } from "./cursor.js";

/** A value, or a number that takes its type from the operands beside it. */
export type BuildOperand = Value | number | bigint | boolean;

export function typed(operand: BuildOperand, type: Type | undefined): Value {
  if (typeof operand !== "number" && typeof operand !== "bigint" && typeof operand !== "boolean") return operand;
  return toConstant(type ?? fail(`nothing gives ${operand} a type; make a constant of it`), operand);
}

/** Two operands of one type. */
export function alike(a: BuildOperand, b: BuildOperand): [Value, Value] {
  const type = a instanceof Value ? a.type : b instanceof Value ? b.type : undefined;
  return [typed(a, type), typed(b, type)];
}

/** The part of a builder that makes arithmetic, casts and comparisons. */
export class ArithmeticBuilder extends Cursor {
  binary(opcode: BinaryOpcode, lhs: BuildOperand, rhs: BuildOperand, options: BuildOptions = ""): Value {
    return BinaryOperator.create(opcode, ...alike(lhs, rhs), this.place(options));
  }

  add(lhs: BuildOperand, rhs: BuildOperand, options?: BuildOptions): Value {
    return this.binary("add", lhs, rhs, options);
  }

  sub(lhs: BuildOperand, rhs: BuildOperand, options?: BuildOptions): Value {
    return this.binary("sub", lhs, rhs, options);
  }

  mul(lhs: BuildOperand, rhs: BuildOperand, options?: BuildOptions): Value {
    return this.binary("mul", lhs, rhs, options);
  }

  udiv(lhs: BuildOperand, rhs: BuildOperand, options?: BuildOptions): Value {
    return this.binary("udiv", lhs, rhs, options);
  }

  sdiv(lhs: BuildOperand, rhs: BuildOperand, options?: BuildOptions): Value {
    return this.binary("sdiv", lhs, rhs, options);
  }

  urem(lhs: BuildOperand, rhs: BuildOperand, options?: BuildOptions): Value {
    return this.binary("urem", lhs, rhs, options);
  }

  srem(lhs: BuildOperand, rhs: BuildOperand, options?: BuildOptions): Value {
    return this.binary("srem", lhs, rhs, options);
  }

  shl(lhs: BuildOperand, rhs: BuildOperand, options?: BuildOptions): Value {
    return this.binary("shl", lhs, rhs, options);
  }

  lshr(lhs: BuildOperand, rhs: BuildOperand, options?: BuildOptions): Value {
    return this.binary("lshr", lhs, rhs, options);
  }

  ashr(lhs: BuildOperand, rhs: BuildOperand, options?: BuildOptions): Value {
    return this.binary("ashr", lhs, rhs, options);
  }

  and(lhs: BuildOperand, rhs: BuildOperand, options?: BuildOptions): Value {
    return this.binary("and", lhs, rhs, options);
  }

  or(lhs: BuildOperand, rhs: BuildOperand, options?: BuildOptions): Value {
    return this.binary("or", lhs, rhs, options);
  }

  xor(lhs: BuildOperand, rhs: BuildOperand, options?: BuildOptions): Value {
    return this.binary("xor", lhs, rhs, options);
  }

  fadd(lhs: BuildOperand, rhs: BuildOperand, options?: BuildOptions): Value {
    return this.binary("fadd", lhs, rhs, options);
  }

  fsub(lhs: BuildOperand, rhs: BuildOperand, options?: BuildOptions): Value {
    return this.binary("fsub", lhs, rhs, options);
  }

  fmul(lhs: BuildOperand, rhs: BuildOperand, options?: BuildOptions): Value {
    return this.binary("fmul", lhs, rhs, options);
  }

  fdiv(lhs: BuildOperand, rhs: BuildOperand, options?: BuildOptions): Value {
    return this.binary("fdiv", lhs, rhs, options);
  }

  frem(lhs: BuildOperand, rhs: BuildOperand, options?: BuildOptions): Value {
    return this.binary("frem", lhs, rhs, options);
  }

  /** `sub 0, value`. */
  neg(value: Value, options?: BuildOptions): Value {
    return this.sub(0, value, options);
  }

  /** `xor value, -1`. */
  not(value: Value, options?: BuildOptions): Value {
    return this.xor(value, -1, options);
  }

  fneg(value: Value, options: BuildOptions = ""): Value {
    return UnaryOperator.create("fneg", value, this.place(options));
  }

  freeze(value: Value, options: BuildOptions = ""): Value {
    return FreezeInst.create(value, this.place(options));
  }

  icmp(predicate: IntPredicate, lhs: BuildOperand, rhs: BuildOperand, options: BuildOptions = ""): Value {
    return ICmpInst.create(predicate, ...alike(lhs, rhs), this.place(options));
  }

  fcmp(predicate: FloatPredicate, lhs: BuildOperand, rhs: BuildOperand, options: BuildOptions = ""): Value {
    return FCmpInst.create(predicate, ...alike(lhs, rhs), this.place(options));
  }

  isNull(value: Value, options?: BuildOptions): Value {
    return this.icmp("eq", value, Constant.getNullValue(nodeOf(value).type), options);
  }

  isNotNull(value: Value, options?: BuildOptions): Value {
    return this.icmp("ne", value, Constant.getNullValue(nodeOf(value).type), options);
  }

  select(condition: Value, ifTrue: BuildOperand, ifFalse: BuildOperand, options: BuildOptions = ""): Value {
    return SelectInst.create(condition, ...alike(ifTrue, ifFalse), this.place(options));
  }

  /** Like every cast here, it gives the value itself if that has the type already. */
  cast(opcode: CastOpcode, value: Value, type: Type, options: BuildOptions = ""): Value {
    return nodeOf(value).type === type ? value : CastInst.create(opcode, value, type, this.place(options));
  }

  trunc(value: Value, type: Type, options?: BuildOptions): Value {
    return this.cast("trunc", value, type, options);
  }

  zext(value: Value, type: Type, options?: BuildOptions): Value {
    return this.cast("zext", value, type, options);
  }

  sext(value: Value, type: Type, options?: BuildOptions): Value {
    return this.cast("sext", value, type, options);
  }

  fptrunc(value: Value, type: Type, options?: BuildOptions): Value {
    return this.cast("fptrunc", value, type, options);
  }

  fpext(value: Value, type: Type, options?: BuildOptions): Value {
    return this.cast("fpext", value, type, options);
  }

  fptoui(value: Value, type: Type, options?: BuildOptions): Value {
    return this.cast("fptoui", value, type, options);
  }

  fptosi(value: Value, type: Type, options?: BuildOptions): Value {
    return this.cast("fptosi", value, type, options);
  }

  uitofp(value: Value, type: Type, options?: BuildOptions): Value {
    return this.cast("uitofp", value, type, options);
  }

  sitofp(value: Value, type: Type, options?: BuildOptions): Value {
    return this.cast("sitofp", value, type, options);
  }

  ptrtoint(value: Value, type: Type, options?: BuildOptions): Value {
    return this.cast("ptrtoint", value, type, options);
  }

  ptrtoaddr(value: Value, type: Type, options?: BuildOptions): Value {
    return this.cast("ptrtoaddr", value, type, options);
  }

  inttoptr(value: Value, type: Type, options?: BuildOptions): Value {
    return this.cast("inttoptr", value, type, options);
  }

  bitcast(value: Value, type: Type, options?: BuildOptions): Value {
    return this.cast("bitcast", value, type, options);
  }

  addrspacecast(value: Value, type: Type, options?: BuildOptions): Value {
    return this.cast("addrspacecast", value, type, options);
  }

  /** A `bitcast` if the lanes keep their size, and else `opcode`. */
  castOrBitCast(opcode: "trunc" | "zext" | "sext", value: Value, type: Type, options?: BuildOptions): Value {
    return this.cast(growth(value, type) === 0 ? "bitcast" : opcode, value, type, options);
  }

  /** Truncates or extends an integer. */
  intCast(value: Value, type: Type, signed: boolean, options?: BuildOptions): Value {
    return this.cast(growth(value, type) < 0 ? "trunc" : signed ? "sext" : "zext", value, type, options);
  }

  /** Rounds or widens a float. */
  fpCast(value: Value, type: Type, options?: BuildOptions): Value {
    return this.cast(growth(value, type) < 0 ? "fptrunc" : "fpext", value, type, options);
  }

  /** Turns a pointer into an integer, or into a pointer of another address space. */
  pointerCast(value: Value, type: Type, options?: BuildOptions): Value {
    return this.cast(type?.isIntOrIntVector ? "ptrtoint" : "addrspacecast", value, type, options);
  }
}

function growth(value: Value, type: Type): number {
  graphOfType(type);
  return type.scalarSizeInBits - nodeOf(value).type.scalarSizeInBits;
}
