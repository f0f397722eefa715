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
  IntegerType,
  LoadInst,
  MemoryAccessInst,
  SelectInst,
  ShuffleMask,
  ShuffleVectorInst,
  StoreInst,
  SwitchInst,
  type Type,
  UndefValue,
  type Value,
} from "sandbox-ir";
import { type Access, accessOf } from "./accesses.js";
import type { CompleteCostData, Machine } from "./cost-data.js";
import { isMask, lanesOf, powerOfTwoAbove, Registers } from "./registers.js";
import { shuffleKinds } from "./shuffles.js";
import { Table } from "./table.js";

const GROUP_BITS = 128;
const SMALL_BITS = 32;
const MAX_INTERLEAVE = 4;

export class Pricing {
  readonly registers: Registers;
  readonly machine: Machine;
  readonly latency: Table;
  private readonly scalar: Table;
  private readonly vector: Table;

  constructor(readonly data: CompleteCostData) {
    this.registers = new Registers(data.scalarBits, data.vectorBits);
    this.machine = data.machine;
    this.latency = new Table(data.machine.latency);
    this.scalar = new Table(data.scalar);
    this.vector = new Table(data.vector);
  }

  costOf(inst: Instruction): number {
    if (inst instanceof BinaryOperator) return this.operation(inst.opcode, variantOf(inst), this.operandType(inst), 2);
    if (inst instanceof MemoryAccessInst) return this.access(inst);
    if (inst instanceof GetElementPtrInst) return this.address(inst);
    if (inst instanceof CastInst) return this.cast(inst);
    if (inst instanceof CmpInst) return this.operation(inst.opcode, inst.predicate, inst.lhs.type, 2);
    if (inst instanceof CallBase) return this.call(inst);
    if (inst instanceof ShuffleVectorInst)
      return this.broadcastLoad(inst) ?? this.interleaving(inst) ?? this.shuffle(inst.mask, inst.getOperand(0).type);
    if (loadsFirstLane(inst)) return this.laneCost(inst.opcode, "load", inst.type);
    if (inst instanceof ExtractElementInst || inst instanceof InsertElementInst) return this.laneMove(inst);
    if (inst instanceof SwitchInst) return this.plain("br", "cond") * Math.log2(inst.numCases + 1);
    if (inst instanceof AllocaInst) return this.plain("alloca", inst.arraySize instanceof Constant ? null : "variable");
    if (inst.opcode === "br") return this.plain("br", inst.numOperands > 1 ? "cond" : null);
    if (inst instanceof SelectInst)
      return this.operation("select", variantOfSelect(inst), inst.type, 3) + this.maskResize(inst.condition, inst.type);
    if (inst.opcode === "fneg") return this.operation("fneg", null, inst.type, 1);
    return this.plain(inst.opcode, null);
  }

  /** Logic on masks works on integers as wide as the lanes that were compared. */
  private operandType(inst: BinaryOperator): Type {
    const held = this.registers.heldAs(inst);
    return held === inst.type ? held : held.withScalarType(IntegerType.get(inst.context, this.registers.bitsOf(held)));
  }

  plain(operation: string, variant: string | null, types = ""): number {
    const fallback = operation.startsWith("llvm.") ? "call" : "default";
    return this.scalar.lookUp(operation, variant, types) ?? (this.scalar.get(fallback) as number);
  }

  vectorEntry(
    operation: string,
    variant: string | null,
    type: Type,
    types = this.registers.nameOf(type),
  ): number | null {
    // Lanes that no vector unit computes on, such as i128 or half, need an entry of their own.
    const usual = type.isFPOrFPVector
      ? ["float", "double"].includes(type.scalarType.kind)
      : this.registers.bitsOf(type) <= 64;
    return usual ? this.vector.lookUp(operation, variant, types) : (this.vector.get(`${operation}.${types}`) ?? null);
  }

  laneCost(operation: string, variant: string | null, type: Type): number {
    return (
      this.vector.lookUp(operation, variant, this.registers.nameOf(type)) ?? (this.vector.get(operation) as number)
    );
  }

