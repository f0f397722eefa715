// Every way to change IR, each as a function that picks its arguments and returns the call to make.

import * as ir from "sandbox-ir";
import type { Picker } from "./picker.js";

export type Edit = (p: Picker) => () => unknown;
type Arguments = (p: Picker, self: ir.Instruction & ir.GlobalValue) => unknown[];

const none: Arguments = () => [];
const flag: Arguments = (p) => [p.bool()];
const text: Arguments = (p) => [p.name()];
const index: Arguments = (p) => [p.int(3)];
const block: Arguments = (p) => [p.block()];
const maybeBlock: Arguments = (p) => [p.orNull(() => p.block())];
const instruction: Arguments = (p) => [p.instruction()];
const sibling: Arguments = (p, self) => [self instanceof ir.BasicBlock ? p.block() : p.instruction()];
const position: Arguments = (p) => [p.position()];
const pointer: Arguments = (p) => [p.constant()];
const maybePointer: Arguments = (p) => [p.orNull(() => p.constant())];
const alike: Arguments = (p, self) => [p.value(self.type)];
const indexAndBlock: Arguments = (p) => [p.int(2), p.block()];
const attachment: Arguments = (p) => [p.of(["prof", "note", "tbaa"]), p.orNull(() => p.tuple())];
const one =
  (...choices: unknown[]): Arguments =>
  (p) => [p.of(choices)];
const ordering = one("monotonic", "acquire", "seq_cst", null);
const fnAttribute = one("nounwind", "cold");
const valueAttribute = one("noundef", "inreg");
const paramAttribute: Arguments = (p, self) => [0, ...valueAttribute(p, self)];
const operand = (p: Picker, self: ir.User, count: number): unknown[] => {
  const i = p.int(count + 1);
  return [i, p.value(self.operands[i]?.type)];
};

