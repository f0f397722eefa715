import type { Context } from "../context.js";
import { addOperand, dropOperand } from "../core/edits.js";
import { handleOf } from "../core/node.js";
import { describe } from "../text/print.js";
import type { BasicBlock } from "../values/basic-block.js";
import { checkIndex, editable, fail, type Handle, nodeOf, usableAs } from "../values/checks.js";
import type { ConstantInt } from "../values/constants.js";
import type { Value } from "../values/value.js";
import { exchangeArms } from "./arithmetic.js";
import { Instruction } from "./instruction.js";
import { OPCODES, type OpcodeInfo } from "./opcodes.js";
import { addPair, dropPair } from "./phi.js";
import { type CreateOptions, createInstruction, NOWHERE, operandNodes } from "./position.js";

/** Creates an instruction without a result, in the context of its first operand. */
export function createVoid<Result>(
  op: OpcodeInfo,
  values: readonly Handle[],
  options: CreateOptions,
  data: unknown = null,
  flags = 0,
): Result {
  const { graph } = nodeOf(values[0]);
  return createInstruction(op, graph.context.void, operandNodes(graph, values), data, options, flags);
}

export class ReturnInst extends Instruction {
  static create(value: Value, options: CreateOptions = NOWHERE): ReturnInst {
    return createVoid(OPCODES.ret, [value], options);
  }

  static createVoid(context: Context, options: CreateOptions = NOWHERE): ReturnInst {
    return createInstruction(OPCODES.ret, context.void, [], null, options);
  }

  get returnValue(): Value | null {
    return this.numOperands === 0 ? null : this.getOperand(0);
  }
}

export class UnreachableInst extends Instruction {
  static create(context: Context, options: CreateOptions = NOWHERE): UnreachableInst {
    return createInstruction(OPCODES.unreachable, context.void, [], null, options);
  }

  override get opcode(): "unreachable" {
    return "unreachable";
  }
}

export class BranchInst extends Instruction {
  static create(destination: BasicBlock, options: CreateOptions = NOWHERE): BranchInst {
    return createVoid(OPCODES.br, [destination], options);
  }

  static createConditional(
    condition: Value,
    ifTrue: BasicBlock,
    ifFalse: BasicBlock,
    options: CreateOptions = NOWHERE,
  ): BranchInst {
    return createVoid(OPCODES.br, [condition, ifTrue, ifFalse], options);
  }

  get isConditional(): boolean {
    return this.numOperands === 3;
  }

  get condition(): Value | null {
    return this.isConditional ? this.getOperand(0) : null;
  }

  setCondition(condition: Value): void {
    this.conditional().setOperand(0, condition);
  }

  /** Exchanges the two destinations and their branch weights. The condition is left to the caller. */
  swapSuccessors(): void {
    exchangeArms(this.conditional());
  }

  private conditional(): this {
    return this.isConditional ? this : fail(`${describe(this.node)} is not a conditional branch`);
  }
}

export interface SwitchCase {
  readonly value: ConstantInt;
  readonly dest: BasicBlock;
}

/** Its operands are the condition, the default destination, and each case's value and destination. */
export class SwitchInst extends Instruction {
  static create(
    condition: Value,
    defaultDest: BasicBlock,
    cases: readonly SwitchCase[] = [],
    options: CreateOptions = NOWHERE,
  ): SwitchInst {
    if (!Array.isArray(cases)) fail("expected an array of cases before the options");
    if (new Set(cases.map(({ value }) => value)).size < cases.length)
      fail("a switch cannot have two cases for one value");
    return createVoid(
      OPCODES.switch,
      [condition, defaultDest, ...cases.flatMap(({ value, dest }) => [value, dest])],
      options,
    );
  }

  get condition(): Value {
    return this.getOperand(0);
  }

  get defaultDest(): BasicBlock {
    return this.getOperand(1) as BasicBlock;
  }

  get numCases(): number {
    return (this.numOperands >> 1) - 1;
  }

  get cases(): SwitchCase[] {
    const { operands } = this.node;
    return Array.from({ length: this.numCases }, (_, i) => ({
      value: handleOf<ConstantInt>(operands[2 * i + 2].value),
      dest: handleOf<BasicBlock>(operands[2 * i + 3].value),
    }));
  }

  /** Whether the default destination does nothing but `unreachable`. */
  get isDefaultDestUnreachable(): boolean {
    return this.defaultDest.firstNonPhi?.opcode === "unreachable";
  }

  /** The one value that leads to a block. Null if there is none or several, or the block is the default. */
  findCaseDest(block: BasicBlock): ConstantInt | null {
    const cases = this.cases.filter(({ dest }) => dest === block);
    return cases.length === 1 && block !== this.defaultDest ? cases[0].value : null;
  }

  /** The index of the case for a value, or -1. */
  findCaseValue(value: ConstantInt): number {
    const { operands } = this.node;
    for (let i = 2; i < operands.length; i += 2) if (operands[i].value === value?.node) return (i >> 1) - 1;
    return -1;
  }

  setCondition(condition: Value): void {
    this.setOperand(0, condition);
  }

  setDefaultDest(block: BasicBlock): void {
    this.setOperand(1, block);
  }

  /** Adds a case, and drops the branch weights, which no longer fit. The verifier reports a repeated value. */
  addCase(value: ConstantInt, dest: BasicBlock): void {
    const node = editable(this.node);
    const constant = usableAs(node.graph, value, "int");
    const block = usableAs(node.graph, dest, "block");
    if (constant.type !== this.condition.type)
      fail(`cannot add the case ${value} to a switch on ${this.condition.type}`);
    node.graph.tracker.hold();
    addPair(node, constant, block);
    this.setMetadata("prof", null);
    node.graph.tracker.release();
  }

  /** Removes a case with its branch weight. The others keep their order. */
  removeCase(index: number): void {
    const node = editable(this.node);
    const fromEnd = this.numCases - checkIndex(index, this.numCases, "case", node);
    const weights = this.getMetadata("prof")?.values ?? [];
    const { tracker, metadata } = node.graph;
    tracker.hold();
    if (weights.length > this.numCases + 1)
      this.setMetadata("prof", metadata.node("tuple", null, weights.toSpliced(-fromEnd, 1), false));
    dropPair(node, 2 * index + 2);
    tracker.release();
  }
}

export class IndirectBrInst extends Instruction {
  static create(address: Value, destinations: readonly BasicBlock[], options: CreateOptions = NOWHERE): IndirectBrInst {
    return createVoid(OPCODES.indirectbr, [address, ...destinations], options);
  }

  get address(): Value {
    return this.getOperand(0);
  }

  addDestination(block: BasicBlock): void {
    const node = editable(this.node);
    addOperand(node, node.operands.length, usableAs(node.graph, block, "block"));
  }

  removeDestination(index: number): void {
    const node = editable(this.node);
    dropOperand(node, 1 + checkIndex(index, node.operands.length - 1, "destination", node));
  }
}
