// Instructions that the back end merges, so that together they cost less than their sum.

import {
  BinaryOperator,
  CastInst,
  type CmpInst,
  Constant,
  ConstantInt,
  Instruction,
  PHINode,
  SelectInst,
  type Value,
} from "sandbox-ir";
import type { Pricing } from "./pricing.js";
import { lanesOf } from "./registers.js";

/** A costly operation that one machine instruction does. `covered` are its other parts, which then cost nothing. */
interface Fold {
  readonly key: string;
  readonly covered: readonly Instruction[];
  /** The machine instruction runs once for each register of this value. */
  readonly each: Value;
}

const MAX_SUM_LINKS = 32;

/** The costs that differ from `instructionCost`, because of what the instructions are to each other. */
export function foldedCosts(insts: readonly Instruction[], pricing: Pricing): Map<Instruction, number> {
  const costs = new Map<Instruction, number>();
  for (const inst of insts) {
    const fold = costs.has(inst) ? null : foldAt(inst);
    const perRegister = fold && pricing.vectorEntry(fold.key, null, fold.each.type);
    if (fold === null || perRegister === null) continue;
    for (const part of fold.covered) costs.set(part, 0);
    costs.set(inst, perRegister * pricing.registers.count(fold.each.type));
  }
  return costs;
}

function foldAt(inst: Instruction): Fold | null {
  switch (inst.facts.name) {
    case "fadd":
    case "fsub":
      return multiplyAdd(inst);
    case "fcmp":
      return floatExtreme(inst as CmpInst);
    case "llvm.abs":
      return absoluteDifferences(inst);
    case "mul":
      return dotProduct(inst) ?? widening(inst);
    case "add":
    case "sub":
      return widening(inst);
    case "trunc":
      return inst.type.isVector ? (saturatingPack(inst) ?? average(inst) ?? highProduct(inst)) : null;
    default:
      return null;
  }
}

/** The value as an instruction, if it is one of these operations and nothing else needs its result. */
function part(value: Value | undefined, ...names: string[]): Instruction | undefined {
  return value instanceof Instruction && value.hasOneUse && names.includes(value.facts.name) ? value : undefined;
}

function splatOf(value: Value | undefined): bigint | null {
  const lane = value instanceof Constant ? value.splatValue : null;
  return lane instanceof ConstantInt ? lane.sextValue : null;
}

/** The operands as extensions from `bits`, if all but the constants are. */
function extensions(operands: readonly Value[], opcode: string, bits: number): Instruction[] | null {
  const casts = operands.filter((operand) => !(operand instanceof Constant));
  const fits = (cast: Value): cast is CastInst =>
    cast instanceof CastInst && cast.opcode === opcode && cast.srcType.scalarSizeInBits === bits;
  return casts.length > 0 && casts.every(fits) ? casts : null;
}

const unshared = (insts: readonly Instruction[]): Instruction[] => insts.filter((inst) => inst.hasOneUse);

function multiplyAdd(sum: Instruction): Fold | null {
  const product = sum.operands.map((operand) => part(operand, "fmul")).find((each) => each?.hasFlag("contract"));
  return product && sum.hasFlag("contract") ? { key: "fold.fma", covered: [product], each: sum } : null;
}

/** `a < b ? a : b` and its like. */
function floatExtreme(compare: CmpInst): Fold | null {
  const select = compare.hasOneUse ? compare.users[0] : null;
  if (!(select instanceof SelectInst) || !["olt", "ogt", "ule", "uge"].includes(compare.predicate)) return null;
  const choosesOperand = compare.operands.every((operand) => select.operands.includes(operand));
  return choosesOperand ? { key: "fold.minmax", covered: [select], each: select } : null;
}

