// The functions of libm and their intrinsics, on `float` and `double`.

import { type FloatFormat, FunctionType, type IRFlag, type Type } from "sandbox-ir";
import { floatBits, floatValue } from "#ir";
import { binaryLane, floating, intrinsicLane, type LaneOperation } from "../arithmetic.js";
import type { Shapes } from "../shape.js";

/** Where C and JavaScript disagree, C's 1 holds. */
const pow = (x: number, y: number): number => (x === 1 || (x === -1 && Math.abs(y) === Infinity) ? 1 : x ** y);

/** These round as the JavaScript engine does, which may differ from a C library in the last digit. */
const APPROXIMATE: Readonly<Record<string, (x: number, y: number) => number>> = {
  acos: Math.acos,
  acosh: Math.acosh,
  asin: Math.asin,
  asinh: Math.asinh,
  atan: Math.atan,
  atan2: Math.atan2,
  atanh: Math.atanh,
  cbrt: Math.cbrt,
  cos: Math.cos,
  cosh: Math.cosh,
  exp: Math.exp,
  exp10: (x) => 10 ** x,
  exp2: (x) => 2 ** x,
  expm1: Math.expm1,
  hypot: Math.hypot,
  log: Math.log,
  log10: Math.log10,
  log1p: Math.log1p,
  log2: Math.log2,
  pow,
  powi: pow,
  sin: Math.sin,
  sinh: Math.sinh,
  tan: Math.tan,
  tanh: Math.tanh,
};
const BINARY = ["atan2", "hypot", "pow", "powi"];

/** The C functions that an exact intrinsic computes, with their numbers of float parameters. */
const EXACT: Readonly<Record<string, readonly [intrinsic: string, floats: number]>> = {
  ceil: ["ceil", 1],
  copysign: ["copysign", 2],
  fabs: ["fabs", 1],
  floor: ["floor", 1],
  fma: ["fma", 3],
  fmax: ["maxnum", 2],
  fmin: ["minnum", 2],
  ldexp: ["ldexp", 1],
  nearbyint: ["nearbyint", 1],
  rint: ["rint", 1],
  round: ["round", 1],
  roundeven: ["roundeven", 1],
  sqrt: ["sqrt", 1],
  trunc: ["trunc", 1],
};

const isModelled = (type: Type): boolean => (type.scalarType.floatFormat?.bits ?? Infinity) <= 64;

/** `lround` and its kin: a rounding, then a conversion. A result that does not fit may be anything. */
function toInteger(rounding: string, { returnType, params }: FunctionType, shapes: Shapes): LaneOperation {
  const round = intrinsicLane(rounding, FunctionType.get(params[0], params), [], shapes) as LaneOperation;
  const format = params[0].scalarType.floatFormat as FloatFormat;
  const { bits } = shapes.lane(returnType);
  return (machine, a) => {
    const rounded = round(machine, a);
    if (typeof rounded !== "bigint") return rounded;
    const value = floatValue(format, rounded);
    const fits = value >= -(2 ** (bits - 1)) && value < 2 ** (bits - 1);
    return fits ? BigInt.asUintN(bits, BigInt(value)) : machine.doubts.choose(bits);
  };
}

/** An intrinsic that the constant folder does not compute, or null. `name` has no `llvm.` and no type suffixes. */
export function mathLane(
  name: string,
  type: FunctionType,
  flags: readonly IRFlag[],
  shapes: Shapes,
): LaneOperation | null {
  const { returnType, params } = type;
  if (params.length === 0 || !isModelled(params[0])) return null;
  const rounding = /^ll?(round|rint)$/.exec(name)?.[1];
  if (rounding !== undefined) return returnType.isIntOrIntVector ? toInteger(rounding, type, shapes) : null;
  if (!Object.hasOwn(APPROXIMATE, name)) return null;
  const operands = params.map((param) => shapes.lane(param));
  const format = operands[0].format as FloatFormat;
  const second = (bits: bigint): number =>
    name === "powi" ? Number(BigInt.asIntN(operands[1].bits, bits)) : floatValue(format, bits);
  return floating(
    name,
    (machine, a, b) => {
      const [x, y] = [floatValue(format, a), second(b)];
      const value = floatValue(format, floatBits(format, APPROXIMATE[name](x, y)));
      if (machine.world.isTest) machine.doubts.reliesOn(`${name} ${a} ${b}`, `how ${name} rounds`);
      const isExcluded = (each: number): boolean =>
        !Number.isFinite(each) && flags.includes(Number.isNaN(each) ? "nnan" : "ninf");
      return [x, y, value].some(isExcluded) ? "poison" : floatBits(format, value);
    },
    operands,
    operands[0],
    flags,
  );
}

/** A function of libm, or null if the name is none or the type is not its own. */
export function mathFunction(cName: string, type: FunctionType, shapes: Shapes): LaneOperation | null {
  const { returnType, params } = type;
  const float = params[0];
  if (float?.kind !== "float" && float?.kind !== "double") return null;
  if (float.kind === "float" && !cName.endsWith("f")) return null;
  const name = float.kind === "float" ? cName.slice(0, -1) : cName;
  const takes = (floats: number, ...others: Type[]): boolean =>
    type === FunctionType.get(float, [...new Array<Type>(floats).fill(float), ...others]);
  if (name === "fmod") return takes(2) ? binaryLane("frem", float, [], shapes) : null;
  if (Object.hasOwn(EXACT, name)) {
    const [intrinsic, floats] = EXACT[name];
    const fits = name === "ldexp" ? takes(floats, float.context.i32) : takes(floats);
    return fits ? intrinsicLane(intrinsic, type, [], shapes) : null;
  }
  const isRounding = returnType.isInteger && params.length === 1 && !Object.hasOwn(APPROXIMATE, name);
  return isRounding || (name !== "powi" && takes(BINARY.includes(name) ? 2 : 1))
    ? mathLane(name, type, [], shapes)
    : null;
}
