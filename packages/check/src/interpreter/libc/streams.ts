// The standard streams, and the functions that read numbers from text. A test has none of these: there they are unknown
// callees. No other stream can be opened.

import type { FloatFormat } from "sandbox-ir";
import { floatBits } from "#ir";
import type { Machine } from "../machine.js";
import { type Lane, NULL, Pointer, undefinedBehavior, unsupported } from "../values.js";
import { charOf, integer, type LibraryTable, sizeOf } from "./arguments.js";
import { type Arguments, formatted, givenArguments, listedArguments } from "./printf.js";
import { Scanner, scanFloat, scanInteger, scanned } from "./scanf.js";
import { byteAt, offsetBy, readString, writeString, writeTruncated } from "./strings.js";

export interface Streams {
  readonly input: Scanner;
  writeError(bytes: string, machine: Machine): void;
}

const [STDIN, STDOUT, STDERR] = [0x100n, 0x200n, 0x300n];
const EOF = -1n;

/** What the variables of glibc, musl and the BSDs hold. Each is an address with no memory behind it. */
export const STREAM_VARIABLES: ReadonlyMap<string, bigint> = new Map([
  ["stdin", STDIN],
  ["stdout", STDOUT],
  ["stderr", STDERR],
  ["__stdinp", STDIN],
  ["__stdoutp", STDOUT],
  ["__stderrp", STDERR],
]);

const streamsOf = ({ world }: Machine): Streams => world.streams as Streams;

function addressOf(stream: Lane): bigint {
  const address = stream instanceof Pointer ? stream.address : null;
  return address === STDIN || address === STDOUT || address === STDERR
    ? address
    : undefinedBehavior(`${stream} is none of the standard streams`);
}

function write(machine: Machine, stream: Lane, text: string): bigint {
  const address = addressOf(stream);
  if (address === STDIN) unsupported("writing to standard input");
  if (address === STDOUT) machine.world.write(text, machine);
  else streamsOf(machine).writeError(text, machine);
  return BigInt(text.length);
}

function input(machine: Machine, stream: Lane = new Pointer(null, STDIN)): Scanner {
  return addressOf(stream) === STDIN ? streamsOf(machine).input : unsupported("reading from an output stream");
}

/** Charges a step for each character, so that an endless input meets the limit. */
function reading<Result>(machine: Machine, scanner: Scanner, read: (scanner: Scanner) => Result): Result {
  const before = scanner.taken;
  const result = read(scanner);
  machine.steps += scanner.taken - before;
  return result;
}

const scan = (machine: Machine, scanner: Scanner, format: Lane, args: Arguments): bigint =>
  reading(machine, scanner, () => scanned(machine, scanner, readString(machine, format), args));

function getChar(scanner: Scanner): bigint {
  const char = scanner.take();
  return char === "" ? EOF : BigInt(char.charCodeAt(0));
}

function putChar(machine: Machine, [char, stream]: readonly Lane[]): bigint {
  write(machine, stream, String.fromCharCode(charOf(machine, char)));
  return BigInt(charOf(machine, char));
}

/** Reads a number from a string, and stores where it ends if `end` is not null. */
function parse<Value>(machine: Machine, text: Lane, end: Lane, read: (scanner: Scanner) => Value | null): Value | null {
  let next = 0;
  const scanner = new Scanner("", () => readString(machine, offsetBy(text, next++), 1));
  const value = read(scanner);
  const { shapes, module } = machine.program;
  if (!(end instanceof Pointer) || end.address !== 0n)
    machine.memory.store(end, shapes.of(module.context.ptr), offsetBy(text, value === null ? 0 : scanner.taken), 1);
  return value;
}

const toLong = (signed: boolean): LibraryTable[string] => [
  "ippi",
  (m, [text, end, base], { resultShape }) => {
    const radix = Number(integer(m, base));
    if (radix === 1 || radix > 36) unsupported(`reading a number in base ${radix}`);
    const value = parse(m, text, end, (scanner) => scanInteger(scanner, radix)) ?? 0n;
    const limit = 1n << BigInt(resultShape.lanes[0].bits - Number(signed));
    if (value < limit && value > -limit) return value;
    return signed && value < 0n ? -limit : limit - 1n;
  },
];

