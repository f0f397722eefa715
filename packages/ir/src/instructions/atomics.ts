import type { Context } from "../context.js";
import { setFlag } from "../core/edits.js";
import {
  type AtomicData,
  type AtomicOrdering,
  type AtomicRMWOperation,
  ORDERINGS,
  RMW_OPERATIONS,
} from "../core/payloads.js";
import type { Type } from "../types/type.js";
import { checkChoice, editable, nodeOf } from "../values/checks.js";
import type { Value } from "../values/value.js";
import { checkedAtomic, setAtomicData } from "./atomic-data.js";
import { ELEMENTWISE, WEAK_EXCHANGE } from "./flags.js";
import { Instruction } from "./instruction.js";
import { type AccessOptions, accessFlags, MemoryAccessInst } from "./memory.js";
import { OPCODES } from "./opcodes.js";
import { type CreateOptions, createInstruction, layoutAt, NOWHERE, operandNodes } from "./position.js";

function atomicFlags(type: Type, options: AccessOptions): number {
  return accessFlags(options, () =>
    type.isSized ? 2 ** Math.ceil(Math.log2(layoutAt(options).getTypeStoreSize(type) || 1)) : 1,
  );
}

export class FenceInst extends Instruction {
  static create(
    context: Context,
    ordering: AtomicOrdering,
    options: CreateOptions & { syncScope?: string } = NOWHERE,
  ): FenceInst {
    return createInstruction(
      OPCODES.fence,
      context.void,
      [],
      checkedAtomic({ ordering, syncScope: options.syncScope }),
      options,
    );
  }

  get ordering(): AtomicOrdering {
    return (this.node.data as AtomicData).ordering;
  }

  get syncScope(): string {
    return (this.node.data as AtomicData).syncScope;
  }

  setOrdering(ordering: AtomicOrdering): void {
    setAtomicData(this.node, { ordering });
  }

  setSyncScope(syncScope: string): void {
    setAtomicData(this.node, { syncScope });
  }
}

export interface AtomicRMWOptions extends AccessOptions {
  /** Makes an operation on a vector atomic lane by lane, which needs LLVM 23. */
  readonly elementwise?: boolean;
}

export class AtomicRMWInst extends MemoryAccessInst {
  /** It is `seq_cst` unless the options say otherwise. */
  static create(
    operation: AtomicRMWOperation,
    pointer: Value,
    value: Value,
    options: AtomicRMWOptions = NOWHERE,
  ): AtomicRMWInst {
    const operands = operandNodes(nodeOf(pointer).graph, [pointer, value]);
    const { ordering = "seq_cst", syncScope } = options;
    const data = checkedAtomic({
      ordering,
      syncScope,
      operation: checkChoice(operation, RMW_OPERATIONS, "an atomicrmw operation"),
    });
    const flags = atomicFlags(value.type, options) | (options.elementwise ? ELEMENTWISE : 0);
    return createInstruction(OPCODES.atomicrmw, value.type, operands, data, options, flags);
  }

  get operation(): AtomicRMWOperation {
    return (this.node.data as AtomicData).operation as AtomicRMWOperation;
  }

  get isElementwise(): boolean {
    return (this.node.flags & ELEMENTWISE) !== 0;
  }

  get valueOperand(): Value {
    return this.getOperand(1);
  }

  setOperation(operation: AtomicRMWOperation): void {
    setAtomicData(this.node, { operation });
  }
}

export interface CmpXchgOptions extends AccessOptions {
  /** By default, the strongest that `ordering` allows. */
  readonly failureOrdering?: AtomicOrdering;
  readonly weak?: boolean;
}

/** Its `ordering` is the one that holds on success. */
export class AtomicCmpXchgInst extends MemoryAccessInst {
  /** It is `seq_cst` unless the options say otherwise. */
  static create(pointer: Value, expected: Value, desired: Value, options: CmpXchgOptions = NOWHERE): AtomicCmpXchgInst {
    const { graph } = nodeOf(pointer);
    const operands = operandNodes(graph, [pointer, expected, desired]);
    const { ordering = "seq_cst", syncScope, weak } = options;
    const { failureOrdering = ordering === "release" ? "monotonic" : ordering === "acq_rel" ? "acquire" : ordering } =
      options;
    const type = graph.types.struct([expected.type, graph.context.i1], false);
    const flags = atomicFlags(expected.type, options) | (weak ? WEAK_EXCHANGE : 0);
    return createInstruction(
      OPCODES.cmpxchg,
      type,
      operands,
      checkedAtomic({ ordering, syncScope, failureOrdering }),
      options,
      flags,
    );
  }

  static isValidSuccessOrdering(ordering: AtomicOrdering): boolean {
    return ORDERINGS.indexOf(ordering) > 0;
  }

  static isValidFailureOrdering(ordering: AtomicOrdering): boolean {
    return ordering === "monotonic" || ordering === "acquire" || ordering === "seq_cst";
  }

  get compareOperand(): Value {
    return this.getOperand(1);
  }

  get newValueOperand(): Value {
    return this.getOperand(2);
  }

  get failureOrdering(): AtomicOrdering {
    return (this.node.data as AtomicData).failureOrdering as AtomicOrdering;
  }

  /** The weakest ordering that is as strong as both of its own. */
  get mergedOrdering(): AtomicOrdering {
    const { ordering, failureOrdering } = this.node.data as AtomicData;
    if (ordering === "release" && failureOrdering === "acquire") return "acq_rel";
    return ordering === "monotonic" || failureOrdering === "seq_cst" ? this.failureOrdering : ordering;
  }

  get isWeak(): boolean {
    return (this.node.flags & WEAK_EXCHANGE) !== 0;
  }

  setFailureOrdering(failureOrdering: AtomicOrdering): void {
    setAtomicData(this.node, { failureOrdering });
  }

  setWeak(on: boolean): void {
    setFlag(editable(this.node), WEAK_EXCHANGE, on);
  }
}
