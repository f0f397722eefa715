import type { Context } from "../context.js";
import { newModule } from "../core/build.js";
import { ATTACHMENTS, DATA } from "../core/changes.js";
import { rename, setField } from "../core/edits.js";
import { childrenOf, type GlobalKind, handleOf, handleOrNull, handlesOf, type Node } from "../core/node.js";
import { appendAsm, type InlineAsmBlock, type ModuleData, moduleData } from "../core/payloads.js";
import { lookupName } from "../core/scope.js";
import {
  hasUnnamedStruct,
  intrinsicAttributes,
  intrinsicType,
  inVersion,
  lookupIntrinsic,
  mangleName,
  overloadCount,
} from "../intrinsics/index.js";
import { checkedNode, MD_VALUES, type MDNode, type Metadata } from "../metadata/metadata.js";
import { nodeText } from "../text/print.js";
import { DataLayout } from "../types/data-layout.js";
import type { FunctionType } from "../types/derived-types.js";
import type { Type } from "../types/type.js";
import { convertModule } from "../versions/convert.js";
import { checkVersion, type LLVMVersion } from "../versions/version.js";
import { checkString, fail } from "./checks.js";
import { updateData } from "./fields.js";
import { IRFunction } from "./function.js";
import type { GlobalAlias, GlobalIFunc, GlobalValue } from "./global-value.js";
import type { GlobalVariable } from "./global-variable.js";

/** One translation unit. Its lists are copies, in printing order. */
export class Module {
  /** @internal */
  constructor(/** @internal */ readonly node: Node) {}

  static create(context: Context, name = ""): Module {
    return handleOf(newModule(context.graph, checkString(name, "a module's name")));
  }

  /** Never reused within a context. */
  get id(): number {
    return this.node.id;
  }

  get kind(): "module" {
    return "module";
  }

  get context(): Context {
    return this.node.graph.context;
  }

  /** What the `; ModuleID` line says. */
  get name(): string {
    return this.node.name;
  }

  /** Equal stamps mean that all outside function bodies is equal. Revert and redo restore it. */
  get stamp(): number {
    return this.node.graph.read(this.node.graph.outside);
  }

  /** The version of LLVM whose meanings hold, and whose text is printed: 23 if the text was LLVM 23's, else 22. */
  get llvmVersion(): LLVMVersion {
    return moduleData(this.node).llvmVersion;
  }

  get sourceFileName(): string {
    return moduleData(this.node).sourceFileName;
  }

  get targetTriple(): string {
    return moduleData(this.node).triple;
  }

  get dataLayout(): DataLayout {
    return moduleData(this.node).dataLayout;
  }

  get inlineAsm(): string {
    return moduleData(this.node)
      .asm.map(({ text }) => text)
      .join("");
  }

  /** The assembly, in stretches that have the same properties. */
  get inlineAsmBlocks(): InlineAsmBlock[] {
    return [...moduleData(this.node).asm];
  }

  get functions(): IRFunction[] {
    return this.list("function");
  }

  get globalVariables(): GlobalVariable[] {
    return this.list("variable");
  }

  get aliases(): GlobalAlias[] {
    return this.list("alias");
  }

  get ifuncs(): GlobalIFunc[] {
    return this.list("ifunc");
  }

  /** Its variables, aliases, ifuncs and functions, in the order of its text. */
  get globals(): GlobalValue[] {
    return [...this.globalVariables, ...this.aliases, ...this.ifuncs, ...this.functions];
  }

  get namedMetadata(): Map<string, readonly MDNode[]> {
    return new Map(Array.from(moduleData(this.node).namedMetadata, ([name, nodes]) => [name, [...nodes]]));
  }

  /** The global of any kind with a name. */
  getNamedValue(name: string): GlobalValue | null {
    return handleOrNull(lookupName(this.node, name));
  }

  getFunction(name: string): IRFunction | null {
    return this.find("function", name);
  }

  getGlobalVariable(name: string): GlobalVariable | null {
    return this.find("variable", name);
  }

  getAlias(name: string): GlobalAlias | null {
    return this.find("alias", name);
  }

  getIFunc(name: string): GlobalIFunc | null {
    return this.find("ifunc", name);
  }

  /** The value of an entry in `!llvm.module.flags`. */
  getModuleFlag(key: string): Metadata | null {
    const flags = this.getNamedMetadata("llvm.module.flags").map(({ operands }) => operands);
    return flags.find(([, name]) => name?.kind === "string" && name.value === key)?.[2] ?? null;
  }

  /** The nodes of `!name = !{…}`, or none. */
  getNamedMetadata(name: string): MDNode[] {
    return [...(moduleData(this.node).namedMetadata.get(name) ?? [])];
  }

