// A constant compiles to a function, since its value may depend on where a run places the globals.

import {
  BlockAddress,
  type CastOpcode,
  type Constant,
  ConstantAggregate,
  ConstantDataArray,
  ConstantExpr,
  ConstantFP,
  ConstantInt,
  DSOLocalEquivalent,
  GlobalValue,
  NoCFIValue,
  type StructType,
  type Type,
} from "sandbox-ir";
import { addressOperation, castOperation } from "./addresses.js";
import { binaryOperation } from "./arithmetic.js";
import { BLANK, Contents, DATA, POISON, UNDEF } from "./contents.js";
import type { Machine } from "./machine.js";
import { writeValue } from "./memory.js";
import { type Shape, type Shapes, valueFrom } from "./shape.js";
import { lanesOf, NULL, Pointer, type RuntimeValue, unsupported } from "./values.js";

export type Thunk = (machine: Machine) => RuntimeValue;

export interface ConstantScope {
  readonly shapes: Shapes;
  /** Gathers the globals that are mentioned. */
  readonly references: Set<GlobalValue>;
}

/** The value of a constant that needs no addresses, or null. */
export function plainValue(constant: Constant, shapes: Shapes): RuntimeValue | null {
  if (constant instanceof ConstantInt) return constant.zextValue;
  if (constant instanceof ConstantFP) return constant.bits;
  const { kind } = constant;
  if (kind === "null") return NULL;
  if (kind === "undef" || kind === "poison") return valueFrom(shapes.of(constant.type), () => kind);
  if (kind === "zero") return valueFrom(shapes.of(constant.type), (lane) => (lane.kind === "pointer" ? NULL : 0n));
  if (!(constant instanceof ConstantAggregate)) return null;
  // Refuses a type that is too large before its elements are listed.
  shapes.of(constant.type);
  const parts = constant.elements.map((element) => plainValue(element, shapes));
  return parts.includes(null) ? null : (parts as RuntimeValue[]).flat();
}

export function compileConstant(constant: Constant, scope: ConstantScope): Thunk {
  const plain = plainValue(constant, scope.shapes);
  if (plain !== null) return () => plain;
  if (constant instanceof GlobalValue) {
    scope.references.add(constant);
    return (machine) => machine.addressOf(constant);
  }
  if (constant instanceof DSOLocalEquivalent || constant instanceof NoCFIValue)
    return compileConstant(constant.global, scope);
  if (constant instanceof BlockAddress) {
    const label = new Pointer(null, BigInt(constant.block.id));
    return (machine) => {
      machine.doubts.note("the address of a block");
      return label;
    };
  }
  if (constant instanceof ConstantAggregate) {
    const parts = constant.elements.map((element) => compileConstant(element, scope));
    return (machine) => parts.flatMap((part) => part(machine));
  }
  if (!(constant instanceof ConstantExpr)) unsupported(`the constant ${constant}`);
  const { opcode, type, flags, operands, sourceElementType } = constant;
  const parts = operands.map((operand) => compileConstant(operand as Constant, scope));
  if (sourceElementType !== null) {
    const operation = addressOperation(constant, scope.shapes);
    const slots = parts.map((_, i) => i);
    return (machine) =>
      operation(
        machine,
        parts.map((part) => part(machine)),
        slots,
      );
  }
  if (opcode.includes("element") || opcode === "shufflevector") unsupported(`a constant ${opcode} of an address`);
  const operation =
    parts.length === 1
      ? castOperation(opcode as CastOpcode, operands[0].type, type, flags, scope.shapes)
      : binaryOperation(opcode as "add", type, flags, scope.shapes);
  return (machine) => operation(machine, parts[0](machine), parts[1]?.(machine));
}

export interface Initializer {
  readonly references: ReadonlySet<GlobalValue>;
  /** A `shared` result must not be written. */
  contents(machine: Machine, shared: boolean): Contents;
}

/** Never builds the whole value, since an initializer may be far larger than any register. */
export function compileInitializer(whole: Constant, shapes: Shapes): Initializer {
  const { layout } = shapes;
  const scope = { shapes, references: new Set<GlobalValue>() };
  const plain: ((into: Contents) => void)[] = [];
  /** For each byte that depends on an address, the value that it is part of. */
  const linked = new Map<number, { readonly at: number; readonly shape: Shape; readonly thunk: Thunk }>();
  const offsetOf = (type: Type, index: number): number =>
    type.kind === "struct"
      ? layout.getStructLayout(type as StructType).offsets[index]
      : index * layout.getTypeAllocSize(type.subtypes[0]);
  const place = (constant: Constant, at: number): void => {
    const { type, kind } = constant;
    if (kind === "zero") return;
    if (kind === "undef" || kind === "poison") {
      const size = layout.getTypeStoreSize(type);
      plain.push((into) => into.fill(at, size, kind === "undef" ? UNDEF : POISON));
    } else if (constant instanceof ConstantDataArray && type.subtypes[0] === type.context.i8) {
      const { bytes } = constant;
      plain.push((into) => into.setBytes(at, bytes));
    } else if (constant instanceof ConstantAggregate && type.isAggregate) {
      for (const [i, element] of constant.elements.entries()) place(element, at + offsetOf(type, i));
    } else {
      const shape = shapes.of(type);
      const value = plainValue(constant, shapes);
      const thunk = compileConstant(constant, scope);
      if (value !== null) plain.push((into) => writeValue(into, at, shape, lanesOf(value)));
      else for (let i = 0, part = { at, shape, thunk }; i < shape.size; i++) linked.set(at + i, part);
    }
  };
  place(whole, 0);
  const size = layout.getTypeAllocSize(whole.type);
  let image: Contents | null = null;
  return {
    references: scope.references,
    contents(machine, shared) {
      machine.memory.charge(size);
      if (image === null) {
        image = new Contents(!layout.isBigEndian);
        image.fill(0, size, DATA);
        for (const write of plain) write(image);
      }
      if (shared && linked.size === 0) return image;
      // A run pays only for the part of a table that it reads.
      const [plainBytes, scratch] = [image, new Contents(image.littleEndian)];
      return new Contents(image.littleEndian, (into, from, count) => {
        for (let at = from; at < from + count; at++) {
          if (into.states[at] !== BLANK) continue;
          const part = linked.get(at);
          if (part === undefined) into.copyByte(plainBytes, at, at);
          else {
            writeValue(scratch, 0, part.shape, lanesOf(part.thunk(machine)));
            into.copyByte(scratch, at - part.at, at);
          }
        }
      });
    },
  };
}