  private laneByLane(each: number, source: Type, operands: number, result: Type): number {
    const moves =
      operands * this.laneCost("extractelement", null, source) + this.laneCost("insertelement", null, result);
    return lanesOf(result) * (each + moves);
  }

  private operation(operation: string, variant: string | null, type: Type, operands: number): number {
    const each = this.plain(operation, variant, this.registers.nameOf(type)) * this.registers.count(type.scalarType);
    if (!type.isVector) return each;
    const perRegister = this.vectorEntry(operation, variant ?? this.narrowVariant(type), type);
    return perRegister === null
      ? this.laneByLane(each, type, operands, type)
      : perRegister * this.registers.count(type);
  }

  /** Some operations are quicker on a vector that stays within the first group of a wider register. */
  private narrowVariant(type: Type): "narrow" | null {
    return this.data.vectorBits > GROUP_BITS && lanesOf(type) * this.registers.bitsOf(type) <= GROUP_BITS
      ? "narrow"
      : null;
  }

  private laneMove(inst: ExtractElementInst | InsertElementInst): number {
    const { opcode, indexOperand: index, vectorOperand: vector } = inst;
    const { type } = vector;
    if (!(index instanceof ConstantInt)) return this.laneCost(opcode, "variable", type);
    const lane = Number(index.zextValue) % this.registers.lanesIn(this.data.vectorBits, type);
    const perGroup = this.registers.lanesIn(GROUP_BITS, type);
    const isInsert = inst instanceof InsertElementInst;
    // Where a whole vector is built or taken apart, an upper group moves once, with its first lane.
    const isAlone = isInsert ? !(vector instanceof InsertElementInst) : vector.hasOneUse;
    if (lane >= perGroup && (isAlone || lane % perGroup === 0)) return this.laneCost(opcode, "upper", type);
    const touchesMemory = isInsert
      ? inst.elementOperand instanceof LoadInst && inst.elementOperand.hasOneUse
      : inst.hasOneUse && inst.users[0] instanceof StoreInst;
    if (lane === 0) return this.laneCost(opcode, "first", type);
    return this.laneCost(opcode, touchesMemory ? "memory" : null, type);
  }

  private cast(inst: CastInst): number {
    const { srcType, destType } = inst;
    const opcode = inst.opcode === "uitofp" && inst.hasNonNeg ? "sitofp" : inst.opcode;
    const types = `${this.registers.nameOf(srcType)}.${this.registers.nameOf(destType)}`;
    if (opcode === "bitcast") {
      const inGeneralRegister = (type: Type): boolean => type.isInteger || type.isPointer;
      return inGeneralRegister(srcType) === inGeneralRegister(destType) ? 0 : this.plain(opcode, null, types);
    }
    const each = this.plain(opcode, null, types);
    if (!srcType.isVector) return inst.getOperand(0) instanceof LoadInst ? this.plain(opcode, "load", types) : each;
    // A vector comparison leaves a mask that is as wide as its operands already.
    const variant = isMask(srcType) ? "mask" : this.narrowVariant(srcType) && this.narrowVariant(destType);
    const perRegister = this.vectorEntry(opcode, variant, srcType, types);
    if (perRegister === null) return this.laneByLane(each, srcType, 1, destType);
    const resize = variant !== "mask" ? 0 : this.maskResize(inst.getOperand(0), destType);
    return perRegister * Math.max(this.registers.count(srcType), this.registers.count(destType)) + resize;
  }

  private access(inst: MemoryAccessInst): number {
    const { opcode, accessType: type } = inst;
    if (inst.isAtomic) return this.plain(opcode, "atomic");
    if (type.isAggregate)
      return this.plain(opcode, null) * Math.ceil((inst.dataLayout.getTypeStoreSize(type) * 8) / this.data.scalarBits);
    if (!type.isVector) return this.operation(opcode, null, type, 1);
    const stored = inst instanceof StoreInst ? inst.valueOperand : null;
    const small = lanesOf(type) * this.registers.bitsOf(type) < SMALL_BITS;
    const variant = small ? "small" : stored instanceof Constant && !stored.isNullValue ? "const" : null;
    const perRegister = this.vector.lookUp(opcode, variant, this.registers.nameOf(type));
    if (perRegister === null) return this.laneByLane(this.plain(opcode, null), type, 0, type);
    // No byte past the end may be touched, so an odd remainder goes in pieces that are powers of two.
    const lanes = this.registers.lanesIn(this.data.vectorBits, type);
    const pieces = (lanesOf(type) % lanes).toString(2).replaceAll("0", "").length;
    const joins = Math.max(0, pieces - 1) * this.laneCost("insertelement", null, type);
    return (Math.floor(lanesOf(type) / lanes) + pieces) * perRegister + joins;
  }

