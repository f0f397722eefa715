// Makes a region runnable as a function: its inputs are the parameters, and it returns a struct of the exit that
// it took, that exit's outputs, and the function's own result. The ops are those of the whole function.

import { AttributeList, AttributeSet, FunctionType, StructType } from "sandbox-ir";
import type { Code, Op, Parameter } from "../interpreter/code.js";
import { attributeConstraints, compileCheck } from "../interpreter/constraints.js";
import type { MemoryObject } from "../interpreter/memory-object.js";
import { type Lane, lanesOf, type Pointer } from "../interpreter/values.js";
import type { Subject } from "../judging/subject.js";
import type { Item } from "./outline.js";
import type { Probe } from "./probe.js";
import { type RegionSide, reachedFrom } from "./regions.js";

/** Whether an argument that was dereferenceable on entry may have been freed by the start of a region. */
function mayHaveFreed({ version: { subject }, start }: RegionSide): boolean {
  const { fn } = subject.code.attributes;
  if (subject.program.llvmVersion === 22 || fn.has("nofree")) return false;
  const before = reachedFrom(start.predecessors, ({ predecessors }) => predecessors);
  return [...before].some(({ body }) => body.some(({ mayFree }) => mayFree));
}

/** Whether a region may get to an object by another pointer than its own: one in memory, or a live phi. */
function hasOtherRoute(object: Item, { version, start, inputs }: RegionSide): boolean {
  if (object.escapes && start !== version.outline.blocks[0]) return true;
  const basesOf = ({ type, isPure, operation, operands }: Item): Item[] =>
    type.isPtrOrPtrVector && (isPure || operation === "phi") ? operands : [];
  return reachedFrom(inputs.flatMap(basesOf), basesOf).has(object);
}

/** Whether an attribute of an argument says the same of a region as of its function. */
function holdsInRegion(kind: string, argument: Item, side: RegionSide): boolean {
  if (kind === "noalias" || kind === "byval") return !hasOtherRoute(argument, side);
  if (kind === "dead_on_return") return side.exits.length === 0;
  return !kind.startsWith("dereferenceable") || !mayHaveFreed(side);
}

function parameterFor(item: Item, side: RegionSide): Parameter {
  const { subject, outline } = side.version;
  const argument = subject.code.parameters[outline.args.indexOf(item)];
  if (argument !== undefined) {
    const { ref, shape } = argument;
    const attributes = argument.attributes.filter(({ kind }) => holdsInRegion(kind, item, side));
    // The copy of a `byval` argument has been made, and is memory that the region shares with the rest.
    return { ref, shape, attributes, check: compileCheck([attributeConstraints(attributes)], shape, ref), copy: null };
  }
  const shape = subject.program.shapes.of(item.type);
  let attributes = AttributeSet.of([]);
  if (item.slot !== null) {
    const { size, alignment } = item.slot;
    attributes = attributes.with("noundef", "nonnull", "writable", { kind: "align", value: alignment });
    if (size > 0) attributes = attributes.with({ kind: "dereferenceable", bytes: BigInt(size) });
    if (!item.escapes && !hasOtherRoute(item, side)) attributes = attributes.with("noalias", "dead_on_unwind");
  }
  const ref = `%${item.name}`;
  return { ref, shape, attributes, check: compileCheck([attributeConstraints(attributes)], shape, ref), copy: null };
}

/** What the function promises about memory. Any pointer that is live in a region may be its argument, so those are free. */
function attributesFor({ attributes }: Code): AttributeList {
  let kept = AttributeList.EMPTY;
  for (const kind of ["nofree", "nosync"] as const) if (attributes.fn.has(kind)) kept = kept.with("fn", kind);
  const memory = attributes.fn.get("memory");
  if (memory === null) return kept;
  return kept.with("fn", { ...memory, effects: { ...memory.effects, argmem: "readwrite" } });
}

