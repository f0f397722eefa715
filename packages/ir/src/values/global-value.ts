import { newGlobal } from "../core/build.js";
import { splatInt } from "../core/constant-pool.js";
import { create, erase } from "../core/edits.js";
import { type GlobalKind, handleOf, handleOrNull, initOperands, type Node } from "../core/node.js";
import {
  COMDAT_SELECTIONS,
  type Comdat,
  DLL_STORAGES,
  type DLLStorage,
  type GlobalData,
  globalData,
  hasLocalLinkage,
  isDeclaration,
  isImplicitlyDsoLocal,
  LINKAGES,
  type Linkage,
  moduleData,
  newGlobalData,
  THREAD_LOCAL_MODES,
  type ThreadLocalMode,
  UNNAMED_ADDRS,
  type UnnamedAddr,
  VISIBILITIES,
  type Visibility,
} from "../core/payloads.js";
import type { Attachment, MDNode, Metadata } from "../metadata/metadata.js";
import { attachmentOf } from "../metadata/store.js";
import type { FunctionType, PointerType } from "../types/derived-types.js";
import type { Type } from "../types/type.js";
import { attach, attachmentsOf } from "./attachments.js";
import {
  checkAlignment,
  checkChoice,
  checkName,
  checkString,
  checkUnused,
  editable,
  fail,
  nodeOf,
  ownType,
  usableAs,
  usableConstant,
} from "./checks.js";
import { Constant } from "./constants.js";
import { updateData } from "./fields.js";
import type { Module } from "./module.js";

export interface GlobalOptions {
  readonly linkage?: Linkage;
  /** By default, the one that the data layout names for functions or for globals. */
  readonly addressSpace?: number;
}

/** Adds a global to the end of a module. A name that is taken gets a suffix. */
export function createGlobal(
  module: Module,
  kind: GlobalKind,
  name: string,
  type: Type,
  options: GlobalOptions,
  operands: Node[],
  fields: Partial<GlobalData> = {},
): Node {
  const parent = usableAs(nodeOf(module).graph, module, "module");
  const layout = moduleData(parent).dataLayout;
  const {
    linkage = "external",
    addressSpace = kind === "function" ? layout.programAddressSpace : layout.globalsAddressSpace,
  } = options;
  const data = {
    ...newGlobalData(ownType(parent.graph, type)),
    ...fields,
    linkage: checkChoice(linkage, LINKAGES, "a linkage"),
  };
  data.dsoLocal = isImplicitlyDsoLocal(data);
  const node = newGlobal(parent.graph, kind, addressSpace, data);
  node.name = checkName(node, name);
  initOperands(node, operands);
  create(node, parent);
  return node;
}

/** A function, variable, alias or ifunc. Its own type is a pointer; `valueType` is what it points to. */
export abstract class GlobalValue extends Constant {
  override get type(): PointerType {
    return this.node.type as PointerType;
  }

  get parent(): Module | null {
    return handleOrNull(this.node.parent);
  }

  get valueType(): Type {
    return globalData(this.node).valueType;
  }

  get addressSpace(): number {
    return this.type.addressSpace;
  }

  /** Whether it is defined in another module. */
  get isDeclaration(): boolean {
    return isDeclaration(this.node);
  }

  get linkage(): Linkage {
    return globalData(this.node).linkage;
  }

  get hasLocalLinkage(): boolean {
    return hasLocalLinkage(globalData(this.node));
  }

  /** Whether the linker or the loader may put a different definition in its place. */
  get isInterposable(): boolean {
    if (["linkonce", "weak", "common", "extern_weak"].includes(this.linkage)) return true;
    return !this.isDSOLocal && integerIn(this.parent?.getModuleFlag("SemanticInterposition")) !== 0n;
  }

  get visibility(): Visibility {
    return globalData(this.node).visibility;
  }

  get dllStorage(): DLLStorage | null {
    return globalData(this.node).dllStorage;
  }

  get threadLocalMode(): ThreadLocalMode | null {
    return globalData(this.node).threadLocal;
  }

  get unnamedAddr(): UnnamedAddr | null {
    return globalData(this.node).unnamedAddr;
  }

  get isDSOLocal(): boolean {
    return globalData(this.node).dsoLocal;
  }

  get partition(): string {
    return globalData(this.node).partition;
  }

  /** A local linkage also resets the visibility and the DLL storage class. */
  setLinkage(linkage: Linkage): void {
    checkChoice(linkage, LINKAGES, "a linkage");
    const local = linkage === "private" || linkage === "internal";
    this.update(local ? { linkage, visibility: "default", dllStorage: null } : { linkage });
  }

  setVisibility(visibility: Visibility): void {
    checkChoice(visibility, VISIBILITIES, "a visibility");
    if (visibility !== "default" && this.hasLocalLinkage)
      fail(`${this.ref} is ${this.linkage}, so it cannot be ${visibility}`);
    this.update({ visibility });
  }

  setDLLStorage(storage: DLLStorage | null): void {
    checkChoice(storage, [...DLL_STORAGES, null], "a DLL storage class");
    if (storage !== null && this.hasLocalLinkage) fail(`${this.ref} is ${this.linkage}, so it cannot be ${storage}`);
    this.update({ dllStorage: storage });
  }

  setThreadLocalMode(mode: ThreadLocalMode | null): void {
    if (mode !== null && this.kind === "function") fail(`the function ${this.ref} cannot be thread-local`);
    this.update({ threadLocal: checkChoice(mode, [...THREAD_LOCAL_MODES, null], "a thread-local mode") });
  }