function toDouble(machine: Machine, text: Lane, end: Lane): bigint {
  const format = machine.program.module.context.double.floatFormat as FloatFormat;
  return floatBits(format, parse(machine, text, end, scanFloat) ?? 0);
}

const atoi: LibraryTable[string] = ["ip", (m, [text]) => parse(m, text, NULL, (from) => scanInteger(from, 10)) ?? 0n];

export const STREAM_FUNCTIONS: LibraryTable = {
  fprintf: ["ipp.", (m, args, site) => write(m, args[0], formatted(m, args[1], givenArguments(m, args, site, 2)))],
  vfprintf: ["ippp", (m, [stream, format, list]) => write(m, stream, formatted(m, format, listedArguments(m, list)))],
  vprintf: [
    "ipp",
    (m, [format, list]) => write(m, new Pointer(null, STDOUT), formatted(m, format, listedArguments(m, list))),
  ],
  vsprintf: [
    "ippp",
    (m, [to, format, list]) => writeTruncated(m, to, Infinity, formatted(m, format, listedArguments(m, list))),
  ],
  vsnprintf: [
    "ipipp",
    (m, [to, room, format, list]) =>
      writeTruncated(m, to, sizeOf(m, room), formatted(m, format, listedArguments(m, list))),
  ],
  fputs: ["ipp", (m, [text, stream]) => write(m, stream, readString(m, text))],
  fputc: ["iip", putChar],
  putc: ["iip", putChar],
  fwrite: [
    "ipiip",
    (m, [from, each, count, stream]) => {
      let text = "";
      for (const size = sizeOf(m, each) * sizeOf(m, count); text.length < size; )
        text += String.fromCharCode(byteAt(m, from, text.length) ?? undefinedBehavior("fwrite meets a poison byte"));
      return write(m, stream, text) === 0n ? 0n : count;
    },
  ],
  // Output is never held back, so there is nothing to flush and no buffer to set.
  fflush: ["ip", () => 0n],
  setbuf: ["vpp", () => 0n],
  setvbuf: ["ippii", () => 0n],
  ferror: ["ip", () => 0n],
  feof: ["ip", (m, [stream]) => (input(m, stream).isAtEnd && input(m, stream).peek() === "" ? 1n : 0n)],
  getchar: ["i", (m) => getChar(input(m))],
  getc: ["ip", (m, [stream]) => getChar(input(m, stream))],
  fgetc: ["ip", (m, [stream]) => getChar(input(m, stream))],
  ungetc: [
    "iip",
    (m, [char, stream]) => {
      if (BigInt.asIntN(32, integer(m, char)) === EOF) return EOF;
      input(m, stream).putBack(String.fromCharCode(charOf(m, char)));
      return BigInt(charOf(m, char));
    },
  ],
  fgets: [
    "ppip",
    (m, [to, size, stream]) => {
      const room = Number(BigInt.asIntN(32, integer(m, size))) - 1;
      const line = reading(m, input(m, stream), (from) => {
        const text = from.takeWhile(/[^\n]/, room);
        return text.length < room ? text + from.take() : text;
      });
      if (line === "" && room !== 0) return NULL;
      writeString(m, to, `${line}\0`);
      return to;
    },
  ],
  fread: [
    "ipiip",
    (m, [to, each, count, stream]) => {
      const size = sizeOf(m, each) * sizeOf(m, count);
      const text = reading(m, input(m, stream), (from) => from.takeWhile(/./s, size));
      writeString(m, to, text);
      return text === "" ? 0n : BigInt(text.length) / integer(m, each);
    },
  ],
  scanf: ["ip.", (m, args, site) => scan(m, input(m), args[0], givenArguments(m, args, site, 1))],
  fscanf: ["ipp.", (m, args, site) => scan(m, input(m, args[0]), args[1], givenArguments(m, args, site, 2))],
  sscanf: [
    "ipp.",
    (m, args, site) => scan(m, new Scanner(readString(m, args[0])), args[1], givenArguments(m, args, site, 2)),
  ],
  atoi,
  atol: atoi,
  atoll: atoi,
  atof: ["dp", (m, [text]) => toDouble(m, text, NULL)],
  strtod: ["dpp", (m, [text, end]) => toDouble(m, text, end)],
  strtol: toLong(true),
  strtoll: toLong(true),
  strtoul: toLong(false),
  strtoull: toLong(false),
};
