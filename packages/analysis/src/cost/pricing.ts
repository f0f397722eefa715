// Turns an instruction into keys of a model's tables, and legalises its types.

import {
  AllocaInst,
  BinaryOperator,
  CallBase,
  CastInst,
  CmpInst,
  Constant,
  ConstantInt,
  ExtractElementInst,
  GetElementPtrInst,
  InsertElementInst,
  type Instruction,
  LoadInst,
  MemoryAccessInst,
  ShuffleVectorInst,
  StoreInst,
  SwitchInst,
  type Type,
  UndefValue,
  type Value,
  VectorType,
} from "sandbox-ir";
import { intrinsicOf } from "../values/inspect.js";
import type { CostModelData } from "./cost-data.js";
import { shuffleKinds } from "./shuffles.js";

type Table = ReadonlyMap<string, number | null>;

const GROUP_BITS = 128;
const SMALL_BITS = 32;
const REDUCTION = "llvm.vector.reduce.";
const REDUCTION_STEPS: Readonly<Record<string, string>> = {
  fmax: "llvm.maxnum",
  fmin: "llvm.minnum",
  fmaximum: "llvm.maximum",
  fminimum: "llvm.minimum",
};

const powerOfTwoAbove = (n: number): number => (n <= 1 ? 1 : 2 ** (32 - Math.clz32(n - 1)));
const lanesOf = (type: Type): number => (type instanceof VectorType ? type.numElements : 1);

/** The most specific entry: with the variant and the types, with the variant, with the types, or bare. */
function lookUp(table: Table, operation: string, variant: string | null, types: string): number | null {
  for (const stem of variant === null ? [operation] : [`${operation}.${variant}`, operation]) {
    const key = table.has(`${stem}.${types}`) ? `${stem}.${types}` : stem;
    if (table.has(key)) return table.get(key) ?? null;
  }
  return null;
}

export class Pricing {
  private readonly scalar: Table;
  private readonly vector: Table;

  constructor(private readonly data: CostModelData) {
    this.scalar = new Map(Object.entries(data.scalar));
    this.vector = new Map(Object.entries(data.vector));
  }

  costOf(inst: Instruction): number {
    if (inst instanceof BinaryOperator) return this.operation(inst.opcode, variantOf(inst), inst.type, 2);
    if (inst instanceof MemoryAccessInst) return this.access(inst);
    if (inst instanceof GetElementPtrInst) return this.address(inst);
    if (inst instanceof CastInst) return this.cast(inst);
    if (inst instanceof CmpInst) return this.operation(inst.opcode, inst.predicate, inst.lhs.type, 2);
    if (inst instanceof CallBase) return this.call(inst);
    if (inst instanceof ShuffleVectorInst)
      return this.broadcastLoad(inst) ?? this.shuffle(inst.mask, inst.getOperand(0).type);
    if (loadsFirstLane(inst)) return this.laneCost(inst.opcode, "load", inst.type);
    if (inst instanceof ExtractElementInst || inst instanceof InsertElementInst) {
      const { indexOperand: index, vectorOperand: vector } = inst;
      if (!(index instanceof ConstantInt)) return this.laneCost(inst.opcode, "variable", vector.type);
      const lane = Number(index.zextValue) % this.lanesIn(this.data.vectorBits, vector.type);
      const variant = lane === 0 ? "first" : lane >= this.lanesIn(GROUP_BITS, vector.type) ? "upper" : null;
      return this.laneCost(inst.opcode, variant, vector.type);
    }
    if (inst instanceof SwitchInst) return this.plain("br", "cond") * Math.log2(inst.numCases + 1);
    if (inst instanceof AllocaInst) return this.plain("alloca", inst.arraySize instanceof Constant ? null : "variable");
    if (inst.opcode === "br") return this.plain("br", inst.numOperands > 1 ? "cond" : null);
    if (inst.opcode === "select" || inst.opcode === "fneg")
      return this.operation(inst.opcode, null, inst.type, inst.numOperands);
    return this.plain(inst.opcode, null);
  }

  private plain(operation: string, variant: string | null, types = ""): number {
    const fallback = operation.startsWith("llvm.") ? "call" : "default";
    return lookUp(this.scalar, operation, variant, types) ?? (this.scalar.get(fallback) as number);
  }

