// Calls: to an intrinsic, to a body, to the small libc, or to the world outside.

import { AttributeList, type CallBase, CallInst, InlineAsm, InvokeInst, IRFunction, MetadataAsValue } from "sandbox-ir";
import { passingFloat } from "./arithmetic.js";
import type { CallSite, Code, Frame, Op, Scope } from "./code.js";
import { attributeConstraints, compileCheck, metadataConstraints, requireDefined } from "./constraints.js";
import { compileHandler } from "./exceptions.js";
import { compileAssumption, compileIntrinsic } from "./intrinsics.js";
import type { LibraryFunction } from "./libc/arguments.js";
import { libraryFunction } from "./libc/library.js";
import type { Machine } from "./machine.js";
import { conventionOf, metadataText } from "./markers.js";
import type { GlobalSymbol } from "./program.js";
import { type Lane, NOTHING, Pointer, type RuntimeValue, undefinedBehavior, unsupported } from "./values.js";

/** A `noalias` parameter's promise is not checked, so note where it could be broken. */
function noteAliasing(machine: Machine, code: Code, args: readonly RuntimeValue[]): void {
  const objects = args.map((arg) => (arg instanceof Pointer ? arg.object : null));
  for (const [i, { attributes }] of code.parameters.entries()) {
    const object = objects[i];
    if (object === null || !attributes.has("noalias")) continue;
    if (!object.isLocal || objects.some((other, j) => j !== i && other === object))
      machine.doubts.allow(`a noalias parameter of ${code.ref}`);
  }
}

/** A tail call may not access its caller's slots, except to copy them. */
function hideSlots({ allocas }: Frame, { attributes }: CallSite, args: readonly RuntimeValue[]): void {
  for (const object of allocas) object.isHidden = true;
  for (const [i, arg] of args.entries())
    if (arg instanceof Pointer && arg.object !== null && attributes.param(i).has("byval")) arg.object.isHidden = false;
}

/** Whether a rewrite may take the callee for the library function of its name. */
function isBuiltin(call: CallBase): boolean {
  const { fn } = (call.function as IRFunction).attributes;
  const isOff = ["no-builtins", `no-builtin-${call.calledFunction?.name}`].some((key) => fn.getString(key) !== null);
  return !isOff && (!call.hasFnAttr("nobuiltin") || call.hasFnAttr("builtin"));
}

type LibraryLookup = (symbol: GlobalSymbol, machine: Machine) => LibraryFunction | null;

/** Remembers the last callee, since most calls have only one. */
function libraryLookup(site: CallSite, isKnown: boolean): LibraryLookup {
  let last: { name: string; isTest: boolean; found: LibraryFunction | null } | null = null;
  return ({ name }, machine) => {
    const { isTest } = machine.world;
    if (isTest && !isKnown) return null;
    if (last?.name !== name || last.isTest !== isTest)
      last = { name, isTest, found: libraryFunction(name, site, machine) };
    return last.found;
  };
}

/** Returns null if it entered a body, whose return finishes the call, or if the callee unwound. */
function dispatch(
  machine: Machine,
  target: Lane,
  site: CallSite,
  args: readonly RuntimeValue[],
  lookUp: LibraryLookup,
): RuntimeValue | null {
  const pointer = requireDefined(machine, target, "the callee") as Pointer;
  const object = pointer.object ?? machine.memory.recover(pointer.address);
  if (object?.kind === "buffer") {
    return machine.world.call({ key: `${pointer}`, ref: `${pointer}`, symbol: null }, site, args, machine);
  }
  const symbol = object?.symbol;
  if (!symbol?.callee || pointer.address !== object?.origin)
    undefinedBehavior(`call of ${pointer}, which is no function`);
  if (symbol.callee.isDefined && machine.world.enters(symbol)) {
    const code = machine.program.code(symbol.global);
    if (code.type !== site.type) unsupported(`a call of ${symbol.ref} with another type than its own`);
    if (machine.world.isTest) noteAliasing(machine, code, args);
    if (site.convention !== code.convention && !code.type.isVarArg)
      machine.doubts.breaks(`a call of ${symbol.ref} passes values in another way than it takes them`);
    machine.enter(code, args, site);
    return null;
  }
  const known = symbol.callee.isDefined ? null : lookUp(symbol, machine);
  if (known !== null) return known(machine, args as readonly Lane[], site);
  return machine.world.call({ key: symbol.key, ref: symbol.ref, symbol }, site, args, machine);
}