/** The arguments of each editing method, whichever classes have it. */
export const METHODS: Readonly<Record<string, Arguments>> = {
  setName: text,
  replaceAllUsesWith: alike,
  replaceWith: alike,
  replaceUsesWithIf: (p, self) => [p.value(self.type), () => p.bool()],
  replaceUsesOfWith: (p, self) => {
    const from = p.of(self.operands);
    return [from, p.value(from.type)];
  },
  setOperand: (p, self) =>
    self instanceof ir.MDNode ? [p.int(2), p.orNull(() => p.tuple())] : operand(p, self, self.operands.length),
  set: (p, self) => [p.value((self as unknown as ir.Use).value.type)],
  swap: (p) => [p.a(ir.Use)],
  clone: none,
  eraseFromParent: none,
  removeFromParent: none,
  insert: position,
  moveTo: position,
  insertBefore: instruction,
  insertAfter: instruction,
  insertInto: (p) => [p.a(ir.IRFunction)],
  moveBefore: sibling,
  moveAfter: sibling,
  splitBefore: (p, self) => [p.of((self as unknown as ir.BasicBlock).instructions), p.name()],

  setFlag: (p, self) => [p.of([...self.allowedFlags, "nsw"]), p.bool()],
  setFlags: (p, self) => [self.allowedFlags.filter(() => p.bool())],
  setFastMathFlags: one([], ["nsz", "ninf"]),
  copyFlags: instruction,
  intersectFlags: instruction,
  dropPoisonGeneratingFlags: none,
  setHasNoUnsignedWrap: flag,
  setHasNoSignedWrap: flag,
  setIsExact: flag,
  setIsDisjoint: flag,
  setNonNeg: flag,
  setFast: flag,
  setIsInBounds: flag,
  setVolatile: flag,
  setWeak: flag,
  setCleanup: flag,
  setUsedWithInAlloca: flag,
  setSwiftError: flag,
  setAlignment: one(1, 8, 16, 3),
  setOrdering: ordering,
  setFailureOrdering: ordering,
  setSyncScope: text,
  setOperation: one("xor", "sub", "fadd"),
  setAllocatedType: (p) => [p.type()],
  setPredicate: one("eq", "ult", "oeq", "uno"),
  swapOperands: none,
  swapValues: none,
  swapSuccessors: none,
  commute: none,
  setMask: one([1, 2], [0, -1], [9, 9]),
  setCondition: (p, self) => [p.value(self.operands[0]?.type)],
  setTrueValue: alike,
  setFalseValue: alike,

  setSuccessor: indexAndBlock,
  setBranchWeights: (p, self) => [self.successors.map(() => p.int(9))],
  setDefaultDest: block,
  setNormalDest: block,
  setUnwindDest: maybeBlock,
  setIndirectDest: indexAndBlock,
  addCase: (p) => [ir.ConstantInt.get(p.context.i32, p.int(99)), p.block()],
  removeCase: index,
  addDestination: block,
  removeDestination: index,
  addHandler: block,
  removeHandler: index,
  addClause: pointer,
  setParentPad: (p) => [p.value(p.context.token)],
  setCatchPad: (p) => [p.a(ir.CatchPadInst)],
  setCleanupPad: (p) => [p.a(ir.CleanupPadInst)],
  addIncoming: (p, self) => [p.value(self.type), p.block()],
  setIncomingValue: (p, self) => [p.int(2), p.value(self.type)],
  setIncomingBlock: indexAndBlock,
  removeIncomingValue: (p) => [p.bool() ? p.int(2) : p.block()],
  removeIncomingValueIf: (p) => [() => p.bool()],
  replaceIncomingBlockWith: (p) => [p.block(), p.block()],

  setArgOperand: (p, self) => operand(p, self, 1),
  setCalledOperand: pointer,
  setCalledFunction: (p) => [p.a(ir.IRFunction)],
  setCallingConv: one("fastcc", "ccc", "nonsense"),
  setTailKind: one("tail", "musttail", null),
  setAttributes: (p, self) => {
    const set = ir.AttributeSet.of(p.some(2, () => p.of(["cold", "nounwind"])));
    return [self instanceof ir.GlobalVariable ? set : ir.AttributeList.EMPTY.withFn(set)];
  },
  addFnAttr: fnAttribute,
  removeFnAttr: fnAttribute,
  addRetAttr: valueAttribute,
  removeRetAttr: valueAttribute,
  addAttr: valueAttribute,
  removeAttr: valueAttribute,
  addParamAttr: paramAttribute,
  removeParamAttr: paramAttribute,

  setMetadata: attachment,
  addMetadata: attachment,
  setDebugLoc: (p) => [p.orNull(() => p.debug.location.withFields({ line: p.int(3) }))],
  setVariable: (p) => [p.of([p.debug.variable, p.debug.label])],
  setExpression: (p) => [
    ir.MDNode.getExpression(
      p.context,
      p.some(1, () => "DW_OP_deref"),
    ),
  ],
  setAssignId: (p) => [ir.MDNode.getDI(p.context, "DIAssignID", {})],
  setField: (p) => ["line", p.int(9)],
  setBody: (p) => [p.some(2, () => p.type()), p.bool()],

  setLinkage: one("internal", "weak", "external"),
  setVisibility: one("hidden", "default"),
  setDLLStorage: one("dllexport", null),
  setThreadLocalMode: one("localexec", null),
  setUnnamedAddr: one("unnamed_addr", null),
  setDSOLocal: flag,
  setPartition: text,
  setSection: text,
  setComdat: (p) => [p.orNull(() => ({ name: p.of(["x", "counter", "group"]), selection: p.of(["any", "largest"]) }))],
  setInitializer: (p, self) => [p.orNull(() => p.constant(self.valueType))],
  setConstant: flag,
  setExternallyInitialized: flag,
  setCodeModel: one("small", null),
  setSanitizerFlags: one([], ["no_sanitize_address"]),
  setAliasee: pointer,
  setResolver: pointer,
  setGC: one("shadow-stack", null),
  setPreferredAlignment: one(16, null),
  setPersonality: maybePointer,
  setPrefixData: maybePointer,
  setPrologueData: maybePointer,

  setLLVMVersion: one(22, 23),
  setSourceFileName: text,
  setTargetTriple: text,
  setInlineAsm: text,
  setDataLayout: one("e", "E-P1", "nonsense"),
  setNamedMetadata: (p) => [p.of(["notes", "more"]), p.orNull(() => p.some(2, () => p.tuple()))],
  getOrInsertFunction: (p) => [p.name(), signature(p)],
  getOrInsertIntrinsic: (p) => ["llvm.smax", [p.type()]],
};

export const signature = (p: Picker): ir.FunctionType =>
  ir.FunctionType.get(
    p.bool() ? p.context.void : p.type(),
    p.some(2, () => p.type()),
    p.oneIn(4),
  );

const EDITING_VERB =
  /^(set|add|remove|replace|erase|move|insert|swap|split|clone|copy|intersect|drop|commute|getOrInsert)([A-Z]|$)/;
const EDITABLE = [ir.Value, ir.Use, ir.Module, ir.DbgRecord, ir.MDNode, ir.StructType];
/** Private helpers whose names look like edits. */
const PRIVATE = ["replaceValues"];

/** One edit for each editing method of each exported class, found by reflection so that a new one cannot be missed. */
export function methodEdits(): Map<string, Edit> {
  const edits = new Map<string, Edit>();
  for (const [owner, type] of Object.entries(ir) as [string, typeof ir.Module][]) {
    if (!EDITABLE.some((base) => (type as unknown) === base || type.prototype instanceof base)) continue;
    for (const [name, { value }] of Object.entries(Object.getOwnPropertyDescriptors(type.prototype))) {
      if (typeof value !== "function" || !EDITING_VERB.test(name) || PRIVATE.includes(name)) continue;
      const pick = METHODS[name];
      if (pick === undefined) throw new Error(`${owner}.${name} has no entry in METHODS`);
      edits.set(`${owner}.${name}`, (p) => {
        const self = p.a<object>(type);
        const args = pick(p, self as never);
        if (name === "removeFromParent") p.remember(self);
        return () => Reflect.apply(Reflect.get(self, name), self, args);
      });
    }
  }
  return edits;
}