  /** Constant offsets and one scaled index fit an addressing mode. */
  private address(gep: GetElementPtrInst): number {
    if (gep.type.isVector) {
      const scaled = gep.indices.filter((index) => index.type.isVector && !(index instanceof Constant)).length;
      return Math.max(1, 2 * scaled) * this.operation("add", null, gep.type, 2);
    }
    const variables = gep.indices.filter((index) => !(index instanceof ConstantInt)).length;
    if (variables === 0) return this.plain("getelementptr", "const");
    const scaled = !(gep.getOperand(gep.numOperands - 1) instanceof ConstantInt) && !gep.resultElementType.isAggregate;
    return scaled
      ? this.plain("getelementptr", "scaled") + (variables - 1) * this.plain("getelementptr", null)
      : variables * this.plain("getelementptr", null);
  }

  private call(call: CallBase): number {
    if (call.intrinsicID === null) return this.plain("call", null) + call.numArgs * this.plain("call", "argument");
    const access = accessOf(call);
    if (access?.mask) return this.maskedAccess(access, access.mask);
    const { name, reducesWith } = call.facts;
    if (reducesWith !== null) return this.reduction(call, reducesWith);
    if (name === "llvm.get.active.lane.mask" && call.type.isVector) return this.laneMask(call);
    const resultDecides = call.numArgs === 0 || (call.type.isSingleValue && !isMask(call.type));
    const type = resultDecides ? call.type : call.getArgOperand(0).type;
    if (!type.isSingleValue || type.isPointer) return this.plain(name, null);
    return this.operation(name, variantOfCall(call), type, call.args.filter((arg) => arg.type.isVector).length);
  }

  /** A broadcast, a saturating addition of the lane numbers, and a comparison, all as wide as the counter. */
  private laneMask(call: CallBase): number {
    const type = call.type.withScalarType(call.getArgOperand(0).type);
    const broadcasts = 2 * this.laneCost("shufflevector", "broadcast", type);
    return broadcasts + this.operation("llvm.uadd.sat", null, type, 2) + this.operation("icmp", "ult", type, 2);
  }

  /** Without an entry, each lane is tested and accessed alone, as the back end does it. */
  private maskedAccess({ inst, isWrite, type, pointer }: Access, mask: Value): number {
    const perRegister = this.vectorEntry(inst.facts.name, null, type);
    if (perRegister !== null) return perRegister * this.registers.count(type) + this.maskResize(mask, type);
    const test = mask instanceof Constant ? 0 : this.plain("br", "cond") + 1;
    const address = pointer.type.isVector ? this.laneCost("extractelement", null, pointer.type) : 0;
    const move = this.laneCost(isWrite ? "extractelement" : "insertelement", null, type);
    return lanesOf(type) * (test + address + this.plain(isWrite ? "store" : "load", null) + move);
  }

  /** Brings a mask to the width of the lanes that it chooses among. */
  private maskResize(mask: Value, type: Type): number {
    const held = this.registers.heldAs(mask);
    if (held === mask.type) return 0;
    // The back end packs a mask of several registers, unless it goes straight from a comparison to its user.
    const isPacked = this.registers.count(held) > 1 && !(mask instanceof CmpInst);
    if (!isPacked && this.registers.bitsOf(held) === this.registers.bitsOf(type)) return 0;
    const registers = Math.max(this.registers.count(held), this.registers.count(type));
    return registers * (this.vector.get("mask.resize") ?? 0);
  }

