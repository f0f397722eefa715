// Constants whose value only the linker or the loader knows.

import { newInstruction } from "../core/build.js";
import { EXPRESSION_OPCODES } from "../core/constant-expressions.js";
import { GLOBAL, handleOf, type Node, operandsOf } from "../core/node.js";
import { type GepData, gepData, indicesOf } from "../core/payloads.js";
import { flagNames, type IRFlag } from "../instructions/flags.js";
import { constantOffsetOf } from "../instructions/gep-offset.js";
import { type CastOpcode, OPCODES, type Opcode } from "../instructions/opcodes.js";
import { flagBits, gepResultType, typingProblem } from "../instructions/typing.js";
import { describe } from "../text/print.js";
import type { DataLayout } from "../types/data-layout.js";
import type { Type } from "../types/type.js";
import type { BasicBlock } from "./basic-block.js";
import { fail, graphOfType, nodeOf, ownType, usableConstant } from "./checks.js";
import { Constant, ConstantInt } from "./constants.js";
import type { IRFunction } from "./function.js";
import type { GlobalValue } from "./global-value.js";

function expression(
  opcode: Opcode,
  type: Type | null,
  values: readonly Constant[],
  flags: readonly IRFlag[],
  data: unknown,
): Constant {
  if (!EXPRESSION_OPCODES.has(opcode)) fail(`LLVM has no ${opcode} constant expression; make an instruction`);
  const { graph } = nodeOf(values[0]);
  const operands = values.map((value) => usableConstant(graph, value));
  const trial = newInstruction(
    graph,
    OPCODES[opcode],
    type === null ? gepResultType(operands) : ownType(graph, type),
    operands,
    data,
  );
  trial.flags = flagBits(flags);
  const problem = typingProblem(trial);
  if (problem !== null) fail(problem);
  return handleOf(graph.constants.expression(trial.op, trial.type, operandsOf(trial), trial.flags, data));
}

/** It folds to `null`, unless the layout's flag `o` puts that elsewhere. */
function addressZero({ context: { i64, ptr } }: Type): Constant {
  return ConstantExpr.getCast("inttoptr", ConstantInt.get(i64, 0), ptr);
}

/** An operation on constants. Each `get…` returns a simpler constant if the operation folds. */
export class ConstantExpr extends Constant {
  static getBinary(
    opcode: "add" | "sub" | "xor",
    lhs: Constant,
    rhs: Constant,
    flags: readonly IRFlag[] = [],
  ): Constant {
    if (OPCODES[opcode]?.format !== "binary") fail(`${opcode} is not a binary operator`);
    return expression(opcode, nodeOf(lhs).type, [lhs, rhs], flags, null);
  }

  static getCast(opcode: CastOpcode, value: Constant, type: Type): Constant {
    if (OPCODES[opcode]?.format !== "cast") fail(`${opcode} is not a cast`);
    return expression(opcode, type, [value], [], null);
  }

  static getGetElementPtr(
    sourceType: Type,
    pointer: Constant,
    indices: readonly Constant[],
    flags: readonly IRFlag[] = [],
  ): Constant {
    const data: GepData = { sourceType: ownType(nodeOf(pointer).graph, sourceType), inRange: null };
    if (sourceType.isScalable) fail(`a constant getelementptr cannot index ${sourceType}; make an instruction`);
    return expression("getelementptr", null, [pointer, ...indices], flags, data);
  }

  static getExtractElement(vector: Constant, index: Constant): Constant {
    return expression("extractelement", nodeOf(vector).type.scalarType, [vector, index], [], null);
  }

  static getInsertElement(vector: Constant, element: Constant, index: Constant): Constant {
    return expression("insertelement", nodeOf(vector).type, [vector, element, index], [], null);
  }

  static getShuffleVector(first: Constant, second: Constant, mask: readonly number[]): Constant {
    const { graph, type } = nodeOf(first);
    const result = graph.types.vector(type.scalarType, mask.length, type.isScalable);
    return expression("shufflevector", result, [first, second], [], Object.freeze([...mask]));
  }

  /** A type's allocation size as an i64, spelled so that it holds for any data layout. */
  static getSizeOf(type: Type): Constant {
    const { i32, i64 } = graphOfType(type).context;
    const next = ConstantExpr.getGetElementPtr(type, addressZero(type), [ConstantInt.get(i32, 1)]);
    return ConstantExpr.getCast("ptrtoint", next, i64);
  }