export function compileCall(inst: CallBase, scope: Scope): Op {
  if (inst.opcode === "callbr") unsupported("callbr");
  const { shapes } = scope;
  const { attributes, calledOperand, calledFunction } = inst;
  const intrinsic = calledFunction?.isIntrinsic ? calledFunction : null;
  if (intrinsic?.name === "llvm.assume") return compileAssumption(inst, scope);
  const declared = calledFunction?.attributes ?? AttributeList.EMPTY;
  // The outside sees the inputs of bundles as it sees arguments.
  const operands = [...inst.args, ...inst.bundles.flatMap(({ inputs }) => inputs)];
  const isData = operands.map(({ type }) => type.kind !== "metadata" && type.kind !== "token");
  const argShapes = operands.map(({ type }, i) => shapes.of(isData[i] ? type : type.context.void));
  const slots = operands.map((operand, i) => (isData[i] ? scope.slot(operand) : -1));
  const checks = argShapes.map((shape, i) =>
    compileCheck([attributes.param(i), declared.param(i)].map(attributeConstraints), shape, `argument ${i + 1}`),
  );
  const resultShape = shapes.of(inst.type);
  const promises = [
    attributeConstraints(attributes.ret),
    attributeConstraints(declared.ret),
    metadataConstraints(inst),
  ];
  const check = compileCheck(promises, resultShape, "the call's result", true);
  const modelled = intrinsic === null ? null : compileIntrinsic(intrinsic, inst, shapes);
  const pass = modelled === null ? passingFloat(inst.type, inst.flags, shapes) : null;
  const to = scope.slot(inst);
  // Nothing here unwinds, so an invoke always goes on at its normal destination.
  const next = inst.isTerminator ? scope.edge(inst, 0) : null;
  const neverReturns = inst.hasFnAttr("noreturn");
  const isTail = inst instanceof CallInst && (inst.tailKind === "tail" || inst.tailKind === "musttail");
  const extras = [
    ...inst.bundles.map(({ tag }) => tag),
    ...inst.args.flatMap((arg) => (arg instanceof MetadataAsValue ? metadataText(arg.metadata) : [])),
  ];
  const site: CallSite = {
    type: inst.functionType,
    attributes,
    argShapes,
    resultShape,
    convention: conventionOf(inst.callingConv, attributes, declared),
    extras: extras.join(),
    neverUnwinds: inst.hasFnAttr("nounwind") || (calledOperand instanceof InlineAsm && !calledOperand.canThrow),
    willReturn: inst.hasFnAttr("willreturn"),
    maySetErrno: [attributes, declared].every(({ fn }) => fn.get("memory")?.effects.errnomem.includes("write") ?? true),
    handler: inst instanceof InvokeInst ? compileHandler(inst, scope) : null,
    finish(machine, frame, result) {
      if (isTail) for (const object of frame.allocas) object.isHidden = false;
      if (neverReturns) undefinedBehavior("a noreturn call returns");
      const value = pass === null ? result : pass(machine, result);
      frame.registers[to] = check === null ? value : check(machine, value);
      next?.(machine, frame.registers, frame);
    },
  };
  const asm =
    calledOperand instanceof InlineAsm ? { key: `${calledOperand}`, ref: "inline assembly", symbol: null } : null;
  const isDispatched = asm === null && (modelled === null || inst.intrinsicID === "llvm.va_start");
  const callee = isDispatched ? scope.slot(calledOperand) : -1;
  const isMismatched = calledOperand instanceof IRFunction && calledOperand.callingConv !== inst.callingConv;
  if (isMismatched && !calledOperand.isDeclaration)
    undefinedBehavior(`the call's convention is not that of ${calledOperand.ref}`);
  const lookUp = libraryLookup(site, isBuiltin(inst));
  const volatile = inst.isVolatile
    ? ({ kind: "volatile access", text: `makes a volatile ${inst.intrinsicID}`, shapes: argShapes } as const)
    : null;

  return (machine, registers, frame) => {
    const args = slots.map((slot, i) =>
      slot < 0 ? NOTHING : (checks[i]?.(machine, registers[slot]) ?? registers[slot]),
    );
    if (isTail && machine.world.isTest) hideSlots(frame, site, args);
    if (volatile !== null) machine.world.observe({ ...volatile, args }, machine);
    const result =
      asm === null
        ? (modelled?.(machine, args, frame) ?? dispatch(machine, registers[callee] as Lane, site, args, lookUp))
        : machine.world.call(asm, site, args, machine);
    if (result !== null) site.finish(machine, frame, result);
  };
}
