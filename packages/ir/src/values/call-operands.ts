// Values that only calls take.

import type { Context } from "../context.js";
import { handleOf } from "../core/node.js";
import { asmData, type InlineAsmData } from "../core/payloads.js";
import { isMetadata, type Metadata } from "../metadata/metadata.js";
import { checkString, fail } from "./checks.js";
import { Value } from "./value.js";

export type InlineAsmOptions = Partial<Omit<InlineAsmData, "asm" | "constraints">>;

/** Assembly text as a callee. The call states its function type. */
export class InlineAsm extends Value {
  static get(context: Context, asm: string, constraints: string, options: InlineAsmOptions = {}): InlineAsm {
    const { sideEffects = false, alignStack = false, intelDialect = false, canThrow = false } = options;
    const text = { asm: checkString(asm, "the assembly"), constraints: checkString(constraints, "the constraints") };
    return handleOf(context.graph.constants.inlineAsm({ ...text, sideEffects, alignStack, intelDialect, canThrow }));
  }

  get asm(): string {
    return asmData(this.node).asm;
  }

  get constraints(): string {
    return asmData(this.node).constraints;
  }

  get hasSideEffects(): boolean {
    return asmData(this.node).sideEffects;
  }

  get isAlignStack(): boolean {
    return asmData(this.node).alignStack;
  }

  get isIntelDialect(): boolean {
    return asmData(this.node).intelDialect;
  }

  get canThrow(): boolean {
    return asmData(this.node).canThrow;
  }
}

/** Metadata as the argument of a call. */
export class MetadataAsValue extends Value {
  static get(metadata: Metadata): MetadataAsValue {
    if (!isMetadata(metadata)) fail(`expected metadata, but got ${metadata}`);
    return handleOf(metadata.context.graph.metadata.asValue(metadata));
  }

  get metadata(): Metadata {
    return this.node.data as Metadata;
  }
}
