// Reads a data layout string. Sizes are in bits and alignments in bytes.

import { IRError } from "../errors.js";
import { VERSIONS_READ } from "../versions/version.js";

export interface AlignSpec {
  readonly abi: number;
  readonly preferred: number;
}

export interface PointerSpec extends AlignSpec {
  readonly bits: number;
  readonly indexBits: number;
}

export interface LayoutSpec {
  bigEndian: boolean;
  /** Whether a vector without a rule of its own is aligned like its element. */
  elementAligned: boolean;
  stackAlignment: number | null;
  programAddressSpace: number;
  allocaAddressSpace: number;
  globalsAddressSpace: number;
  aggregate: AlignSpec;
  nativeWidths: number[];
  readonly nonIntegral: Set<number>;
  /** The address spaces in which every bit of `null` is set. */
  readonly onesNull: Set<number>;
  readonly pointers: Map<number, PointerSpec>;
  /** Integers, floats and vectors, by width. */
  readonly primitives: Record<"i" | "f" | "v", Map<number, AlignSpec>>;
}

const natural = (...widths: number[]): [number, AlignSpec][] =>
  widths.map((bits) => [bits, { abi: bits / 8, preferred: bits / 8 }]);

export function parseLayout(text: string): LayoutSpec {
  const spec: LayoutSpec = {
    bigEndian: false,
    elementAligned: false,
    stackAlignment: null,
    programAddressSpace: 0,
    allocaAddressSpace: 0,
    globalsAddressSpace: 0,
    aggregate: { abi: 1, preferred: 8 },
    nativeWidths: [],
    nonIntegral: new Set(),
    onesNull: new Set(),
    pointers: new Map([[0, { bits: 64, indexBits: 64, abi: 8, preferred: 8 }]]),
    primitives: {
      i: new Map([...natural(8, 16, 32), [64, { abi: 4, preferred: 8 }]]),
      f: new Map(natural(16, 32, 64, 128)),
      v: new Map(),
    },
  };
  for (const item of text === "" ? [] : text.split("-")) {
    try {
      if (item === "ve") spec.elementAligned = true;
      else readItem(spec, item);
    } catch (error) {
      throw new IRError(`bad data layout item '${item}': ${(error as Error).message}`);
    }
  }
  return spec;
}

function ensure(condition: boolean, message: string): void {
  if (!condition) throw new IRError(message);
}

function whole(text: string | undefined, what: string, min: number, bits: number): number {
  const value = Number(text);
  ensure(
    /^\d+$/.test(text ?? "") && value >= min && value < 2 ** bits,
    `${what} must be from ${min} to ${2 ** bits - 1}`,
  );
  return value;
}

const addressSpace = (text: string): number => whole(text, "the address space", 0, 24);
const size = (text: string | undefined): number => whole(text, "the size", 1, 24);

function alignment(text: string | undefined, allowZero = false): number {
  const bits = whole(text, "the alignment", allowZero ? 0 : 1, 16);
  ensure(bits === 0 || (bits >= 8 && (bits & (bits - 1)) === 0), "the alignment must be 8 times a power of two");
  return bits / 8 || 1;
}

function alignments([abiText, preferredText, ...rest]: string[], allowZero = false): AlignSpec {
  ensure(rest.length === 0, "it has too many parts");
  const abi = alignment(abiText, allowZero);
  const preferred = preferredText === undefined ? abi : alignment(preferredText);
  ensure(preferred >= abi, "the preferred alignment is less than the ABI alignment");
  return { abi, preferred };
}

function readItem(spec: LayoutSpec, item: string): void {
  const letter = item[0];
  const body = item.slice(1);
  const [head, ...parts] = body.split(":");
  switch (letter) {
    case "e":
    case "E":
      ensure(body === "", "byte order is just 'e' or 'E'");
      spec.bigEndian = letter === "E";
      break;
    case "i":
    case "f":
    case "v": {
      const aligned = alignments(parts);
      ensure(letter !== "i" || size(head) !== 8 || aligned.abi === 1, "i8 must be aligned to 8 bits");
      spec.primitives[letter].set(size(head), aligned);
      break;
    }
    case "a":
      ensure(/^0*$/.test(head), "an aggregate's size must be zero");
      spec.aggregate = alignments(parts, true);
      break;
    case "p":
      readPointer(spec, head, parts);
      break;
    case "n":
      if (head !== "i") spec.nativeWidths = [head, ...parts].map(size);
      else
        for (const part of parts.length > 0 ? parts : [""])
          spec.nonIntegral.add(whole(part, "the address space", 1, 24));
      break;
    case "S":
      spec.stackAlignment = alignment(body);
      break;
    case "F":
      ensure(body[0] === "i" || body[0] === "n", "expected 'Fi' or 'Fn'");
      alignment(body.slice(1));
      break;
    case "P":
      spec.programAddressSpace = addressSpace(body);
      break;
    case "A":
      spec.allocaAddressSpace = addressSpace(body);
      break;
    case "G":
      spec.globalsAddressSpace = addressSpace(body);
      break;
    case "m":
      ensure(/^:[elomxwa]$/.test(body), "unknown mangling mode");
      break;
    default:
      ensure(letter === "s", item === "" ? "it is empty" : `unknown specifier; ${VERSIONS_READ}`);
  }
}

// p[flags][address space][(name)]:size:abi[:preferred[:index size]]
function readPointer(spec: LayoutSpec, head: string, parts: string[]): void {
  const [, flags, digits] = /^([uezo]*)(\d*)(?:\(\w+\))?$/.exec(head) ?? [];
  ensure(flags !== undefined && parts.length <= 4, "expected p[n]:size:abi[:preferred[:index]]");
  const space = addressSpace(digits || "0");
  const isIntegral = !/[ue]/.test(flags);
  ensure(isIntegral || space !== 0, "address space 0 must be integral");
  ensure(flags.replace(/[ue]/g, "").length <= 1, "null is either 'z' or 'o'");
  const bits = size(parts[0]);
  const indexBits = parts[3] === undefined ? bits : size(parts[3]);
  ensure(indexBits <= bits, "the index is wider than the pointer");
  spec.pointers.set(space, { bits, indexBits, ...alignments(parts.slice(1, 3)) });
  if (!isIntegral) spec.nonIntegral.add(space);
  if (flags.includes("o")) spec.onesNull.add(space);
}