  setUnnamedAddr(unnamedAddr: UnnamedAddr | null): void {
    this.update({ unnamedAddr: checkChoice(unnamedAddr, [...UNNAMED_ADDRS, null], "unnamed_addr") });
  }

  setDSOLocal(on: boolean): void {
    this.update({ dsoLocal: Boolean(on) });
  }

  setPartition(partition: string): void {
    this.update({ partition: checkString(partition, "a partition") });
  }

  /** Erases it, with its body. Nothing else may still use it. */
  eraseFromParent(): void {
    checkUnused(editable(this.node));
    erase(this.node);
  }

  /** @internal */
  protected update(fields: Partial<GlobalData>): void {
    const implied = isImplicitlyDsoLocal({ ...globalData(this.node), ...fields });
    updateData<GlobalData>(this.node, implied ? { ...fields, dsoLocal: true } : fields);
  }
}

const NOT_ELF = /^wasm|-(darwin|macos|ios|tvos|watchos|xros|windows|win32|mingw|cygwin|aix|zos)|(macho|coff)$/;

function integerIn(metadata: Metadata | null | undefined): bigint {
  return metadata?.kind === "value" ? (splatInt(metadata.target) ?? 0n) : 0n;
}

/** Whether the linker must keep this very definition. */
export function isStrongDefinition({ isDeclaration, linkage }: GlobalValue): boolean {
  return !isDeclaration && ["external", "private", "internal", "appending"].includes(linkage);
}

/** A global that can have a section, an alignment, a comdat and metadata. */
export abstract class GlobalObject extends GlobalValue {
  get section(): string {
    return globalData(this.node).section;
  }

  get alignment(): number | null {
    return globalData(this.node).alignment;
  }

  get comdat(): Comdat | null {
    return globalData(this.node).comdat;
  }

  /** Whether no other module can rely on its present alignment. */
  get canIncreaseAlignment(): boolean {
    if (!isStrongDefinition(this) || (this.section !== "" && this.alignment !== null)) return false;
    // On ELF an executable may hold its own copy of an exported variable. AIX keeps some in a packed table.
    const triple = this.parent?.targetTriple ?? "";
    if (globalData(this.node).variableAttributes.getString("toc-data") !== null) return false;
    return this.isDSOLocal || (NOT_ELF.test(triple) && !triple.endsWith("elf"));
  }

  /** How far its `!vcall_visibility` says that a virtual table is seen. */
  get vcallVisibility(): "public" | "linkage-unit" | "translation-unit" {
    const level = integerIn(this.getMetadata("vcall_visibility")?.operands[0]);
    return level === 1n ? "linkage-unit" : level === 2n ? "translation-unit" : "public";
  }

  /** Everything that is attached, in printing order. */
  get metadata(): Attachment[] {
    return attachmentsOf(this.node);
  }

  /** The first attachment of a kind, such as `"dbg"`. */
  getMetadata(kind: string): MDNode | null {
    return attachmentOf(this.node, kind);
  }

  setSection(section: string): void {
    this.update({ section: checkString(section, "a section") });
  }

  setAlignment(alignment: number | null): void {
    this.update({ alignment: alignment === null ? null : checkAlignment(alignment) });
  }

  setComdat(comdat: Comdat | null): void {
    const copy = comdat && {
      name: checkString(comdat.name, "a comdat's name"),
      selection: checkChoice(comdat.selection, COMDAT_SELECTIONS, "a comdat's selection"),
    };
    this.update({ comdat: Object.freeze(copy) });
  }

  /** Replaces every attachment of a kind. Null removes them. */
  setMetadata(kind: string, node: MDNode | null): void {
    attach(this.node, kind, node, true);
  }

  /** Attaches a node beside any others of its kind. */
  addMetadata(kind: string, node: MDNode): void {
    attach(this.node, kind, node, false);
  }
}

function pointerConstant(module: Module, value: Constant): Node {
  const node = usableConstant(nodeOf(module).graph, value);
  return node.type.isPointer ? node : fail(`expected a pointer, but got ${value}`);
}

export class GlobalAlias extends GlobalValue {
  static create(
    module: Module,
    name: string,
    valueType: Type,
    aliasee: Constant,
    options: Pick<GlobalOptions, "linkage"> = {},
  ): GlobalAlias {
    const target = pointerConstant(module, aliasee);
    const { addressSpace } = target.type as PointerType;
    return handleOf(createGlobal(module, "alias", name, valueType, { ...options, addressSpace }, [target]));
  }

  get aliasee(): Constant {
    return this.getOperand(0) as Constant;
  }

  setAliasee(aliasee: Constant): void {
    this.setOperand(0, aliasee);
  }
}

/** A function whose address a resolver picks when the program is loaded. */
export class GlobalIFunc extends GlobalObject {
  static create(
    module: Module,
    name: string,
    type: FunctionType,
    resolver: Constant,
    options: Pick<GlobalOptions, "linkage"> = {},
  ): GlobalIFunc {
    const target = pointerConstant(module, resolver);
    const { addressSpace } = target.type as PointerType;
    return handleOf(createGlobal(module, "ifunc", name, type, { ...options, addressSpace }, [target]));
  }

  get resolver(): Constant {
    return this.getOperand(0) as Constant;
  }

  setResolver(resolver: Constant): void {
    this.setOperand(0, resolver);
  }
}
