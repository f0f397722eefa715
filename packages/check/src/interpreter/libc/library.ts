// A small C library. Strings are read through the same checks as every load, and nothing reaches the host.

import { floatValue } from "#ir";
import type { LaneOperation } from "../arithmetic.js";
import type { CallSite } from "../code.js";
import { DATA, POISON, UNDEF } from "../contents.js";
import { UNDEF_USED } from "../doubts.js";
import type { Machine } from "../machine.js";
import type { Shape } from "../shape.js";
import { type Lane, NOTHING, NULL, type Pointer, Stop, undefinedBehavior } from "../values.js";
import { charOf, integer, type LibraryFunction, type LibraryTable, pointerOf, sizeOf } from "./arguments.js";
import { mathFunction } from "./libm.js";
import { formatted, givenArguments } from "./printf.js";
import { STREAM_FUNCTIONS } from "./streams.js";
import { byteAt, offsetBy, readString, writeString, writeTruncated } from "./strings.js";

export function copyBytes(machine: Machine, to: Lane, from: Lane, length: Lane, mayOverlap: boolean): void {
  const size = sizeOf(machine, length);
  if (!mayOverlap && typeof to === "object" && typeof from === "object" && to.object === from.object) {
    const distance = Math.abs(Number(to.address - from.address));
    if (distance !== 0 && distance < size) undefinedBehavior("the ranges of a memcpy overlap");
  }
  machine.memory.copy(to, from, size);
  machine.spend(size);
}

export function fillBytes(machine: Machine, to: Lane, byte: Lane, length: Lane): void {
  const size = sizeOf(machine, length);
  if (size === 0) return;
  const { contents } = machine.memory.locate(to, size, 1, true);
  if (typeof byte === "bigint") contents.fill(machine.memory.at, size, DATA, Number(byte & 255n));
  else contents.fill(machine.memory.at, size, byte === "poison" ? POISON : UNDEF);
  machine.spend(size);
}

/** C fixes only the sign of a comparison's result, so its magnitude is a free choice. */
function order(machine: Machine, difference: number, signMatters = true): bigint {
  if (difference === 0) return 0n;
  const other = machine.doubts.choose(signMatters ? 31 : 32);
  if (other === 0n) return BigInt(difference);
  return signMatters && difference < 0 ? -other : other;
}

function compare(machine: Machine, a: Lane, b: Lane, limit: number, endsAtZero: boolean, signMatters = true): Lane {
  if (!endsAtZero && limit > 0) for (const side of [a, b]) machine.memory.locate(side, limit, 1, false);
  for (let i = 0; i < limit; i++) {
    const [x, y] = [byteAt(machine, a, i), byteAt(machine, b, i)];
    if (x === null || y === null) return endsAtZero ? undefinedBehavior("a string has a poison byte") : "poison";
    if (x !== y) return order(machine, x - y, signMatters);
    if (endsAtZero && x === 0) break;
  }
  return 0n;
}

function allocate(machine: Machine, size: bigint): Pointer {
  // No object is as large as half the address space.
  if (size >> BigInt(machine.memory.pointerBits - 1) !== 0n) return NULL;
  return machine.memory.allocate("heap", "a heap block", Number(size));
}

function free(machine: Machine, lane: Lane): void {
  const pointer = pointerOf(machine, lane);
  if (pointer.address === 0n) return;
  const object = pointer.object ?? machine.memory.recover(pointer.address);
  const isBlock = object?.kind === "heap" || (object?.kind === "buffer" && object.writable);
  if (object === null || !isBlock || pointer.address !== object.origin)
    undefinedBehavior(`free of ${pointer}, which malloc did not return`);
  if (!object.alive) undefinedBehavior(`${pointer} is freed twice`);
  if (object.usedFrom < Number(object.origin - object.base)) undefinedBehavior(`free of ${pointer}, inside an object`);
  object.writtenVia |= pointer.route;
  machine.memory.release(object);
}