/** Whether the lanes of an i32 vector only end up in one sum, so that the back end may add neighbours early. */
function isOnlySummed(vector: Instruction): boolean {
  if (!vector.type.isVector || vector.type.scalarSizeInBits !== 32 || lanesOf(vector.type) < 8) return false;
  const links = new Set<Value>([vector]);
  let isReduced = false;
  for (const link of links) {
    for (const user of link.users as Instruction[]) {
      if (user.facts.name === "llvm.vector.reduce.add") isReduced = true;
      else if (user instanceof PHINode || user.opcode === "add") links.add(user);
      else return false;
    }
    if (links.size > MAX_SUM_LINKS) return false;
  }
  return isReduced;
}

/** The `add` that takes in a partial sum. It then works on fewer lanes, and the fold's entry pays for it. */
const accumulation = (inst: Instruction): Instruction[] =>
  inst.users.filter((user): user is BinaryOperator => user instanceof BinaryOperator);

function absoluteDifferences(abs: Instruction): Fold | null {
  const difference = part(abs.getOperand(0), "sub");
  const bytes = difference && extensions(difference.operands, "zext", 8);
  if (!bytes || !isOnlySummed(abs)) return null;
  return {
    key: "fold.sad",
    covered: [difference, ...unshared(bytes), ...accumulation(abs)],
    each: bytes[0].getOperand(0),
  };
}

function dotProduct(product: Instruction): Fold | null {
  if (!product.type.isVector) return null;
  const { operands } = product;
  const factors =
    extensions(operands, "sext", 16) ?? extensions(operands, "sext", 8) ?? extensions(operands, "zext", 8);
  if (factors === null || !isOnlySummed(product)) return null;
  return { key: "fold.dot", covered: [...unshared(factors), ...accumulation(product)], each: factors[0].getOperand(0) };
}

/** Arithmetic on operands that were extended from half its width. */
function widening(inst: Instruction): Fold | null {
  if (!inst.type.isVector) return null;
  const half = inst.type.scalarSizeInBits / 2;
  const casts = extensions(inst.operands, "zext", half) ?? extensions(inst.operands, "sext", half);
  return casts && { key: "fold.widening", covered: unshared(casts), each: inst };
}

function saturatingPack(trunc: Instruction): Fold | null {
  const outer = part(trunc.getOperand(0), "llvm.smin", "llvm.smax", "llvm.umin");
  const inner = part(outer?.getOperand(0), "llvm.smin", "llvm.smax");
  if (outer === undefined || inner === undefined) return null;
  const range = 1n << BigInt(trunc.type.scalarSizeInBits);
  const bounds = [outer, inner].map((clamp) => splatOf(clamp.getOperand(1)));
  const clampsTo = (least: bigint): boolean => bounds.includes(least) && bounds.includes(least + range - 1n);
  return clampsTo(0n) || clampsTo(-range / 2n) ? { key: "fold.pack", covered: [outer, inner], each: outer } : null;
}

/** `(a + b + 1) >> 1`, with the sum in any order. */
function average(trunc: Instruction): Fold | null {
  const shift = part(trunc.getOperand(0), "lshr");
  const outer = part(shift?.getOperand(0), "add");
  const inner = outer?.operands.map((operand) => part(operand, "add")).find((each) => each !== undefined);
  if (!shift || !outer || !inner || splatOf(shift.getOperand(1)) !== 1n) return null;
  const terms = [...outer.operands.filter((operand) => operand !== inner), ...inner.operands];
  const casts = extensions(terms, "zext", trunc.type.scalarSizeInBits);
  if (casts === null || !terms.some((term) => splatOf(term) === 1n)) return null;
  return { key: "fold.average", covered: [shift, outer, inner, ...unshared(casts)], each: trunc };
}

function highProduct(trunc: Instruction): Fold | null {
  const bits = trunc.type.scalarSizeInBits;
  const shift = part(trunc.getOperand(0), "lshr", "ashr");
  const product = part(shift?.getOperand(0), "mul");
  if (!shift || !product || splatOf(shift.getOperand(1)) !== BigInt(bits)) return null;
  const casts = extensions(product.operands, "sext", bits) ?? extensions(product.operands, "zext", bits);
  return casts && { key: "fold.mulhigh", covered: [shift, product, ...unshared(casts)], each: trunc };
}