export function regionSubject(side: RegionSide, probe: Probe): Subject {
  const { version, start, blocks, inputs, recomputed, exits } = side;
  const { program, code } = version.subject;
  const { context } = program.module;
  const registerOf = ({ value }: Item): number => code.slots.get(value) ?? code.slots.size;
  const laneCount = ({ type }: Item): number => program.shapes.of(type).lanes.length;
  const outputs = [...new Set(exits.flatMap((exit) => exit.outputs))];
  const returned = code.type.returnType.isVoid ? [] : [code.type.returnType];
  const resultType = StructType.get(context, [context.i32, ...outputs.map(({ type }) => type), ...returned]);
  const resultLanes = program.shapes.of(resultType).lanes.length;
  const blank = (exit: number): Lane[] => new Array<Lane>(resultLanes).fill("poison").with(0, BigInt(exit));
  const offsets = new Map<Item, number>();
  let returnedAt = 1;
  for (const output of outputs) {
    offsets.set(output, returnedAt);
    returnedAt += laneCount(output);
  }

  const ops = [...code.ops];
  const slots = new Set(inputs.filter(({ slot }) => slot !== null));
  for (const item of blocks.flatMap(({ body }) => body)) {
    const op = code.ops[item.op];
    if (slots.has(item)) ops[item.op] = () => {};
    else if (item.operation.startsWith("llvm.lifetime.") && slots.has(item.operands[0])) {
      const [register, starts] = [registerOf(item.operands[0]), item.operation === "llvm.lifetime.start"];
      ops[item.op] = ({ memory }, registers) => {
        const object = (registers[register] as Pointer).object as MemoryObject;
        memory.forget(object);
        object.alive = starts;
      };
    } else if (item.operation === "ret") {
      ops[item.op] = (machine, registers, frame) => {
        op(machine, registers, frame);
        machine.result = [...blank(exits.length).slice(0, returnedAt), ...lanesOf(machine.result)];
      };
    }
  }
  // The start may be an exit too, so its first op is taken before the exits replace theirs.
  const first = start.body[0].op;
  const begin = probe.instrumented({ ...code, ops }).ops[first];
  const leavers = new Map<number, Op>();
  for (const [index, exit] of exits.entries()) {
    leavers.set(exit.block.body[0].op, (machine, registers, frame) => {
      const result = blank(index);
      for (const output of exit.outputs)
        for (const [i, lane] of lanesOf(registers[registerOf(output)]).entries())
          result[(offsets.get(output) as number) + i] = lane;
      // The function goes on, so its slots live on too.
      frame.allocas.splice(0, slots.size);
      machine.leave(frame, result);
    });
  }
  const probed = probe.instrumented({ ...code, ops }, leavers);

  // Each constant places a global in every run, and a region needs few of them.
  const running = [
    ...recomputed,
    ...blocks.flatMap((block) => [...block.body, ...block.successors.flatMap(({ phis }) => phis)]),
  ];
  const used = new Set(running.flatMap(({ uses }) => uses.map((value) => code.slots.get(value))));
  const constants = code.constants.filter(([register]) => used.has(register));

  // Parameters arrive in the first registers, and are moved to where the function's ops expect them.
  const inputRegisters = inputs.map(registerOf);
  const prologue: Op = (machine, registers, frame) => {
    const values = registers.slice(0, inputs.length);
    for (const [i, value] of probed.registers.slice(0, inputs.length).entries()) registers[i] = value;
    for (const [register, thunk] of constants) if (register < inputs.length) registers[register] = thunk(machine);
    for (const [i, value] of values.entries()) registers[inputRegisters[i]] = value;
    for (const slot of slots) frame.allocas.push((registers[registerOf(slot)] as Pointer).object as MemoryObject);
    for (const object of frame.allocas) object.isPinned = true;
    for (const { op } of recomputed) code.ops[op](machine, registers, frame);
    machine.steps += recomputed.length;
    frame.pc = first + 1;
    begin(machine, registers, frame);
  };
  const parameters = inputs.map((input) => parameterFor(input, side));
  const type = FunctionType.get(
    resultType,
    inputs.map((input) => input.type),
  );
  // Op 0 starts the entry block, which nothing branches to.
  const regionCode: Code = {
    ...probed,
    type,
    attributes: attributesFor(code),
    parameters,
    constants,
    ops: probed.ops.with(0, prologue),
  };
  return { ...version.subject, code: regionCode };
}
