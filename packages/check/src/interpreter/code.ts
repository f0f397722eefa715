// The compiled form of a function: one closure per instruction, over an array of registers.

import type { AttributeList, AttributeSet, FunctionType, GlobalValue, Instruction, Value } from "sandbox-ir";
import type { Thunk } from "./constants.js";
import type { Check } from "./constraints.js";
import type { Handler } from "./exceptions.js";
import type { Machine } from "./machine.js";
import type { BodyMarkers } from "./markers.js";
import type { MemoryObject } from "./memory-object.js";
import type { Shape, Shapes } from "./shape.js";
import type { RuntimeValue, Stop } from "./values.js";

export type Op = (machine: Machine, registers: RuntimeValue[], frame: Frame) => void;

export interface Parameter {
  readonly ref: string;
  readonly shape: Shape;
  readonly attributes: AttributeSet;
  readonly check: Check | null;
  /** The size and alignment of the copy that a `byval` parameter gets. */
  readonly copy: { readonly size: number; readonly alignment: number } | null;
}

export interface Code {
  readonly ref: string;
  readonly type: FunctionType;
  readonly attributes: AttributeList;
  readonly convention: string;
  readonly neverUnwinds: boolean;
  readonly willReturn: boolean;
  /** Null if it cannot be entered. */
  readonly markers: BodyMarkers | null;
  /** Some of its float arithmetic may be regrouped or approximated. */
  readonly isRelaxed: boolean;
  /** About what the host needs for one frame, in bytes. */
  readonly frameBytes: number;
  /** They take the first registers. */
  readonly parameters: readonly Parameter[];
  /** Phis have none: they are moves on the edges. */
  readonly ops: readonly Op[];
  readonly instructions: readonly Instruction[];
  readonly slots: ReadonlyMap<Value, number>;
  /** The registers on entry, with the constants that are the same in every run. */
  readonly registers: readonly RuntimeValue[];
  /** The constants that mention a global, each with its register. */
  readonly constants: readonly (readonly [number, Thunk])[];
  readonly references: ReadonlySet<GlobalValue>;
  /** Why it cannot be entered. */
  readonly problem: Stop | null;
}

export interface Frame {
  readonly code: Code;
  readonly registers: RuntimeValue[];
  readonly caller: Frame | null;
  /** The call that made it. */
  readonly site: CallSite | null;
  /** The arguments past the parameters. */
  readonly varargs: readonly RuntimeValue[];
  readonly stackTop: number;
  readonly allocas: MemoryObject[];
  /** The next op. */
  pc: number;
}

export interface CallSite {
  readonly type: FunctionType;
  readonly attributes: AttributeList;
  readonly argShapes: readonly Shape[];
  readonly resultShape: Shape;
  /** How values are passed, as text. */
  readonly convention: string;
  /** The tags of its operand bundles and its metadata arguments, whose meaning is not modelled. */
  readonly extras: string;
  readonly neverUnwinds: boolean;
  readonly willReturn: boolean;
  readonly maySetErrno: boolean;
  /** Where an `invoke` unwinds to. */
  readonly handler: Handler | null;
  /** Gives the caller the result, and goes on after the call. */
  finish(machine: Machine, frame: Frame, result: RuntimeValue): void;
}

/** What compiling one instruction needs from the function around it. */
export interface Scope {
  readonly shapes: Shapes;
  /** The register of a value. Constants get one too. */
  slot(value: Value): number;
  /** Takes the edge from the instruction's block to a successor. */
  edge(from: Instruction, successor: number): Op;
}
