// Shares out the bytes of a 64-bit, little-endian ELF object among the samples in it. No program of LLVM's says which
// function a constant or an unwind entry belongs to.

import { OWN_SYMBOL } from "./sample.js";

const [SECTION_SIZE, SYMBOL_SIZE, RELOCATION_SIZE] = [64, 24, 24];
const SHF_ALLOC = 2;
const SHT_SYMTAB = 2;
/** The constant pool of the nth function has labels such as `.LCPI3_0`. */
const POOL_LABEL = /^\.LCPI(\d+)_\d+$/;
/** The offset in an unwind entry of the address of its function. The entry starts with its length, less 4. */
const FDE_ADDRESS = 8;

interface Section {
  readonly name: string;
  readonly type: number;
  readonly link: number;
  readonly bytes: Buffer;
  readonly size: number;
  /** The symbol that it is named after, if it is loaded. */
  readonly owner: string | null;
}

/**
 * The bytes of each symbol that starts with `OWN_SYMBOL`, in an object with a section for each symbol and with its
 * temporary labels. `functions` are the names of those that it defines, in order.
 */
export function symbolSizes(object: Buffer, functions: readonly string[]): Map<string, number> {
  const sizes = new Map<string, number>();
  const charge = (owner: string | null | undefined, bytes: number): void => {
    if (owner) sizes.set(owner, (sizes.get(owner) ?? 0) + bytes);
  };
  const sections = sectionsOf(object);
  for (const { owner, size } of sections) charge(owner, size);

  const table = sections.find(({ type }) => type === SHT_SYMTAB) as Section;
  const symbols = entriesOf(table.bytes, SYMBOL_SIZE).map((entry) => ({
    name: stringAt(sections[table.link].bytes, entry.readUInt32LE(0)),
    section: sections[entry.readUInt16LE(6)] as Section | undefined,
    offset: numberAt(entry, 8),
  }));

  // The pools of all functions share sections, in which a constant reaches to the next.
  const ends = new Map<Section, number>();
  const constants = symbols.filter(({ name }) => POOL_LABEL.test(name)).sort((a, b) => b.offset - a.offset);
  for (const { name, section, offset } of constants) {
    if (section === undefined || section.owner !== null) continue;
    charge(functions[Number(POOL_LABEL.exec(name)?.[1])], (ends.get(section) ?? section.size) - offset);
    ends.set(section, offset);
  }

  const [frames, relocations] = [".eh_frame", ".rela.eh_frame"].map((name) => sections.find((s) => s.name === name));
  if (frames === undefined || relocations === undefined) return sizes;
  const targets = new Map(
    entriesOf(relocations.bytes, RELOCATION_SIZE).map((entry) => [numberAt(entry, 0), entry.readUInt32LE(12)]),
  );
  for (let at = 0; at < frames.size; ) {
    const length = 4 + frames.bytes.readUInt32LE(at);
    const isShared = frames.bytes.readUInt32LE(at + 4) === 0;
    if (!isShared)
      charge(symbols[targets.get(at + FDE_ADDRESS) ?? 0].section?.owner, unpadded(frames.bytes, at, length));
    at += length;
  }
  return sizes;
}

/** The last entry is padded further than the others, and a size must not depend on the place in a batch. */
function unpadded(frames: Buffer, at: number, length: number): number {
  // The fixed part takes 17 bytes, and padding is zeros.
  let end = length;
  while (end > 20 && frames.readUInt32LE(at + end - 4) === 0) end -= 4;
  return end;
}

function sectionsOf(object: Buffer): Section[] {
  const start = numberAt(object, 40);
  const headers = entriesOf(object.subarray(start, start + SECTION_SIZE * object.readUInt16LE(60)), SECTION_SIZE);
  const bytesOf = (header: Buffer): Buffer => object.subarray(numberAt(header, 24)).subarray(0, numberAt(header, 32));
  const names = bytesOf(headers[object.readUInt16LE(62)]);
  return headers.map((header) => {
    const name = stringAt(names, header.readUInt32LE(0));
    const isOwned = (numberAt(header, 8) & SHF_ALLOC) !== 0 && name.includes(OWN_SYMBOL);
    return {
      name,
      type: header.readUInt32LE(4),
      link: header.readUInt32LE(40),
      bytes: bytesOf(header),
      size: numberAt(header, 32),
      owner: isOwned ? name.slice(name.indexOf(OWN_SYMBOL)) : null,
    };
  });
}

function entriesOf(table: Buffer, size: number): Buffer[] {
  return Array.from({ length: table.length / size }, (_, i) => table.subarray(i * size, (i + 1) * size));
}

const numberAt = (bytes: Buffer, at: number): number => Number(bytes.readBigUInt64LE(at));
const stringAt = (table: Buffer, at: number): string => table.toString("latin1", at, table.indexOf(0, at));