  /** The function with a name, which is declared if there is none. One that is there must have the type. */
  getOrInsertFunction(name: string, type: FunctionType): IRFunction {
    const found = this.getNamedValue(name);
    if (found === null) return IRFunction.create(this, name, type);
    if (found instanceof IRFunction && found.functionType === type) return found;
    return fail(`cannot declare ${found.ref} as ${type}: it is a ${found.kind} of type ${found.valueType}`);
  }

  /** Declares an intrinsic, with LLVM's attributes, unless it is declared. `overloads` are the types in its suffix. */
  getOrInsertIntrinsic(name: string, overloads: readonly Type[] = []): IRFunction {
    const listed = lookupIntrinsic(name);
    if (listed?.name !== name) fail(`there is no intrinsic named ${name}; give the name without type suffixes`);
    const intrinsic = inVersion(listed, this.llvmVersion);
    // Where LLVM 23 has added a pointer to the overloads, the call that LLVM 22 takes still works.
    const lacksPointer = overloads.length === overloadCount(listed) && overloads.length < overloadCount(intrinsic);
    if (lacksPointer) return this.getOrInsertIntrinsic(name, [...overloads, this.context.ptr]);
    const type = intrinsicType(intrinsic, overloads, this.context);
    let fullName = mangleName(intrinsic, overloads);
    if (overloads.some(hasUnnamedStruct)) {
      let suffix = 0;
      while ((this.getNamedValue(`${fullName}.${suffix}`)?.valueType ?? type) !== type) suffix++;
      fullName += `.${suffix}`;
    }
    if (this.getNamedValue(fullName) !== null) return this.getOrInsertFunction(fullName, type);
    return this.context.tracker.atomically(() => {
      const declaration = IRFunction.create(this, fullName, type);
      declaration.setAttributes(intrinsicAttributes(intrinsic, type));
      return declaration;
    });
  }

  /** Moves the module on to a newer version, so that it may hold what that added. It upgrades as LLVM's reader does. */
  setLLVMVersion(llvmVersion: LLVMVersion): void {
    if (checkVersion(llvmVersion) < this.llvmVersion)
      fail(`a module cannot go back to LLVM ${llvmVersion}; use printModule(module, { llvmVersion: ${llvmVersion} })`);
    if (llvmVersion === this.llvmVersion) return;
    const { graph } = this.node;
    const { nodes, metadata } = convertModule(this.node, llvmVersion);
    graph.tracker.atomically(() => {
      for (const [node, { data, name, attachments }] of nodes) {
        if (data !== undefined) setField(node, DATA, data);
        if (name !== undefined) rename(node, name);
        if (attachments !== undefined) setField(node, ATTACHMENTS, attachments);
      }
      for (const [node, values] of metadata) graph.editOutside(MD_VALUES, node, values);
    });
  }

  setSourceFileName(name: string): void {
    updateData<ModuleData>(this.node, { sourceFileName: checkString(name, "a file name") });
  }

  setTargetTriple(triple: string): void {
    updateData<ModuleData>(this.node, { triple: checkString(triple, "a target triple") });
  }

  setDataLayout(layout: DataLayout | string): void {
    const dataLayout = layout instanceof DataLayout ? layout : new DataLayout(checkString(layout, "a data layout"));
    updateData<ModuleData>(this.node, { dataLayout });
    this.node.graph.constants.admitLayout(dataLayout);
  }

  /** Replaces all of the assembly. Only LLVM 23 has blocks with properties. */
  setInlineAsm(asm: string | readonly Partial<InlineAsmBlock>[]): void {
    const blocks: InlineAsmBlock[] = [];
    for (const block of Array.isArray(asm) ? asm : [{ text: asm }]) {
      const { text, targetFeatures = "", targetCPU = "" } = block ?? {};
      appendAsm(blocks, {
        text: checkString(text, "assembly"),
        targetFeatures: checkString(targetFeatures, "target features"),
        targetCPU: checkString(targetCPU, "a target CPU"),
      });
    }
    const differs = JSON.stringify(blocks) !== JSON.stringify(moduleData(this.node).asm);
    updateData<ModuleData>(this.node, differs ? { asm: blocks } : {});
  }

  /** Null removes the name. */
  setNamedMetadata(name: string, nodes: readonly MDNode[] | null): void {
    if (checkString(name, "a metadata name") === "") fail("named metadata needs a name");
    const namedMetadata = new Map(moduleData(this.node).namedMetadata);
    if (nodes !== null)
      namedMetadata.set(
        name,
        nodes.map((node) => checkedNode(this.context, node)),
      );
    else if (!namedMetadata.delete(name)) return;
    updateData<ModuleData>(this.node, { namedMetadata });
  }

  toString(): string {
    return nodeText(this.node);
  }

  private list<Global>(kind: GlobalKind): Global[] {
    return handlesOf(childrenOf(this.node).filter((node) => node.kind === kind));
  }

  private find<Global>(kind: GlobalKind, name: string): Global | null {
    const node = lookupName(this.node, name);
    return node?.kind === kind ? handleOf(node) : null;
  }
}