function print(machine: Machine, text: string): bigint {
  machine.world.write(text, machine);
  return BigInt(text.length);
}

function found(base: Lane, index: number): Lane {
  return index < 0 ? NULL : offsetBy(base, index);
}

/** Writes the text that `make` gives to the first argument, and returns that. */
const writing =
  (make: (machine: Machine, args: readonly Lane[]) => string): LibraryFunction =>
  (machine, args) => {
    writeString(machine, args[0], make(machine, args));
    return args[0];
  };

const returningFirst =
  (action: (machine: Machine, args: readonly Lane[]) => void): LibraryFunction =>
  (machine, args) => {
    action(machine, args);
    return args[0];
  };

const abs: LibraryTable[string] = [
  "ii",
  (m, [value], { resultShape }) => {
    const signed = BigInt.asIntN(resultShape.lanes[0].bits, integer(m, value));
    if (signed < 0n && BigInt.asIntN(resultShape.lanes[0].bits, -signed) < 0n) return "poison";
    return signed < 0n ? -signed : signed;
  },
];

const LIBRARY: LibraryTable = {
  printf: ["ip.", (m, args, site) => print(m, formatted(m, args[0], givenArguments(m, args, site, 1)))],
  sprintf: [
    "ipp.",
    (m, args, site) => writeTruncated(m, args[0], Infinity, formatted(m, args[1], givenArguments(m, args, site, 2))),
  ],
  snprintf: [
    "ipip.",
    (m, args, site) =>
      writeTruncated(m, args[0], sizeOf(m, args[1]), formatted(m, args[2], givenArguments(m, args, site, 3))),
  ],
  abs,
  labs: abs,
  llabs: abs,
  puts: ["ip", (m, [text]) => print(m, `${readString(m, text)}\n`)],
  putchar: [
    "ii",
    (m, [char]) => {
      print(m, String.fromCharCode(charOf(m, char)));
      return BigInt(charOf(m, char));
    },
  ],
  exit: [
    "vi",
    (m, [status]) => {
      throw new Stop("exited", "exit", Number(BigInt.asIntN(32, integer(m, status))));
    },
  ],
  abort: [
    "v",
    () => {
      throw new Stop("trapped", "abort");
    },
  ],
  malloc: ["pi", (m, [size]) => allocate(m, integer(m, size))],
  calloc: [
    "pii",
    (m, [count, each]) => {
      const size = integer(m, count) * integer(m, each);
      const block = allocate(m, size);
      if (block !== NULL) fillBytes(m, block, 0n, size);
      return block;
    },
  ],
  realloc: [
    "ppi",
    (m, [old, size]) => {
      const block = allocate(m, integer(m, size));
      if (block === NULL) return block;
      const { object, address } = pointerOf(m, old);
      if (object !== null) {
        if (object.kind === "buffer") m.doubts.note(UNDEF_USED);
        m.memory.copy(block, old, Math.max(0, Math.min(sizeOf(m, size), Number(object.end - address))));
      }
      free(m, old);
      return block;
    },
  ],
  free: ["vp", returningFirst((m, [block]) => free(m, block))],
  memcpy: ["pppi", returningFirst((m, [to, from, size]) => copyBytes(m, to, from, size, false))],
  memmove: ["pppi", returningFirst((m, [to, from, size]) => copyBytes(m, to, from, size, true))],
  memset: ["ppii", returningFirst((m, [to, byte, size]) => fillBytes(m, to, byte, size))],
  memcmp: ["ippi", (m, [a, b, size]) => compare(m, a, b, sizeOf(m, size), false)],
  bcmp: ["ippi", (m, [a, b, size]) => compare(m, a, b, sizeOf(m, size), false, false)],
  memchr: [
    "ppii",
    (m, [base, char, size]) => {
      for (let i = 0; i < sizeOf(m, size); i++) {
        const byte = byteAt(m, base, i) ?? undefinedBehavior("memchr meets a poison byte");
        if (byte === charOf(m, char)) return found(base, i);
      }
      return NULL;
    },
  ],
  strlen: ["ip", (m, [text]) => BigInt(readString(m, text).length)],
  strnlen: ["ipi", (m, [text, limit]) => BigInt(readString(m, text, sizeOf(m, limit)).length)],
  strcmp: ["ipp", (m, [a, b]) => compare(m, a, b, Number.POSITIVE_INFINITY, true)],
  strncmp: ["ippi", (m, [a, b, limit]) => compare(m, a, b, sizeOf(m, limit), true)],
  strcpy: ["ppp", writing((m, [, from]) => `${readString(m, from)}\0`)],
  strncpy: [
    "pppi",
    writing((m, [to, from, size]) => {
      const text = readString(m, from, sizeOf(m, size));
      fillBytes(m, to, 0n, size);
      return text;
    }),
  ],
  strcat: ["ppp", writing((m, [to, from]) => `${readString(m, to)}${readString(m, from)}\0`)],
  strncat: ["pppi", writing((m, [to, from, size]) => `${readString(m, to)}${readString(m, from, sizeOf(m, size))}\0`)],
  strchr: [
    "ppi",
    (m, [text, char]) => found(text, `${readString(m, text)}\0`.indexOf(String.fromCharCode(charOf(m, char)))),
  ],
  strrchr: [
    "ppi",
    (m, [text, char]) => found(text, `${readString(m, text)}\0`.lastIndexOf(String.fromCharCode(charOf(m, char)))),
  ],
  strstr: ["ppp", (m, [text, part]) => found(text, readString(m, text).indexOf(readString(m, part)))],
};

