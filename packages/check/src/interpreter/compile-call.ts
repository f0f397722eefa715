// Calls: to an intrinsic, to a body, to the small libc, or to the world outside.

import { AttributeList, type CallBase, InlineAsm, IRFunction } from "sandbox-ir";
import { passingFloat } from "./arithmetic.js";
import type { CallSite, Code, Op, Scope } from "./code.js";
import { uncheckedMetadata } from "./compile-access.js";
import { attributeConstraints, compileCheck, metadataConstraints, requireDefined } from "./constraints.js";
import { compileAssumption, compileIntrinsic } from "./intrinsics.js";
import { libraryFunction } from "./libc.js";
import type { Machine } from "./machine.js";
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

/** Returns null if it entered a body, whose return finishes the call. */
function dispatch(machine: Machine, target: Lane, site: CallSite, args: readonly RuntimeValue[]): RuntimeValue | null {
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
    machine.enter(code, args, site);
    return null;
  }
  const known = symbol.callee.isDefined ? null : libraryFunction(symbol.name, site);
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
  const isData = inst.args.map(({ type }) => type.kind !== "metadata");
  const argShapes = inst.args.map(({ type }, i) => shapes.of(isData[i] ? type : type.context.void));
  const slots = inst.args.map((arg, i) => (isData[i] ? scope.slot(arg) : -1));
  const checks = argShapes.map((shape, i) =>
    compileCheck([attributes.param(i), declared.param(i)].map(attributeConstraints), shape, `argument ${i + 1}`),
  );
  const resultShape = shapes.of(inst.type);
  const promises = [
    attributeConstraints(attributes.ret),
    attributeConstraints(declared.ret),
    metadataConstraints(inst),
  ];
  const check = compileCheck(promises, resultShape, "the call's result");
  const modelled = intrinsic === null ? null : compileIntrinsic(intrinsic, inst, shapes);
  const pass = modelled === null ? passingFloat(inst.type, inst.flags, shapes) : null;
  const to = scope.slot(inst);
  // Nothing here unwinds, so an invoke always goes on at its normal destination.
  const next = inst.isTerminator ? scope.edge(inst, 0) : null;
  const neverReturns = inst.hasFnAttr("noreturn");
  const unchecked = uncheckedMetadata(inst);
  const site: CallSite = {
    type: inst.functionType,
    attributes,
    argShapes,
    resultShape,
    hasExtras: inst.bundles.length > 0 || isData.includes(false),
    finish(machine, frame, result) {
      if (neverReturns) undefinedBehavior("a noreturn call returns");
      const value = pass === null ? result : pass(machine, result);
      frame.registers[to] = check === null ? value : check(machine, value);
      next?.(machine, frame.registers, frame);
    },
  };
  const asm =
    calledOperand instanceof InlineAsm ? { key: `${calledOperand}`, ref: "inline assembly", symbol: null } : null;
  const callee = asm === null && modelled === null ? scope.slot(calledOperand) : -1;
  const isMismatched = calledOperand instanceof IRFunction && calledOperand.callingConv !== inst.callingConv;
  if (isMismatched && !calledOperand.isDeclaration)
    undefinedBehavior(`the call's convention is not that of ${calledOperand.ref}`);

  return (machine, registers, frame) => {
    const args = slots.map((slot, i) =>
      slot < 0 ? NOTHING : (checks[i]?.(machine, registers[slot]) ?? registers[slot]),
    );
    if (unchecked !== null) machine.doubts.allow(unchecked);
    let result: RuntimeValue | null;
    if (modelled !== null) result = modelled(machine, args, frame);
    else if (asm === null) result = dispatch(machine, registers[callee] as Lane, site, args);
    else {
      machine.doubts.note(asm.ref);
      result = machine.world.call(asm, site, args, machine);
    }
    if (result !== null) site.finish(machine, frame, result);
  };
}
