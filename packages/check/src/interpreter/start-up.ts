// What a C runtime does before `main`.

import { AttributeList, type Constant, type ConstantInt, FunctionType, IRFunction, type Type } from "sandbox-ir";
import type { CallSite } from "./code.js";
import type { Contents } from "./contents.js";
import type { Machine } from "./machine.js";
import type { MemoryObject } from "./memory-object.js";
import { NULL, type Pointer, type RuntimeValue, unsupported } from "./values.js";

export function commandLine({ memory, program }: Machine, words: readonly string[], pointerType: Type): RuntimeValue[] {
  const shape = program.shapes.of(pointerType);
  const place = (name: string, size: number, fill: (contents: Contents) => void): Pointer => {
    const pointer = memory.allocate("stack", name, size);
    fill((pointer.object as MemoryObject).contents);
    return pointer;
  };
  const strings = words.map((word, i) => {
    const bytes = new TextEncoder().encode(`${word}\0`);
    return place(`argv[${i}]`, bytes.length, (contents) => contents.setBytes(0, bytes));
  });
  const argv = place("argv", (words.length + 1) * shape.size, (contents) => {
    for (const [i, pointer] of [...strings, NULL].entries()) contents.writeLane(i * shape.size, shape.size, pointer);
  });
  return [BigInt(words.length), argv];
}

/** Whether a function has the parameters of C's `main(argc, argv)`. */
export function takesCommandLine({ name, functionType: { params } }: IRFunction): boolean {
  return name === "main" && params.length === 2 && params[0].isInteger && params[1].isPointer;
}

/** Puts the module's constructors on top of `main`, so that they run first, by priority. */
export function enterConstructors(machine: Machine): void {
  const { module, shapes } = machine.program;
  const entriesOf = (name: string): Constant[] =>
    (module.getGlobalVariable(name)?.initializer?.operands ?? []) as Constant[];
  if (entriesOf("llvm.global_dtors").length > 0) unsupported("global destructors");
  const type = FunctionType.get(module.context.void);
  const site: CallSite = {
    type,
    attributes: AttributeList.EMPTY,
    argShapes: [],
    resultShape: shapes.of(type.returnType),
    convention: "",
    extras: "",
    neverUnwinds: true,
    willReturn: false,
    maySetErrno: true,
    handler: null,
    finish() {},
  };
  const priority = (entry: Constant): number => Number((entry.getAggregateElement(0) as ConstantInt).zextValue);
  for (const entry of entriesOf("llvm.global_ctors")
    .sort((a, b) => priority(a) - priority(b))
    .reverse()) {
    const fn = entry.getAggregateElement(1);
    if (fn instanceof IRFunction && fn.functionType === type) machine.enter(machine.program.code(fn), [], site);
    else if (!fn?.isNullValue) unsupported(`the global constructor ${fn?.ref}`);
  }
}
