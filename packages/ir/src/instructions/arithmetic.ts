import { DATA } from "../core/changes.js";
import { setField, setUse } from "../core/edits.js";
import type { Node } from "../core/node.js";
import type { Type } from "../types/type.js";
import { checkChoice, editable, fail, nodeOf, ownType, usable } from "../values/checks.js";
import type { Value } from "../values/value.js";
import { castProblem } from "./cast-rules.js";
import { Instruction } from "./instruction.js";
import { type BinaryOpcode, type CastOpcode, type Format, OPCODES, type Opcode, type OpcodeInfo } from "./opcodes.js";
import { type CreateOptions, createInstruction, creationProblem, NOWHERE } from "./position.js";
import {
  FLOAT_PREDICATES,
  FloatPredicate,
  INT_PREDICATES,
  IntPredicate,
  type Predicate,
  swappedPredicate,
} from "./predicates.js";
import { comparisonType } from "./typing.js";

function opcodeOf(name: Opcode, format: Format): OpcodeInfo {
  const op = OPCODES[name];
  return op?.format === format ? op : fail(`'${name}' is not a ${format} opcode`);
}

/** Exchanges two operands of one type. */
export function exchange(node: Node, first: number, second: number): void {
  const [a, b] = [node.operands[first], node.operands[second]];
  const { value } = a;
  node.graph.tracker.hold();
  setUse(a, b.value);
  setUse(b, value);
  node.graph.tracker.release();
}

export class UnaryOperator extends Instruction {
  static create(opcode: "fneg", operand: Value, options: CreateOptions = NOWHERE): UnaryOperator {
    const node = nodeOf(operand);
    return createInstruction(opcodeOf(opcode, "unary"), node.type, [node], null, options);
  }

  override get opcode(): "fneg" {
    return "fneg";
  }
}

export class BinaryOperator extends Instruction {
  static create(opcode: BinaryOpcode, lhs: Value, rhs: Value, options: CreateOptions = NOWHERE): BinaryOperator {
    const left = nodeOf(lhs);
    return createInstruction(opcodeOf(opcode, "binary"), left.type, [left, usable(left.graph, rhs)], null, options);
  }

  override get opcode(): BinaryOpcode {
    return this.node.op.name as BinaryOpcode;
  }

  get lhs(): Value {
    return this.getOperand(0);
  }

  get rhs(): Value {
    return this.getOperand(1);
  }

  get isIntDivRem(): boolean {
    return this.node.op.mayTrap;
  }

  get isShift(): boolean {
    return this.isLogicalShift || this.opcode === "ashr";
  }

  get isLogicalShift(): boolean {
    return this.opcode === "shl" || this.opcode === "lshr";
  }

  /** Whether `x op x` is `x`. */
  get isIdempotent(): boolean {
    return this.opcode === "and" || this.opcode === "or";
  }

  /** Whether `x op x` is the operation's identity. */
  get isNilpotent(): boolean {
    return this.opcode === "xor";
  }

  /** Exchanges the operands of a commutative operation. */
  swapOperands(): void {
    if (!this.isCommutative) fail(`cannot swap the operands of ${this.ref}: ${this.opcode} is not commutative`);
    exchange(editable(this.node), 0, 1);
  }
}

export class CastInst extends Instruction {
  static create(opcode: CastOpcode, value: Value, type: Type, options: CreateOptions = NOWHERE): CastInst {
    const node = nodeOf(value);
    return createInstruction(opcodeOf(opcode, "cast"), ownType(node.graph, type), [node], null, options);
  }

  static isValid(opcode: CastOpcode, from: Type, to: Type): boolean {
    return castProblem(opcodeOf(opcode, "cast").name as CastOpcode, from, to) === null;
  }

  override get opcode(): CastOpcode {
    return this.node.op.name as CastOpcode;
  }

  get srcType(): Type {
    return this.node.operands[0].value.type;
  }

  get destType(): Type {
    return this.node.type;
  }
}

function compare<Result>(op: OpcodeInfo, predicate: Predicate, lhs: Value, rhs: Value, options: CreateOptions): Result {
  const left = nodeOf(lhs);
  return createInstruction(op, comparisonType(left.type), [left, usable(left.graph, rhs)], predicate, options);
}

export abstract class CmpInst extends Instruction {
  /** An `fcmp` if the operands are floating-point, and else an `icmp`. */
  static create(predicate: Predicate, lhs: Value, rhs: Value, options: CreateOptions = NOWHERE): CmpInst {
    return compare(nodeOf(lhs).type.isFPOrFPVector ? OPCODES.fcmp : OPCODES.icmp, predicate, lhs, rhs, options);
  }

