import { quote } from "../text/escape.js";
import type { TypeNamer } from "../types/type-text.js";
import {
  ALLOC_KINDS,
  type Attribute,
  type CaptureComponents,
  FP_CLASSES,
  MEMORY_LOCATIONS,
  type MemoryEffects,
} from "./attribute.js";

/** Attributes as LLVM prints them. Two are spelled differently inside an attribute group. */
export function attributesText(set: Iterable<Attribute>, typeText: TypeNamer, inGroup = false): string {
  return Array.from(set, (attribute) => attributeText(attribute, typeText, inGroup)).join(" ");
}

function attributeText(attribute: Attribute, typeText: TypeNamer, inGroup: boolean): string {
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
    case "memory":
      return `memory(${memoryText(attribute.effects)})`;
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

function memoryText(effects: MemoryEffects): string {
  const exceptions = MEMORY_LOCATIONS.filter((where) => effects[where] !== effects.other);
  const parts = exceptions.map((where) => `${where}: ${effects[where]}`);
  return (effects.other !== "none" || parts.length === 0 ? [effects.other, ...parts] : parts).join(", ");
}

function classesText(mask: number): string {
  const names: string[] = [];
  let rest = mask;
  for (const [name, bits] of Object.entries(FP_CLASSES)) {
    if ((rest & bits) !== bits) continue;
    names.push(name);
    rest &= ~bits;
  }
  return names.join(" ");
}
