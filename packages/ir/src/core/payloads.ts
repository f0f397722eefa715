// What a node's `data` holds, and how its operands are laid out.
//
//   int, fp, byte     the bits, as an unsigned bigint       string          one character per byte
//   alloca            the allocated Type; [count]           icmp, fcmp      the Predicate
//   shufflevector     the mask, with -1 for poison          *value          the indices
//   br                [dest] or [condition, true, false]    switch          [value, default, (case, dest)*]
//   phi               [(value, block)*]                     store           [value, pointer]
//   calls             [args, bundle operands, dests, callee]
//   catchswitch       [parent pad, unwind dest?, handlers]  *pad            [parent pad, args]
//   cleanupret        [pad, unwind dest?]                   catchret        [pad, dest]
//   function          [personality?, prefix?, prologue?]    variable        [initializer?]
//   aggregate         the TableData of a long one, or the bytes of a packed array
//   metadata          the Metadata; a ValueAsMetadata's value is the one weak operand

import { AttributeList } from "../attributes/attribute-list.js";
import { AttributeSet } from "../attributes/attribute-set.js";
import type { MDNode } from "../metadata/metadata.js";
import type { SourceText } from "../text/source-text.js";
import type { DataLayout } from "../types/data-layout.js";
import type { FunctionType } from "../types/derived-types.js";
import type { Type } from "../types/type.js";
import type { LLVMVersion } from "../versions/version.js";
import { type Edge, moduleOf, type Node, operandsOf } from "./node.js";

export const ORDERINGS = ["unordered", "monotonic", "acquire", "release", "acq_rel", "seq_cst"] as const;
export type AtomicOrdering = (typeof ORDERINGS)[number];

export const RMW_OPERATIONS = [
  ...["xchg", "add", "sub", "and", "nand", "or", "xor", "max", "min", "umax", "umin"],
  ...["fadd", "fsub", "fmax", "fmin", "fmaximum", "fminimum", "fmaximumnum", "fminimumnum"],
  ...["uinc_wrap", "udec_wrap", "usub_cond", "usub_sat"],
] as const;
export type AtomicRMWOperation = (typeof RMW_OPERATIONS)[number];

/** Of a fence, `cmpxchg` or `atomicrmw`, and of a load or store unless it is null for not atomic. */
export interface AtomicData {
  readonly ordering: AtomicOrdering;
  /** The empty string is the whole system. */
  readonly syncScope: string;
  readonly failureOrdering: AtomicOrdering | null;
  readonly operation: AtomicRMWOperation | null;
}

export interface GepData {
  readonly sourceType: Type;
  /** Only a constant expression has one. */
  readonly inRange: readonly [bigint, bigint] | null;
}

export type TailKind = "tail" | "musttail" | "notail";

export interface BundleShape {
  readonly tag: string;
  readonly count: number;
}

export interface CallData {
  readonly functionType: FunctionType;
  /** LLVM's number for it; see calling-conventions.ts. */
  readonly callingConv: number;
  readonly tailKind: TailKind | null;
  readonly attributes: AttributeList;
  readonly numArgs: number;
  readonly bundles: readonly BundleShape[];
}

export interface InlineAsmData {
  readonly asm: string;
  readonly constraints: string;
  readonly sideEffects: boolean;
  readonly alignStack: boolean;
  readonly intelDialect: boolean;
  readonly canThrow: boolean;
}

export const RECORD_KINDS = ["value", "declare", "declare_value", "assign", "label"] as const;
export type DbgRecordKind = (typeof RECORD_KINDS)[number];

/** A record's operands are its location values, and then the address of an `assign` if that is a value. */
export interface RecordData {
  readonly kind: DbgRecordKind;
  /** One operand, a `!DIArgList` of them, or a node such as `!{}`. A label has null. */
  readonly location: "value" | "list" | MDNode | null;
  /** The variable, or the label. */
  readonly variable: MDNode;
  readonly expression: MDNode | null;
  readonly assignId: MDNode | null;
  readonly address: "value" | MDNode | null;
  readonly addressExpression: MDNode | null;
}