  private reduction(call: CallBase, step: string): number {
    const vector = call.getArgOperand(call.numArgs - 1);
    const { type } = vector;
    // A mask moves to a general register in one go.
    if (isMask(type)) return this.registers.count(this.registers.heldAs(vector)) + 1;
    const perRegister = this.vectorEntry(step, null, type);
    const extract = this.laneCost("extractelement", null, type);
    const inOrder = call.facts.takesStart && !call.hasFlag("reassoc");
    if (inOrder || perRegister === null)
      return lanesOf(type) * (extract + this.operation(step, null, type.scalarType, 2));
    const rounds = Math.log2(
      powerOfTwoAbove(Math.min(lanesOf(type), this.registers.lanesIn(this.data.vectorBits, type))),
    );
    const halving = rounds * (this.laneCost("shufflevector", "extract", type) + perRegister);
    const last =
      this.vectorEntry(call.facts.name, null, type) ?? halving + this.laneCost("extractelement", "first", type);
    return (this.registers.count(type) - 1) * perRegister + last;
  }

  /** Null unless it spreads a scalar straight from memory, and the target has an entry for that. */
  private broadcastLoad(inst: ShuffleVectorInst): number | null {
    if (!loadsFirstLane(inst.getOperand(0)) || inst.mask.some((lane) => lane > 0)) return null;
    return this.vector.get("shufflevector.load") ?? null;
  }

  /** Null unless it takes a member out of an interleaved load or merges those of a store, and the target has an entry. */
  private interleaving(inst: ShuffleVectorInst): number | null {
    const { mask, type } = inst;
    const source = inst.getOperand(0);
    const length = lanesOf(source.type);
    for (let factor = 2; factor <= MAX_INTERLEAVE && mask.length >= 4; factor++) {
      const splits = length === factor * mask.length && ShuffleMask.getDeinterleaveIndex(mask, factor) !== null;
      const member = splits ? mask.length : mask.length / factor;
      const merges = !splits && mask.length > length && ShuffleMask.getInterleaveStarts(mask, length, factor) !== null;
      if (!splits && !merges) continue;
      const perRegister = this.vector.get(
        `shufflevector.${splits ? "stride" : "zip"}${factor}.${this.registers.nameOf(type)}`,
      );
      // A group that is smaller than a register takes one ordinary shuffle.
      const filled = member / this.registers.lanesIn(this.data.vectorBits, type);
      return perRegister == null || filled * factor < 1 ? null : perRegister * this.registers.count(type);
    }
    return null;
  }

  private shuffle(mask: readonly number[], type: Type): number {
    const perRegister = this.registers.lanesIn(this.data.vectorBits, type);
    const kinds = shuffleKinds(
      mask,
      lanesOf(type),
      perRegister,
      Math.min(perRegister, this.registers.lanesIn(GROUP_BITS, type)),
    );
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

/** `const` if one of the values is all zeros or all ones, so that logic can do the work. */
function variantOfSelect({ trueValue, falseValue }: SelectInst): string | null {
  const isTrivial = (value: Value): boolean => value instanceof Constant && (value.isNullValue || value.isAllOnesValue);
  return isTrivial(trueValue) || isTrivial(falseValue) ? "const" : null;
}

/** `const` if the last argument is one, and `rotate` for a funnel shift of a value with itself. */
function variantOfCall({ args, facts }: CallBase): string | null {
  if (args.at(-1) instanceof Constant) return "const";
  return (facts.name === "llvm.fshl" || facts.name === "llvm.fshr") && args[0] === args[1] ? "rotate" : null;
}

/** `lanes` for constants that differ. One constant in every lane is `const`, unless shifts can do the work. */
function variantOf({ opcode, isIntDivRem, rhs }: BinaryOperator): string | null {
  if (!(rhs instanceof Constant)) return null;
  const uniform: Value | null = rhs.type.isVector ? rhs.splatValue : rhs;
  if (!(uniform instanceof ConstantInt)) return uniform === null ? "lanes" : null;
  const isPower = (n: bigint): boolean => n > 0n && (n & (n - 1n)) === 0n;
  const n = uniform.zextValue;
  if (isIntDivRem && isPower(n)) return "pow2";
  return opcode === "mul" && rhs.type.isVector && [n - 1n, n, n + 1n].some(isPower) ? "shift" : "const";
}
