import { AttributeSet } from "../attributes/attribute-set.js";
import { setOptionalOperand } from "../core/edits.js";
import { handleOf } from "../core/node.js";
import { CODE_MODELS, type CodeModel, globalData, SANITIZER_FLAGS, type SanitizerFlag } from "../core/payloads.js";
import type { Type } from "../types/type.js";
import { checkChoice, editable, fail, nodeOf, ownType, usableConstant } from "./checks.js";
import type { Constant } from "./constants.js";
import { checkAttributeSet } from "./fields.js";
import { createGlobal, GlobalObject, type GlobalOptions, isStrongDefinition } from "./global-value.js";
import type { Module } from "./module.js";

export interface GlobalVariableOptions extends GlobalOptions {
  readonly initializer?: Constant;
  readonly isConstant?: boolean;
}

export class GlobalVariable extends GlobalObject {
  /** Without an initializer it is a declaration. */
  static create(module: Module, name: string, type: Type, options: GlobalVariableOptions = {}): GlobalVariable {
    const { graph } = nodeOf(module);
    if (["function", "void", "label", "metadata", "token", "x86_amx"].includes(ownType(graph, type).kind)) {
      fail(`a global variable cannot have type ${type}`);
    }
    const operands = options.initializer === undefined ? [] : [usableConstant(graph, options.initializer, type)];
    return handleOf(
      createGlobal(module, "variable", name, type, options, operands, { isConstant: options.isConstant ?? false }),
    );
  }

  get initializer(): Constant | null {
    return this.isDeclaration ? null : (this.getOperand(0) as Constant);
  }

  get isConstant(): boolean {
    return globalData(this.node).isConstant;
  }

  get isExternallyInitialized(): boolean {
    return globalData(this.node).externallyInitialized;
  }

  /** Whether the initializer here is the value that the program starts with. */
  get hasDefinitiveInitializer(): boolean {
    return !this.isDeclaration && !this.isInterposable && !this.isExternallyInitialized;
  }

  /** Whether changing the initializer here changes the value that the program starts with. */
  get hasUniqueInitializer(): boolean {
    return isStrongDefinition(this) && !this.isExternallyInitialized;
  }

  get codeModel(): CodeModel | null {
    return globalData(this.node).codeModel;
  }

  get sanitizerFlags(): SanitizerFlag[] {
    return [...globalData(this.node).sanitizer];
  }

  get attributes(): AttributeSet {
    return globalData(this.node).variableAttributes;
  }

  /** Null makes it a declaration. */
  setInitializer(initializer: Constant | null): void {
    const node = editable(this.node);
    const value = initializer === null ? null : usableConstant(node.graph, initializer, this.valueType);
    setOptionalOperand(node, 0, 0, value);
  }

  setConstant(on: boolean): void {
    this.update({ isConstant: Boolean(on) });
  }

  setExternallyInitialized(on: boolean): void {
    this.update({ externallyInitialized: Boolean(on) });
  }

  setCodeModel(model: CodeModel | null): void {
    this.update({ codeModel: checkChoice(model, [...CODE_MODELS, null], "a code model") });
  }

  setSanitizerFlags(flags: readonly SanitizerFlag[]): void {
    for (const flag of flags) checkChoice(flag, SANITIZER_FLAGS, "a sanitizer flag");
    this.update({ sanitizer: SANITIZER_FLAGS.filter((flag) => flags.includes(flag)) });
  }

  setAttributes(attributes: AttributeSet = AttributeSet.EMPTY): void {
    this.update({ variableAttributes: checkAttributeSet(this.node, attributes, "function") });
  }
}