  /** Like `getSizeOf`, for the ABI alignment. */
  static getAlignOf(type: Type): Constant {
    const { context, types } = graphOfType(type);
    const { i1, i32, i64 } = context;
    const path = [ConstantInt.get(i64, 0), ConstantInt.get(i32, 1)];
    const field = ConstantExpr.getGetElementPtr(types.struct([i1, type], false), addressZero(type), path);
    return ConstantExpr.getCast("ptrtoint", field, i64);
  }

  get opcode(): Opcode {
    return this.node.op.name;
  }

  get flags(): IRFlag[] {
    return flagNames(this.node.flags);
  }

  /** The type that a `getelementptr` indexes into, and null for any other expression. */
  get sourceElementType(): Type | null {
    return this.opcode === "getelementptr" ? gepData(this.node).sourceType : null;
  }

  /** The offsets that may be accessed through a `getelementptr`, if it limits them. */
  get inRange(): readonly [bigint, bigint] | null {
    return this.opcode === "getelementptr" ? gepData(this.node).inRange : null;
  }

  /** The mask of a `shufflevector`, and null for any other expression. */
  get mask(): readonly number[] | null {
    return this.opcode === "shufflevector" ? indicesOf(this.node) : null;
  }

  /** The bytes that a `getelementptr` adds to its pointer, or null if that is unknown or it is none. */
  getConstantOffset(layout: DataLayout): bigint | null {
    return this.opcode === "getelementptr" ? constantOffsetOf(this.node, layout) : null;
  }
}

export class BlockAddress extends Constant {
  static get(block: BasicBlock): BlockAddress {
    const node = nodeOf(block);
    const fn =
      node.kind === "block" && node.parent ? node.parent : fail(`${describe(node)} is not a block in a function`);
    return handleOf(node.graph.constants.compound("blockaddress", fn.type, [fn, node]));
  }

  get function(): IRFunction {
    return this.getOperand(0) as IRFunction;
  }

  get block(): BasicBlock {
    return this.getOperand(1) as BasicBlock;
  }
}

function wrapGlobal(kind: "dso_local_equivalent" | "no_cfi", global: GlobalValue): Node {
  const node = nodeOf(global);
  if ((node.state & GLOBAL) === 0) fail(`expected a global, but got ${describe(node)}`);
  return node.graph.constants.compound(kind, node.type, [node]);
}

export class DSOLocalEquivalent extends Constant {
  static get(global: GlobalValue): DSOLocalEquivalent {
    return handleOf(wrapGlobal("dso_local_equivalent", global));
  }

  override get kind(): "dso_local_equivalent" {
    return "dso_local_equivalent";
  }

  get global(): GlobalValue {
    return this.getOperand(0) as GlobalValue;
  }
}

export class NoCFIValue extends Constant {
  static get(global: GlobalValue): NoCFIValue {
    return handleOf(wrapGlobal("no_cfi", global));
  }

  override get kind(): "no_cfi" {
    return "no_cfi";
  }

  get global(): GlobalValue {
    return this.getOperand(0) as GlobalValue;
  }
}

/** A signed pointer. */
export class ConstantPtrAuth extends Constant {
  static get(
    pointer: Constant,
    key: ConstantInt,
    discriminator?: ConstantInt,
    addressDiscriminator?: Constant,
    deactivationSymbol?: Constant,
  ): ConstantPtrAuth {
    const { graph, type } = nodeOf(pointer);
    const { i32, i64, ptr } = graph.context;
    const given = [pointer, key, discriminator, addressDiscriminator, deactivationSymbol];
    const operands = [type, i32, i64, ptr, ptr].map((expected, i) =>
      usableConstant(graph, given[i] ?? Constant.getNullValue(expected), expected),
    );
    if (!type.isPointer || operands[1].kind !== "int" || operands[2].kind !== "int") {
      fail("ptrauth needs a pointer, an integer key and an integer discriminator");
    }
    return handleOf(graph.constants.compound("ptrauth", type, operands));
  }

  get pointer(): Constant {
    return this.getOperand(0) as Constant;
  }

  get key(): ConstantInt {
    return this.getOperand(1) as ConstantInt;
  }

  get discriminator(): ConstantInt {
    return this.getOperand(2) as ConstantInt;
  }

  get addressDiscriminator(): Constant {
    return this.getOperand(3) as Constant;
  }

  get deactivationSymbol(): Constant {
    return this.getOperand(4) as Constant;
  }
}