  /** The width that a scalar or a lane has in a register. */
  private bitsOf({ scalarType }: Type): number {
    return scalarType.isPointer ? this.data.scalarBits : Math.max(8, powerOfTwoAbove(scalarType.scalarSizeInBits));
  }

  private nameOf(type: Type): string {
    return type.isFPOrFPVector ? type.scalarType.kind : `i${this.bitsOf(type)}`;
  }

  private lanesIn(bits: number, type: Type): number {
    return Math.max(1, bits / this.bitsOf(type));
  }

  private registers(type: Type): number {
    if (!type.isVector) return type.isInteger ? Math.ceil(type.scalarSizeInBits / this.data.scalarBits) : 1;
    return Math.ceil(lanesOf(type) / this.lanesIn(this.data.vectorBits, type));
  }

  private vectorEntry(operation: string, variant: string | null, type: Type, types = this.nameOf(type)): number | null {
    // Lanes that no vector unit computes on, such as i128 or half, need an entry of their own.
    const usual = type.isFPOrFPVector ? ["float", "double"].includes(type.scalarType.kind) : this.bitsOf(type) <= 64;
    return usual ? lookUp(this.vector, operation, variant, types) : (this.vector.get(`${operation}.${types}`) ?? null);
  }

  private laneCost(operation: string, variant: string | null, type: Type): number {
    return lookUp(this.vector, operation, variant, this.nameOf(type)) ?? (this.vector.get(operation) as number);
  }

  private laneByLane(each: number, source: Type, operands: number, result: Type): number {
    const moves =
      operands * this.laneCost("extractelement", null, source) + this.laneCost("insertelement", null, result);
    return lanesOf(result) * (each + moves);
  }

  private operation(operation: string, variant: string | null, type: Type, operands: number): number {
    const each = this.plain(operation, variant, this.nameOf(type)) * this.registers(type.scalarType);
    if (!type.isVector) return each;
    const perRegister = this.vectorEntry(operation, variant, type);
    return perRegister === null ? this.laneByLane(each, type, operands, type) : perRegister * this.registers(type);
  }

  private cast(inst: CastInst): number {
    const { opcode, srcType, destType } = inst;
    const types = `${this.nameOf(srcType)}.${this.nameOf(destType)}`;
    if (opcode === "bitcast") {
      const inGeneralRegister = (type: Type): boolean => type.isInteger || type.isPointer;
      return inGeneralRegister(srcType) === inGeneralRegister(destType) ? 0 : this.plain(opcode, null, types);
    }
    const each = this.plain(opcode, null, types);
    if (!srcType.isVector) return inst.getOperand(0) instanceof LoadInst ? this.plain(opcode, "load", types) : each;
    // A vector comparison leaves a mask that is as wide as its operands already.
    const variant = srcType.scalarSizeInBits === 1 ? "mask" : null;
    const perRegister = this.vectorEntry(opcode, variant, srcType, types);
    if (perRegister === null) return this.laneByLane(each, srcType, 1, destType);
    return perRegister * Math.max(this.registers(srcType), this.registers(destType));
  }

  private access(inst: MemoryAccessInst): number {
    const { opcode, accessType: type } = inst;
    if (inst.isAtomic) return this.plain(opcode, "atomic");
    if (type.isAggregate)
      return this.plain(opcode, null) * Math.ceil((inst.dataLayout.getTypeStoreSize(type) * 8) / this.data.scalarBits);
    if (!type.isVector) return this.operation(opcode, null, type, 1);
    const stored = inst instanceof StoreInst ? inst.valueOperand : null;
    const small = lanesOf(type) * this.bitsOf(type) < SMALL_BITS;
    const variant = small ? "small" : stored instanceof Constant && !stored.isNullValue ? "const" : null;
    const perRegister = lookUp(this.vector, opcode, variant, this.nameOf(type));
    if (perRegister === null) return this.laneByLane(this.plain(opcode, null), type, 0, type);
    // No byte past the end may be touched, so an odd remainder goes in pieces that are powers of two.
    const lanes = this.lanesIn(this.data.vectorBits, type);
    const pieces = (lanesOf(type) % lanes).toString(2).replaceAll("0", "").length;
    const joins = Math.max(0, pieces - 1) * this.laneCost("insertelement", null, type);
    return (Math.floor(lanesOf(type) / lanes) + pieces) * perRegister + joins;
  }

