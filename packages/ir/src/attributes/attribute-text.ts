import { quote } from "../text/escape.js";
import type { TypeNamer } from "../types/type-text.js";
import type { LLVMVersion } from "../versions/version.js";
import {
  ALLOC_KINDS,
  ATTRIBUTE_KINDS,
  type Attribute,
  type CaptureComponents,
  type DenormalMode,
  FP_CLASSES,
  MEMORY_LOCATIONS,
  type MemoryEffects,
} from "./attribute.js";

/** Attributes as LLVM prints them. Two are spelled differently inside an attribute group. */
export function attributesText(
  set: Iterable<Attribute>,
  typeText: TypeNamer,
  inGroup = false,
  version: LLVMVersion = 22,
): string {
  const attributes = version === 22 ? [...set] : [...set].sort((a, b) => rankIn23(a) - rankIn23(b));
  return attributes.map((attribute) => attributeText(attribute, typeText, inGroup, version)).join(" ");
}

/** Since it takes a number, `dead_on_return` has moved to those that do, after `captures`. */
function rankIn23({ kind }: Attribute): number {
  const rank = ATTRIBUTE_KINDS.get(kind === "dead_on_return" ? "captures" : kind)?.rank ?? ATTRIBUTE_KINDS.size;
  return kind === "dead_on_return" ? rank + 0.5 : rank;
}

function attributeText(attribute: Attribute, typeText: TypeNamer, inGroup: boolean, version: LLVMVersion): string {
  const { kind } = attribute;
  switch (attribute.kind) {
    case "string":
      return attribute.value === "" ? quote(attribute.key) : `${quote(attribute.key)}=${quote(attribute.value)}`;
    case "align":
      return `align${inGroup ? "=" : " "}${attribute.value}`;
    case "alignstack":
      return inGroup ? `alignstack=${attribute.value}` : `alignstack(${attribute.value})`;
    case "dereferenceable":
    case "dereferenceable_or_null":
      return `${kind}(${attribute.bytes})`;
    case "allockind":
      return `allockind("${ALLOC_KINDS.filter((part) => attribute.kinds.includes(part)).join()}")`;
    case "allocsize":
      return `allocsize(${attribute.sizeArg}${attribute.countArg === null ? "" : `,${attribute.countArg}`})`;
    case "captures":
      return `captures(${capturesText(attribute.other, attribute.ret)})`;
    case "dead_on_return":
      return "bytes" in attribute ? `${kind}(${attribute.bytes})` : kind;
    case "denormal_fpenv":
      return `${kind}(${denormalsText(attribute.mode, attribute.floatMode)})`;
    case "memory":
      return `memory(${memoryText(attribute.effects, version)})`;
    case "nofpclass":
      return `nofpclass(${classesText(attribute.mask)})`;
    case "uwtable":
      return attribute.sync ? "uwtable(sync)" : "uwtable";
    case "vscale_range":
      return `vscale_range(${attribute.min},${attribute.max})`;
    case "range":
      return `range(${typeText(attribute.type)} ${attribute.lower}, ${attribute.upper})`;
    case "initializes":
      return `initializes(${attribute.ranges.map(([from, to]) => `(${from}, ${to})`).join(", ")})`;
    default:
      return "type" in attribute ? `${kind}(${typeText(attribute.type)})` : kind;
  }
}

function capturesText(other: CaptureComponents, ret: CaptureComponents): string {
  const [otherText, retText] = [other, ret].map(
    ({ address, provenance }) => [address, provenance].filter((part) => part !== "none").join(", ") || "none",
  );
  if (otherText === retText) return otherText;
  return otherText === "none" ? `ret: ${retText}` : `${otherText}, ret: ${retText}`;
}

function denormalsText(mode: DenormalMode, floatMode: DenormalMode): string {
  const [general, float] = [mode, floatMode].map(({ output, input }) =>
    output === input ? output : `${output}|${input}`,
  );
  if (general === float) return general;
  return general === "ieee" ? `float: ${float}` : `${general}, float: ${float}`;
}

function memoryText(effects: MemoryEffects, version: LLVMVersion): string {
  const exceptions = MEMORY_LOCATIONS.filter((where) => effects[where] !== effects.other);
  const parts = exceptions.map((where) => `${where}: ${effects[where]}`);
  const sharesTargets = version === 23 && effects.target_mem0 === effects.target_mem1;
  if (sharesTargets && exceptions.includes("target_mem0")) parts.splice(-2, 2, `target_mem: ${effects.target_mem0}`);
  return (effects.other !== "none" || parts.length === 0 ? [effects.other, ...parts] : parts).join(", ");
}

export function classesText(mask: number): string {
  const names: string[] = [];
  let rest = mask;
  for (const [name, bits] of Object.entries(FP_CLASSES)) {
    if ((rest & bits) !== bits) continue;
    names.push(name);
    rest &= ~bits;
  }
  return names.join(" ");
}