export const LINKAGES = [
  ...["external", "private", "internal", "available_externally", "linkonce", "linkonce_odr"],
  ...["weak", "weak_odr", "common", "appending", "extern_weak"],
] as const;
export type Linkage = (typeof LINKAGES)[number];
export const VISIBILITIES = ["default", "hidden", "protected"] as const;
export type Visibility = (typeof VISIBILITIES)[number];
export const DLL_STORAGES = ["dllimport", "dllexport"] as const;
export type DLLStorage = (typeof DLL_STORAGES)[number];
export const THREAD_LOCAL_MODES = ["generaldynamic", "localdynamic", "initialexec", "localexec"] as const;
export type ThreadLocalMode = (typeof THREAD_LOCAL_MODES)[number];
export const UNNAMED_ADDRS = ["unnamed_addr", "local_unnamed_addr"] as const;
export type UnnamedAddr = (typeof UNNAMED_ADDRS)[number];
export const CODE_MODELS = ["tiny", "small", "kernel", "medium", "large"] as const;
export type CodeModel = (typeof CODE_MODELS)[number];
export const SANITIZER_FLAGS = [
  "no_sanitize_address",
  "no_sanitize_hwaddress",
  "sanitize_memtag",
  "sanitize_address_dyninit",
] as const;
export type SanitizerFlag = (typeof SANITIZER_FLAGS)[number];
export const COMDAT_SELECTIONS = ["any", "exactmatch", "largest", "nodeduplicate", "samesize"] as const;

/** Globals whose comdats have one name are in one group. */
export interface Comdat {
  readonly name: string;
  readonly selection: (typeof COMDAT_SELECTIONS)[number];
}

export interface GlobalData {
  readonly valueType: Type;
  readonly linkage: Linkage;
  readonly visibility: Visibility;
  readonly dllStorage: DLLStorage | null;
  readonly threadLocal: ThreadLocalMode | null;
  readonly unnamedAddr: UnnamedAddr | null;
  readonly dsoLocal: boolean;
  readonly partition: string;
  readonly section: string;
  readonly comdat: Comdat | null;
  readonly alignment: number | null;
  // Of variables:
  readonly isConstant: boolean;
  readonly externallyInitialized: boolean;
  readonly codeModel: CodeModel | null;
  readonly sanitizer: readonly SanitizerFlag[];
  readonly variableAttributes: AttributeSet;
  // Of functions:
  readonly callingConv: number;
  readonly attributes: AttributeList;
  readonly gc: string | null;
  readonly preferredAlignment: number | null;
}

export type Draft<Data> = { -readonly [Key in keyof Data]: Data[Key] };

export function newGlobalData(valueType: Type): Draft<GlobalData> {
  return {
    valueType,
    linkage: "external",
    visibility: "default",
    dllStorage: null,
    threadLocal: null,
    unnamedAddr: null,
    dsoLocal: false,
    partition: "",
    section: "",
    comdat: null,
    alignment: null,
    isConstant: false,
    externallyInitialized: false,
    codeModel: null,
    sanitizer: [],
    variableAttributes: AttributeSet.EMPTY,
    callingConv: 0,
    attributes: AttributeList.EMPTY,
    gc: null,
    preferredAlignment: null,
  };
}

export function hasLocalLinkage({ linkage }: GlobalData): boolean {
  return linkage === "private" || linkage === "internal";
}

/** Whether `dso_local` goes without saying. */
export function isImplicitlyDsoLocal(data: GlobalData): boolean {
  return hasLocalLinkage(data) || (data.visibility !== "default" && data.linkage !== "extern_weak");
}

/** The bits of a function's `flags` that say which optional operands it has. */
export const FUNCTION_SLOTS = { personality: 1, prefix: 2, prologue: 4 } as const;
export type FunctionSlot = keyof typeof FUNCTION_SLOTS;

/** The index that an optional operand of a function has, or would have. */
export function slotIndex(fn: Node, slot: FunctionSlot): number {
  return SLOT_BITS.filter((bit) => bit < FUNCTION_SLOTS[slot] && (fn.flags & bit) !== 0).length;
}

