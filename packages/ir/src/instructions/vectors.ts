import { DATA } from "../core/changes.js";
import { setField } from "../core/edits.js";
import { indicesOf } from "../core/payloads.js";
import { elementCount } from "../types/elements.js";
import { editable, fail, nodeOf } from "../values/checks.js";
import type { Value } from "../values/value.js";
import { exchange } from "./arithmetic.js";
import { Instruction } from "./instruction.js";
import { OPCODES } from "./opcodes.js";
import { type CreateOptions, createInstruction, creationProblem, NOWHERE, operandNodes } from "./position.js";
import { ShuffleMask } from "./shuffle-mask.js";
import { typingProblem } from "./typing.js";

export class ExtractElementInst extends Instruction {
  static create(vector: Value, index: Value, options: CreateOptions = NOWHERE): ExtractElementInst {
    const { graph, type } = nodeOf(vector);
    return createInstruction(
      OPCODES.extractelement,
      type.scalarType,
      operandNodes(graph, [vector, index]),
      null,
      options,
    );
  }

  static isValidOperands(vector: Value, index: Value): boolean {
    return creationProblem(OPCODES.extractelement, nodeOf(vector).type.scalarType, [vector, index]) === null;
  }

  override get opcode(): "extractelement" {
    return "extractelement";
  }

  get vectorOperand(): Value {
    return this.getOperand(0);
  }

  get indexOperand(): Value {
    return this.getOperand(1);
  }
}

export class InsertElementInst extends Instruction {
  static create(vector: Value, element: Value, index: Value, options: CreateOptions = NOWHERE): InsertElementInst {
    const { graph, type } = nodeOf(vector);
    return createInstruction(OPCODES.insertelement, type, operandNodes(graph, [vector, element, index]), null, options);
  }

  static isValidOperands(vector: Value, element: Value, index: Value): boolean {
    return creationProblem(OPCODES.insertelement, nodeOf(vector).type, [vector, element, index]) === null;
  }

  get vectorOperand(): Value {
    return this.getOperand(0);
  }

  get elementOperand(): Value {
    return this.getOperand(1);
  }

  get indexOperand(): Value {
    return this.getOperand(2);
  }
}

export class ShuffleVectorInst extends Instruction {
  /** Each entry of the mask picks a lane of the two vectors laid end to end, or is -1 for poison. */
  static create(
    first: Value,
    second: Value,
    mask: readonly number[],
    options: CreateOptions = NOWHERE,
  ): ShuffleVectorInst {
    const { graph, type } = nodeOf(first);
    if (!Array.isArray(mask)) fail(`a shuffle mask is an array of numbers, but got ${mask}`);
    const result = graph.types.vector(type.scalarType, mask.length, type.isScalable);
    return createInstruction(
      OPCODES.shufflevector,
      result,
      operandNodes(graph, [first, second]),
      Object.freeze([...mask]),
      options,
    );
  }

  static isValidOperands(first: Value, second: Value, mask: readonly number[]): boolean {
    return (
      mask.length > 0 && creationProblem(OPCODES.shufflevector, nodeOf(first).type, [first, second], mask) === null
    );
  }

  /** `ShuffleMask` says what it does. */
  get mask(): readonly number[] {
    return indicesOf(this.node);
  }

  /** The number of lanes in each of the two vectors. */
  get sourceLength(): number {
    return elementCount(this.node.operands[0].value.type);
  }

  /** The new mask must be as long as the old, since the type stays. */
  setMask(mask: readonly number[]): void {
    const node = editable(this.node);
    const old = this.mask;
    if (mask?.length !== old.length) fail(`the mask of ${this.ref} must have ${old.length} entries`);
    if (mask.every((lane, i) => lane === old[i])) return;
    const data = Object.freeze([...mask]);
    const problem = typingProblem({ ...node, data });
    if (problem !== null) fail(`cannot set the mask of ${this.ref}: ${problem}`);
    setField(node, DATA, data);
  }

  /** Exchanges the two vectors and adjusts the mask, so the result stays the same. */
  commute(): void {
    const node = editable(this.node);
    node.graph.tracker.atomically(() => {
      this.setMask(ShuffleMask.commuted(this.mask, this.sourceLength));
      exchange(node, 0, 1);
    });
  }
}
