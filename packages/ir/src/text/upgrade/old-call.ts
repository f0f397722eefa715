import { AttributeList } from "../../attributes/attribute-list.js";
import { linkNew, newInstruction, relinkAll, unlinkNode } from "../../core/build.js";
import { CONSTANT, type Node } from "../../core/node.js";
import { argumentsOf, bitsOf, type CallData, calleeOf, signatureOf } from "../../core/payloads.js";
import { castProblem } from "../../instructions/cast-rules.js";
import { OPCODES, type Opcode } from "../../instructions/opcodes.js";
import type { Type } from "../../types/type.js";
import { type Reporter, VIA_LLVM } from "./reporter.js";

/** A call of an outdated intrinsic, and the means to write its replacement in front of it. */
export class OldCall {
  readonly args: readonly Node[];

  constructor(
    readonly node: Node,
    private readonly reporter: Reporter,
  ) {
    this.args = argumentsOf(node);
  }

  fail(cause: string): never {
    return this.reporter.fail(this.node.pos, `cannot upgrade this call of @${calleeOf(this.node).name}: ${cause}`);
  }

  /** The bits of an argument that must be a number. */
  integer(index: number): bigint {
    const arg = this.args[index];
    return arg.kind === "int" ? bitsOf(arg) : this.fail(`argument ${index + 1} must be a constant integer`);
  }

  emit(opcode: Opcode, type: Type, operands: readonly Node[], data: unknown = null): Node {
    const node = newInstruction(this.node.graph, OPCODES[opcode], type, operands, data);
    node.dbg = this.node.dbg;
    node.pos = this.node.pos;
    linkNew(node, this.node.parent as Node, this.node);
    return node;
  }

  call(callee: Node, args: readonly Node[], attributes = AttributeList.EMPTY): Node {
    const functionType = signatureOf(callee);
    const data: CallData = {
      functionType,
      callingConv: 0,
      tailKind: null,
      attributes,
      numArgs: args.length,
      bundles: [],
    };
    return this.emit("call", functionType.returnType, [...args, callee], data);
  }

  bitcast(value: Node, type: Type): Node {
    if (value.type === type) return value;
    if (castProblem("bitcast", value.type, type) !== null) this.fail(`${value.type} is not ${type}; ${VIA_LLVM}`);
    if ((value.state & CONSTANT) === 0) return this.emit("bitcast", type, [value]);
    return value.graph.constants.expression(OPCODES.bitcast, type, [value], 0, null);
  }

  /** Removes the call. Its uses go to `result`, and so does its name unless `named` is false. */
  replace(result: Node | null, named = true): void {
    const { node } = this;
    if (result?.type === node.type) {
      if (named && result.name === "") result.name = node.name;
      relinkAll(node, result);
    } else if (node.firstUse !== null || node.firstWeakUse !== null)
      this.fail("its result is used, but it has none now");
    unlinkNode(node);
  }
}
