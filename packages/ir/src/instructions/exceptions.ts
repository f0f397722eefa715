import { addOperand, dropOperand, setFlag, setOptionalOperand } from "../core/edits.js";
import type { Node } from "../core/node.js";
import type { Type } from "../types/type.js";
import type { BasicBlock } from "../values/basic-block.js";
import { checkIndex, editable, graphOfType, nodeOf, usableAs, usableConstant } from "../values/checks.js";
import type { Constant } from "../values/constants.js";
import type { Value } from "../values/value.js";
import { CLEANUP, HAS_UNWIND } from "./flags.js";
import { Instruction } from "./instruction.js";
import { OPCODES, type OpcodeInfo } from "./opcodes.js";
import { type CreateOptions, createInstruction, NOWHERE, operandNodes } from "./position.js";
import { createVoid } from "./terminators.js";

export class LandingPadInst extends Instruction {
  /** A clause of array type is a filter, and any other a catch. */
  static create(
    type: Type,
    clauses: readonly Constant[],
    options: CreateOptions & { cleanup?: boolean } = NOWHERE,
  ): LandingPadInst {
    return createInstruction(
      OPCODES.landingpad,
      type,
      operandNodes(graphOfType(type), clauses),
      null,
      options,
      options.cleanup ? CLEANUP : 0,
    );
  }

  get isCleanup(): boolean {
    return (this.node.flags & CLEANUP) !== 0;
  }

  get clauses(): { kind: "catch" | "filter"; value: Constant }[] {
    return (this.operands as Constant[]).map((value) => ({
      kind: value.type.kind === "array" ? "filter" : "catch",
      value,
    }));
  }

  setCleanup(on: boolean): void {
    setFlag(editable(this.node), CLEANUP, on);
  }

  addClause(clause: Constant): void {
    const node = editable(this.node);
    addOperand(node, node.operands.length, usableConstant(node.graph, clause));
  }
}

export class ResumeInst extends Instruction {
  static create(exception: Value, options: CreateOptions = NOWHERE): ResumeInst {
    return createVoid(OPCODES.resume, [exception], options);
  }

  get exception(): Value {
    return this.getOperand(0);
  }
}

function createPad<Result>(op: OpcodeInfo, values: readonly Value[], options: CreateOptions, flags = 0): Result {
  const { graph } = nodeOf(values[0]);
  return createInstruction(op, graph.context.token, operandNodes(graph, values), null, options, flags);
}

/** The unwind destination is the second operand, when there is one. */
function setUnwind(node: Node, flag: number, block: BasicBlock | null): void {
  const { graph } = editable(node);
  setOptionalOperand(node, 1, flag, block === null ? null : usableAs(graph, block, "block"));
}

export class CatchSwitchInst extends Instruction {
  /** The parent is `ConstantTokenNone` at the top level. A null destination unwinds to the caller. */
  static create(
    parentPad: Value,
    unwindDest: BasicBlock | null,
    handlers: readonly BasicBlock[],
    options: CreateOptions = NOWHERE,
  ): CatchSwitchInst {
    const unwind = unwindDest === null ? [] : [unwindDest];
    return createPad(
      OPCODES.catchswitch,
      [parentPad, ...unwind, ...handlers],
      options,
      unwindDest === null ? 0 : HAS_UNWIND,
    );
  }

  get parentPad(): Value {
    return this.getOperand(0);
  }

  get unwindDest(): BasicBlock | null {
    return (this.node.flags & HAS_UNWIND) === 0 ? null : (this.getOperand(1) as BasicBlock);
  }

  get handlers(): BasicBlock[] {
    return this.operands.slice(this.unwindDest === null ? 1 : 2) as BasicBlock[];
  }

  setParentPad(pad: Value): void {
    this.setOperand(0, pad);
  }

  setUnwindDest(block: BasicBlock | null): void {
    setUnwind(this.node, HAS_UNWIND, block);
  }

  addHandler(block: BasicBlock): void {
    const node = editable(this.node);
    addOperand(node, node.operands.length, usableAs(node.graph, block, "block"));
  }

  removeHandler(index: number): void {
    const node = editable(this.node);
    const { length } = this.handlers;
    dropOperand(node, node.operands.length - length + checkIndex(index, length, "handler", node));
  }
}

export abstract class FuncletPadInst extends Instruction {
  get parentPad(): Value {
    return this.getOperand(0);
  }

  get args(): Value[] {
    return this.operands.slice(1);
  }

  setParentPad(pad: Value): void {
    this.setOperand(0, pad);
  }

  setArgOperand(index: number, value: Value): void {
    this.setOperand(1 + checkIndex(index, this.numOperands - 1, "argument", this.node), value);
  }
}

export class CatchPadInst extends FuncletPadInst {
  static create(catchSwitch: CatchSwitchInst, args: readonly Value[], options: CreateOptions = NOWHERE): CatchPadInst {
    return createPad(OPCODES.catchpad, [catchSwitch, ...args], options);
  }

  override get opcode(): "catchpad" {
    return "catchpad";
  }
}

export class CleanupPadInst extends FuncletPadInst {
  static create(parentPad: Value, args: readonly Value[], options: CreateOptions = NOWHERE): CleanupPadInst {
    return createPad(OPCODES.cleanuppad, [parentPad, ...args], options);
  }

  override get opcode(): "cleanuppad" {
    return "cleanuppad";
  }
}

export class CatchReturnInst extends Instruction {
  static create(catchPad: CatchPadInst, successor: BasicBlock, options: CreateOptions = NOWHERE): CatchReturnInst {
    return createVoid(OPCODES.catchret, [catchPad, successor], options);
  }

  get catchPad(): CatchPadInst {
    return this.getOperand(0) as CatchPadInst;
  }

  setCatchPad(pad: CatchPadInst): void {
    this.setOperand(0, pad);
  }
}

export class CleanupReturnInst extends Instruction {
  /** A null destination unwinds to the caller. */
  static create(
    cleanupPad: CleanupPadInst,
    unwindDest: BasicBlock | null,
    options: CreateOptions = NOWHERE,
  ): CleanupReturnInst {
    return createVoid(OPCODES.cleanupret, unwindDest === null ? [cleanupPad] : [cleanupPad, unwindDest], options);
  }

  get cleanupPad(): CleanupPadInst {
    return this.getOperand(0) as CleanupPadInst;
  }

  get unwindDest(): BasicBlock | null {
    return this.numOperands === 1 ? null : (this.getOperand(1) as BasicBlock);
  }

  setCleanupPad(pad: CleanupPadInst): void {
    this.setOperand(0, pad);
  }

  setUnwindDest(block: BasicBlock | null): void {
    setUnwind(this.node, 0, block);
  }
}