  abstract get predicate(): Predicate;

  /** The predicate that gives the opposite result. */
  abstract get inversePredicate(): Predicate;

  /** The predicate that gives the same result once the operands are exchanged. */
  get swappedPredicate(): this["predicate"] {
    return swappedPredicate(this.predicate);
  }

  get lhs(): Value {
    return this.getOperand(0);
  }

  get rhs(): Value {
    return this.getOperand(1);
  }

  override get isCommutative(): boolean {
    return this.swappedPredicate === this.predicate;
  }

  setPredicate(predicate: this["predicate"]): void {
    const node = editable(this.node);
    checkChoice<Predicate>(
      predicate,
      node.op.float ? FLOAT_PREDICATES : INT_PREDICATES,
      `the predicate of ${node.op.name}`,
    );
    if (predicate !== node.data) setField(node, DATA, predicate);
  }

  /** Exchanges the operands and adjusts the predicate, so the result stays the same. */
  swapOperands(): void {
    const node = editable(this.node);
    node.graph.tracker.hold();
    this.setPredicate(this.swappedPredicate);
    exchange(node, 0, 1);
    node.graph.tracker.release();
  }
}

export class ICmpInst extends CmpInst {
  static override create(predicate: IntPredicate, lhs: Value, rhs: Value, options: CreateOptions = NOWHERE): ICmpInst {
    return compare(OPCODES.icmp, predicate, lhs, rhs, options);
  }

  get predicate(): IntPredicate {
    return this.node.data as IntPredicate;
  }

  get inversePredicate(): IntPredicate {
    return IntPredicate.inverse(this.predicate);
  }
}

export class FCmpInst extends CmpInst {
  static override create(
    predicate: FloatPredicate,
    lhs: Value,
    rhs: Value,
    options: CreateOptions = NOWHERE,
  ): FCmpInst {
    return compare(OPCODES.fcmp, predicate, lhs, rhs, options);
  }

  get predicate(): FloatPredicate {
    return this.node.data as FloatPredicate;
  }

  get inversePredicate(): FloatPredicate {
    return FloatPredicate.inverse(this.predicate);
  }
}

export class SelectInst extends Instruction {
  static create(condition: Value, trueValue: Value, falseValue: Value, options: CreateOptions = NOWHERE): SelectInst {
    const test = nodeOf(condition);
    const [a, b] = [usable(test.graph, trueValue), usable(test.graph, falseValue)];
    return createInstruction(OPCODES.select, a.type, [test, a, b], null, options);
  }

  /** Why these operands make no `select`, or null. */
  static areInvalidOperands(condition: Value, trueValue: Value, falseValue: Value): string | null {
    return creationProblem(OPCODES.select, nodeOf(trueValue).type, [condition, trueValue, falseValue]);
  }

  get condition(): Value {
    return this.getOperand(0);
  }

  get trueValue(): Value {
    return this.getOperand(1);
  }

  get falseValue(): Value {
    return this.getOperand(2);
  }

  setCondition(value: Value): void {
    this.setOperand(0, value);
  }

  setTrueValue(value: Value): void {
    this.setOperand(1, value);
  }

  setFalseValue(value: Value): void {
    this.setOperand(2, value);
  }

  /** Exchanges the two values and their branch weights. The condition is left to the caller. */
  swapValues(): void {
    exchangeArms(this);
  }
}

/** Exchanges operands 1 and 2 of a `select` or a `br`, with their weights. */
export function exchangeArms(inst: Instruction): void {
  const { graph } = editable(inst.node);
  const weights = inst.getMetadata("prof")?.values ?? [];
  const [label] = weights;
  graph.tracker.hold();
  exchange(inst.node, 1, 2);
  if (weights.length >= 3 && label === graph.metadata.string("branch_weights")) {
    inst.setMetadata(
      "prof",
      graph.metadata.node("tuple", null, [...weights.slice(0, -2), ...weights.slice(-2).reverse()], false),
    );
  }
  graph.tracker.release();
}

export class FreezeInst extends Instruction {
  static create(value: Value, options: CreateOptions = NOWHERE): FreezeInst {
    const node = nodeOf(value);
    return createInstruction(OPCODES.freeze, node.type, [node], null, options);
  }

  override get opcode(): "freeze" {
    return "freeze";
  }
}
