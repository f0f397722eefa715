// Unwinding to landing pads. An exception's selector is the address of its type, which `llvm.eh.typeid.for` gives too.

import { type Instruction, type InvokeInst, LandingPadInst } from "sandbox-ir";
import type { CallSite, Frame, Op, Scope } from "./code.js";
import type { Machine } from "./machine.js";
import { type Lane, lanesOf, type Pointer, undefinedBehavior, unsupported } from "./values.js";

export interface Handler {
  /** It is a cleanup, or catches everything. */
  readonly takesAll: boolean;
  /** The registers of the types that it catches. */
  readonly types: readonly number[];
  readonly enter: Op;
}

export const selectorOf = (type: Lane): bigint => BigInt.asUintN(32, (type as Pointer).address ?? 0n);

export function compileHandler(invoke: InvokeInst, scope: Scope): Handler {
  const pad = invoke.unwindDest.instructions.find(({ opcode }) => opcode !== "phi");
  if (!(pad instanceof LandingPadInst) || pad.clauses.some(({ kind }) => kind === "filter"))
    return { takesAll: true, types: [], enter: () => unsupported("funclets and exception filters") };
  const types = pad.clauses.map(({ value }) => value);
  return {
    takesAll: pad.isCleanup || types.some(({ isNullValue }) => isNullValue),
    types: types.filter(({ isNullValue }) => !isNullValue).map((type) => scope.slot(type)),
    enter: scope.edge(invoke, 1),
  };
}

const selectorsOf = (site: CallSite | null, { registers }: Frame): bigint[] =>
  site?.handler?.types.map((slot) => selectorOf(registers[slot] as Lane)) ?? [];

/** The selectors with which a call could unwind without undefined behaviour. 0 stands for a type that no pad names. */
export function possibleSelectors(machine: Machine, call: CallSite): bigint[] {
  const selectors: bigint[] = [];
  let site: CallSite | null = call;
  for (let frame = machine.frame; frame !== null; site = frame.site, frame = frame.caller) {
    if (site?.neverUnwinds) return selectors;
    selectors.push(...selectorsOf(site, frame), ...(site?.handler?.takesAll ? [0n] : []));
    if (frame.code.neverUnwinds) return selectors;
  }
  return [...selectors, 0n];
}

/** Goes on at the nearest landing pad that takes the exception. `call` is null for a `resume`. */
export function unwind(machine: Machine, call: CallSite | null, exception: readonly Lane[]): void {
  machine.exception = exception;
  let site = call;
  for (let frame = machine.frame; frame !== null; site = frame.site, frame = machine.frame) {
    if (site?.neverUnwinds) undefinedBehavior("a nounwind call unwinds");
    if (site?.handler && (site.handler.takesAll || selectorsOf(site, frame).includes(exception[1] as bigint))) {
      site.handler.enter(machine, frame.registers, frame);
      return;
    }
    if (frame.code.neverUnwinds) undefinedBehavior(`${frame.code.ref} unwinds, though it is nounwind`);
    machine.pop(frame);
  }
  machine.hasUnwound = true;
}

/** For `landingpad` and `resume`. */
export function compileExceptional(inst: Instruction, scope: Scope): Op {
  const value = inst instanceof LandingPadInst ? inst : inst.getOperand(0);
  if (`${scope.shapes.of(value.type).lanes.map(({ type }) => type)}` !== "ptr,i32")
    unsupported(`exceptions of type ${value.type}`);
  const slot = scope.slot(value);
  if (value !== inst) return (machine, registers) => unwind(machine, null, lanesOf(registers[slot]));
  return (machine, registers) => {
    registers[slot] = machine.exception;
  };
}