  /** Constant offsets and one scaled index fit an addressing mode. */
  private address(gep: GetElementPtrInst): number {
    if (gep.type.isVector) return this.operation("add", null, gep.type, 2);
    const variables = gep.indices.filter((index) => !(index instanceof ConstantInt)).length;
    if (variables === 0) return this.plain("getelementptr", "const");
    const scaled = !(gep.getOperand(gep.numOperands - 1) instanceof ConstantInt) && !gep.resultElementType.isAggregate;
    return scaled
      ? this.plain("getelementptr", "scaled") + (variables - 1) * this.plain("getelementptr", null)
      : variables * this.plain("getelementptr", null);
  }

  private call(call: CallBase): number {
    const intrinsic = intrinsicOf(call);
    if (intrinsic === null) return this.plain("call", null) + call.numArgs * this.plain("call", "argument");
    const name = `llvm.${intrinsic}`;
    if (name.startsWith(REDUCTION) && call.numArgs > 0) return this.reduction(call, name);
    const type = call.type.isSingleValue || call.numArgs === 0 ? call.type : call.getArgOperand(0).type;
    if (!type.isSingleValue || type.isPointer) return this.plain(name, null);
    const variant = call.numArgs > 0 && call.getArgOperand(call.numArgs - 1) instanceof Constant ? "const" : null;
    return this.operation(name, variant, type, call.args.filter((arg) => arg.type.isVector).length);
  }

  private reduction(call: CallBase, name: string): number {
    const { type } = call.getArgOperand(call.numArgs - 1);
    const kind = name.slice(REDUCTION.length);
    const step = REDUCTION_STEPS[kind] ?? (/^[su]m(in|ax)$/.test(kind) ? `llvm.${kind}` : kind);
    const perRegister = this.vectorEntry(step, null, type);
    const extract = this.laneCost("extractelement", null, type);
    const inOrder = call.numArgs === 2 && !call.hasFlag("reassoc");
    if (inOrder || perRegister === null)
      return lanesOf(type) * (extract + this.operation(step, null, type.scalarType, 2));
    const rounds = Math.log2(powerOfTwoAbove(Math.min(lanesOf(type), this.lanesIn(this.data.vectorBits, type))));
    const halving = rounds * (this.laneCost("shufflevector", "extract", type) + perRegister);
    const last = this.vectorEntry(name, null, type) ?? halving + this.laneCost("extractelement", "first", type);
    return (this.registers(type) - 1) * perRegister + last;
  }

  /** Null unless it spreads a scalar straight from memory, and the target has an entry for that. */
  private broadcastLoad(inst: ShuffleVectorInst): number | null {
    if (!loadsFirstLane(inst.getOperand(0)) || inst.mask.some((lane) => lane > 0)) return null;
    return this.vector.get("shufflevector.load") ?? null;
  }

  private shuffle(mask: readonly number[], type: Type): number {
    const perRegister = this.lanesIn(this.data.vectorBits, type);
    const kinds = shuffleKinds(mask, lanesOf(type), perRegister, Math.min(perRegister, this.lanesIn(GROUP_BITS, type)));
    return kinds.reduce((sum, kind) => sum + this.laneCost("shufflevector", kind, type), 0);
  }
}

/** Whether a value starts a vector with a loaded scalar, which the load itself can do. */
function loadsFirstLane(value: Value): boolean {
  if (!(value instanceof InsertElementInst && value.vectorOperand instanceof UndefValue)) return false;
  const { elementOperand, indexOperand } = value;
  return (
    elementOperand instanceof LoadInst &&
    elementOperand.type.scalarSizeInBits >= SMALL_BITS &&
    indexOperand instanceof ConstantInt &&
    indexOperand.isZero
  );
}

/** `pow2` and `const` for one constant in every lane, and `lanes` for constants that differ. */
function variantOf({ opcode, rhs }: BinaryOperator): string | null {
  if (!(rhs instanceof Constant)) return null;
  const uniform: Value | null = rhs.type.isVector ? rhs.splatValue : rhs;
  if (!(uniform instanceof ConstantInt)) return uniform === null ? "lanes" : null;
  const isPower = !uniform.isZero && (uniform.zextValue & (uniform.zextValue - 1n)) === 0n;
  return isPower && /div|rem/.test(opcode) ? "pow2" : "const";
}
