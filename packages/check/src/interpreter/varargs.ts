// Variable arguments. `va_start` copies them to memory, and sets up the target's `va_list` as if all had been passed on
// the stack. That serves the `va_arg` instruction, and also the code that clang emits in its place.

import type { VAArgInst } from "sandbox-ir";
import type { Frame, Op, Scope } from "./code.js";
import { offsetBy } from "./libc/strings.js";
import type { Machine } from "./machine.js";
import { alignUp } from "./memory.js";
import type { MemoryObject } from "./memory-object.js";
import type { Shape } from "./shape.js";
import { type Lane, Pointer, type RuntimeValue, undefinedBehavior, unsupported } from "./values.js";

interface ListLayout {
  /** Null for a list that is one pointer. */
  readonly size: number | null;
  /** Where the pointer to the next argument lies. */
  readonly next: number;
  /** The offsets and values of the `i32` fields that say that no register is left. */
  readonly counters: readonly (readonly [number, bigint])[];
  readonly maxAlignment: number;
}

const POINTER: ListLayout = { size: null, next: 0, counters: [], maxAlignment: 16 };

/** The first that matches the target triple holds. */
const LAYOUTS: readonly (readonly [RegExp, ListLayout])[] = [
  [/^i\d86/, { ...POINTER, maxAlignment: 4 }],
  [/^$|^(riscv|wasm)|^(arm|thumb)(v|-)|^(aarch64|arm64)-apple|^(x86_64|aarch64)-.*(windows|mingw)/, POINTER],
  [
    /^x86_64/,
    {
      ...POINTER,
      size: 24,
      next: 8,
      counters: [
        [0, 48n],
        [4, 176n],
      ],
    },
  ],
  [
    /^aarch64-/,
    {
      ...POINTER,
      size: 32,
      counters: [
        [24, 0n],
        [28, 0n],
      ],
    },
  ],
];

function layoutOf({ program: { module } }: Machine): ListLayout {
  const { targetTriple } = module;
  return LAYOUTS.find(([triple]) => triple.test(targetTriple))?.[1] ?? unsupported(`va_list on ${targetTriple}`);
}

const pointerShape = ({ program }: Machine): Shape => program.shapes.of(program.module.context.ptr);

function alignmentOf(machine: Machine, { type }: Shape): number {
  const natural = Math.min(machine.program.shapes.layout.getABITypeAlign(type), layoutOf(machine).maxAlignment);
  return Math.max(natural, machine.memory.pointerBits / 8);
}

export function startList(machine: Machine, list: Lane, { code, site, varargs, allocas }: Frame): void {
  const { memory, program } = machine;
  const { next, counters } = layoutOf(machine);
  let end = 0;
  const places = varargs.map((value, i) => {
    const index = code.parameters.length + i;
    const copied = site?.attributes.param(index).get("byval")?.type;
    const shape = copied === undefined ? (site?.argShapes[index] as Shape) : program.shapes.of(copied);
    const offset = alignUp(end, alignmentOf(machine, shape));
    end = alignUp(offset + shape.size, memory.pointerBits / 8);
    return { value, shape, offset, isCopy: copied !== undefined };
  });
  const area = memory.allocate("stack", "the variable arguments", end);
  allocas.push(area.object as MemoryObject);
  for (const { value, shape, offset, isCopy } of places) {
    if (isCopy) memory.copy(offsetBy(area, offset), value as Lane, shape.size);
    else memory.store(offsetBy(area, offset), shape, value, 1);
  }
  memory.store(offsetBy(list, next), pointerShape(machine), area, 1);
  for (const [offset, count] of counters)
    memory.store(offsetBy(list, offset), program.shapes.of(program.module.context.i32), count, 1);
}

export function copyList(machine: Machine, to: Lane, from: Lane): void {
  machine.memory.copy(to, from, layoutOf(machine).size ?? pointerShape(machine).size);
}

/** Reads arguments one after another. */
export class ArgumentReader {
  constructor(
    private readonly machine: Machine,
    public position: Lane,
  ) {}

  /** For the `va_list` that a function such as `vprintf` is given. */
  static of(machine: Machine, list: Lane): ArgumentReader {
    const { size, next } = layoutOf(machine);
    const first = size === null ? list : machine.memory.load(offsetBy(list, next), pointerShape(machine), 1);
    return new ArgumentReader(machine, first as Lane);
  }

  read(shape: Shape): RuntimeValue {
    const { machine, position } = this;
    if (!(position instanceof Pointer)) undefinedBehavior("va_arg reads a list that va_start has not set up");
    const padding = Number(-position.address & BigInt(alignmentOf(machine, shape) - 1));
    this.position = offsetBy(position, padding + alignUp(shape.size, machine.memory.pointerBits / 8));
    return machine.memory.load(offsetBy(position, padding), shape, 1);
  }
}

export function compileVAArg(inst: VAArgInst, scope: Scope): Op {
  const [list, to] = [scope.slot(inst.pointerOperand), scope.slot(inst)];
  const shape = scope.shapes.of(inst.type);
  return (machine, registers) => {
    const field = offsetBy(registers[list] as Lane, layoutOf(machine).next);
    const reader = new ArgumentReader(machine, machine.memory.load(field, pointerShape(machine), 1) as Lane);
    registers[to] = reader.read(shape);
    machine.memory.store(field, pointerShape(machine), reader.position, 1);
  };
}