const SLOT_BITS = Object.values(FUNCTION_SLOTS);

export function slotValue(fn: Node, slot: FunctionSlot): Node | null {
  return (fn.flags & FUNCTION_SLOTS[slot]) === 0 ? null : fn.operands[slotIndex(fn, slot)].value;
}

/** Assembly at the level of a module. A property that is not stated is empty. */
export interface InlineAsmBlock {
  /** Each line ends in a newline. */
  readonly text: string;
  readonly targetFeatures: string;
  readonly targetCPU: string;
}

/** Adds a line or more of assembly. As in LLVM, it joins the last block if that has the same properties. */
export function appendAsm(blocks: InlineAsmBlock[], { text, targetFeatures, targetCPU }: InlineAsmBlock): void {
  const last = blocks.at(-1);
  const continues = last?.targetFeatures === targetFeatures && last.targetCPU === targetCPU;
  if (text === "" && !continues) return;
  const lines = text.endsWith("\n") ? text : `${text}\n`;
  const before = continues ? (blocks.pop() as InlineAsmBlock).text : "";
  blocks.push(Object.freeze({ text: before + lines, targetFeatures, targetCPU }));
}

export interface ModuleData {
  readonly llvmVersion: LLVMVersion;
  readonly sourceFileName: string;
  readonly triple: string;
  readonly dataLayout: DataLayout;
  readonly asm: readonly InlineAsmBlock[];
  readonly namedMetadata: ReadonlyMap<string, readonly MDNode[]>;
  /** The text that it was parsed from, which nodes' positions refer to. */
  readonly source: SourceText | null;
}

export const atomicData = (node: Node): AtomicData | null => node.data as AtomicData | null;
export const gepData = (node: Node): GepData => node.data as GepData;
export const callData = (node: Node): CallData => node.data as CallData;
export const recordData = (node: Node): RecordData => node.data as RecordData;
export const globalData = (node: Node): GlobalData => node.data as GlobalData;
export const signatureOf = (fn: Node): FunctionType => globalData(fn).valueType as FunctionType;
export const moduleData = (node: Node): ModuleData => node.data as ModuleData;
export const asmData = (node: Node): InlineAsmData => node.data as InlineAsmData;
export const indicesOf = (node: Node): readonly number[] => node.data as readonly number[];
export const bitsOf = (node: Node): bigint => node.data as bigint;

export function isCall({ op }: Node): boolean {
  return op.format === "call" || op.format === "invoke" || op.format === "callbr";
}

export function calleeOf(call: Node): Node {
  return call.operands[call.operands.length - 1].value;
}

/** Whether a use is the callee of a call. */
export function isCallee({ user, index }: Edge): boolean {
  return index === user.operands.length - 1 && isCall(user);
}

/** The index of the first destination of an `invoke` or `callbr`. */
export function firstDestIndex(call: Node): number {
  const { numArgs, bundles } = callData(call);
  return bundles.reduce((index, bundle) => index + bundle.count, numArgs);
}

export function argumentsOf(call: Node): Node[] {
  return operandsOf(call).slice(0, callData(call).numArgs);
}

export interface Bundle {
  readonly tag: string;
  readonly inputs: readonly Node[];
}

export function bundlesOf(call: Node): Bundle[] {
  const { bundles, numArgs } = callData(call);
  let end = numArgs;
  return bundles.map(({ tag, count }) => {
    end += count;
    return { tag, inputs: call.operands.slice(end - count, end).map((edge) => edge.value) };
  });
}

export function bundleInputs(call: Node, tag: string): readonly Node[] | null {
  return bundlesOf(call).find((bundle) => bundle.tag === tag)?.inputs ?? null;
}

export function isDeclaration({ kind, first, operands }: Node): boolean {
  return kind === "function" ? first === null : kind === "variable" && operands.length === 0;
}

/** The version of the module that holds a node. Outside any module it is 22. */
export function versionAround(node: Node): LLVMVersion {
  const module = moduleOf(node);
  return module === null ? 22 : moduleData(module).llvmVersion;
}