const LETTERS: Readonly<Record<string, string>> = { integer: "i", double: "d", pointer: "p", void: "v" };

/** In a test, a result that would set `errno` is an event, so that the target must set it too. */
function fromLibm(name: string, operation: LaneOperation): LibraryFunction {
  return (machine, args, { argShapes, resultShape, maySetErrno }) => {
    const result = operation(machine, args[0], args[1], args[2]);
    if (!machine.world.isTest || !maySetErrno) return result;
    const isOrdinary = (lane: Lane, { lanes: [{ format }] }: Shape): boolean =>
      format === null || typeof lane !== "bigint" || Number.isFinite(floatValue(format, lane));
    if (!isOrdinary(result, resultShape) && args.every((arg, i) => isOrdinary(arg, argShapes[i])))
      machine.world.observe({ kind: "error", text: `sets errno in @${name}`, shapes: [], args: [] }, machine);
    return result;
  };
}

/** Null unless the name is known and the call has its signature. */
export function libraryFunction(
  symbol: string,
  { type, resultShape }: CallSite,
  machine: Machine,
): LibraryFunction | null {
  // glibc's headers rename the functions whose meaning a C standard changed.
  const name = symbol.replace(/^__isoc\d\d_/, "");
  const table = machine.world.streams !== null && Object.hasOwn(STREAM_FUNCTIONS, name) ? STREAM_FUNCTIONS : LIBRARY;
  if (!Object.hasOwn(table, name)) {
    const operation = mathFunction(name, type, machine.program.shapes);
    return operation && fromLibm(name, operation);
  }
  const [signature, call] = table[name];
  const given = [type.returnType, ...type.params].map(({ kind }) => LETTERS[kind] ?? "?").join("");
  // Hand-written IR often calls printf without its variadic type.
  if (signature.endsWith(".") ? !given.startsWith(signature.slice(0, -1)) : given !== signature) return null;
  return (running, args, site) => {
    const result = call(running, args, site);
    if (!resultShape.isScalar) return NOTHING;
    return typeof result === "bigint" ? BigInt.asUintN(resultShape.lanes[0].bits, result) : result;
  };
}
