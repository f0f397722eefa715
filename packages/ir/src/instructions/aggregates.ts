import { indicesOf } from "../core/payloads.js";
import type { Type } from "../types/type.js";
import { nodeOf } from "../values/checks.js";
import type { Value } from "../values/value.js";
import { Instruction } from "./instruction.js";
import { OPCODES } from "./opcodes.js";
import { type CreateOptions, createInstruction, NOWHERE, operandNodes } from "./position.js";
import { indexedType } from "./typing.js";

export class ExtractValueInst extends Instruction {
  static create(aggregate: Value, indices: readonly number[], options: CreateOptions = NOWHERE): ExtractValueInst {
    const node = nodeOf(aggregate);
    const path = Object.freeze([indices].flat());
    return createInstruction(OPCODES.extractvalue, indexedType(node.type, path) ?? node.type, [node], path, options);
  }

  /** The type at a path of indices, or null if there is none. */
  static getIndexedType(aggregate: Type, indices: readonly number[]): Type | null {
    return indexedType(aggregate, indices);
  }

  override get opcode(): "extractvalue" {
    return "extractvalue";
  }

  get aggregateOperand(): Value {
    return this.getOperand(0);
  }

  get indices(): readonly number[] {
    return indicesOf(this.node);
  }
}

export class InsertValueInst extends Instruction {
  static create(
    aggregate: Value,
    value: Value,
    indices: readonly number[],
    options: CreateOptions = NOWHERE,
  ): InsertValueInst {
    const { graph, type } = nodeOf(aggregate);
    return createInstruction(
      OPCODES.insertvalue,
      type,
      operandNodes(graph, [aggregate, value]),
      Object.freeze([indices].flat()),
      options,
    );
  }

  get aggregateOperand(): Value {
    return this.getOperand(0);
  }

  get insertedValueOperand(): Value {
    return this.getOperand(1);
  }

  get indices(): readonly number[] {
    return indicesOf(this.node);
  }
}
