import {
  ALLOC_KINDS,
  type AllocKind,
  type Attribute,
  type AttributePlace,
  type CaptureComponents,
  DENORMAL_KINDS,
  type DenormalMode,
  type FlagAttributeKind,
  FP_CLASSES,
  fitsPlace,
  MEMORY_LOCATIONS,
  type MemoryEffects,
  type MemoryLocationKind,
  MOD_REFS,
  type ModRef,
  memoryEffects,
  type TypeAttributeKind,
} from "../../attributes/attribute.js";
import { AttributeSet } from "../../attributes/attribute-set.js";
import { CALLING_CONVS, MAX_CALLING_CONV } from "../../attributes/calling-conventions.js";
import { IEEE } from "../../attributes/denormals.js";
import { bitWidthOf } from "../../types/elements.js";
import { ADDITIONS, attributeAddition } from "../../versions/additions.js";
import type { WrittenAttributes } from "./attribute-groups.js";
import type { Parser } from "./parser.js";
import * as T from "./tokens.js";
import { parseType } from "./types.js";
import type { Word } from "./words.js";

const NOTHING_CAPTURED: CaptureComponents = Object.freeze({ address: "none", provenance: "none" });

/** The function attributes that `memory(…)` replaced. Several of them intersect. */
const OLD_MEMORY = new Map<string, MemoryEffects>([
  ["readnone", memoryEffects("none")],
  ["readonly", memoryEffects("read")],
  ["writeonly", memoryEffects("write")],
  ["argmemonly", memoryEffects("none", { argmem: "readwrite" })],
  ["inaccessiblememonly", memoryEffects("none", { inaccessiblemem: "readwrite" })],
  ["inaccessiblemem_or_argmemonly", memoryEffects("none", { argmem: "readwrite", inaccessiblemem: "readwrite" })],
]);

/** The attributes that a stretch of text was parsed into, so that its repeats share one object. */
interface Memo {
  parameter?: AttributeSet;
  return?: AttributeSet;
  function?: WrittenAttributes;
}

function memoOf(word: Word): Memo {
  word.memo ??= {};
  return word.memo as Memo;
}

export function parseCallingConv(p: Parser): number {
  const { callingConv, text } = p.keyword;
  let number = callingConv ?? 0;
  if (callingConv !== null) p.advance();
  else if (p.eatWord("cc")) number = p.unsigned("a calling convention's number");
  else if (p.eatWord("riscv_vls_cc")) {
    const width = p.at(T.LPAREN) ? p.parenthesized(() => p.unsigned("a vector length")) : 128;
    number =
      CALLING_CONVS.numberOf(`${text}(${width})`) ??
      p.fail("the vector length must be a power of two from 32 to 65536", p.previousStart);
  }
  return number <= MAX_CALLING_CONV
    ? number
    : p.fail(`a calling convention's number is at most ${MAX_CALLING_CONV}`, p.previousStart);
}

function startsAttribute(p: Parser): boolean {
  const { attribute, text } = p.keyword;
  return attribute !== null || p.token === T.STRING || text === "nocapture";
}

/** The attributes of a parameter or a result. */
export function parseValueAttributes(p: Parser, place: "parameter" | "return"): AttributeSet {
  if (!startsAttribute(p)) return AttributeSet.EMPTY;
  const { start } = p;
  const attributes: Attribute[] = [];
  do attributes.push(parsePlaced(p, place, false));
  while (startsAttribute(p));
  const memo = memoOf(p.wordSince(start));
  memo[place] ??= AttributeSet.of(attributes);
  return memo[place];
}

/** The attributes after the parameters of a function or a call, or in a group. Null if there are none. */
export function parseFunctionAttributes(p: Parser, inGroup = false): WrittenAttributes | null {
  const { start } = p;
  const attributes: Attribute[] = [];
  const groups: number[] = [];
  let effects: MemoryEffects | null = null;
  for (;;) {
    const old = p.at(T.KEYWORD) ? OLD_MEMORY.get(p.keyword.text) : undefined;
    if (old !== undefined) {
      effects = intersect(effects ?? old, old);
      p.advance();
    } else if (p.at(T.GROUP_ID) && !inGroup) {
      groups.push(p.number);
      p.advance();
    } else if (startsAttribute(p)) attributes.push(parsePlaced(p, "function", inGroup));
    else break;
  }
  if (p.start === start) return null;
  if (effects !== null) attributes.push({ kind: "memory", effects });
  const memo = memoOf(p.wordSince(start));
  memo.function ??= { attributes, groups };
  return memo.function;
}

function intersect(a: MemoryEffects, b: MemoryEffects): MemoryEffects {
  const both = (where: MemoryLocationKind): ModRef => MOD_REFS[MOD_REFS.indexOf(a[where]) & MOD_REFS.indexOf(b[where])];
  return memoryEffects("none", Object.fromEntries(MEMORY_LOCATIONS.map((where) => [where, both(where)])));
}

// 'attributes' '#' number '=' '{' attribute+ '}'
export function parseAttributeGroup(p: Parser): void {
  const id = p.at(T.GROUP_ID) ? p.number : p.expected("an attribute group's number, such as #0");
  p.advance();
  p.expect(T.EQUAL);
  p.expect(T.LBRACE);
  const written = parseFunctionAttributes(p, true) ?? p.expected("an attribute");
  if (!p.eat(T.RBRACE)) p.expected("an attribute or '}'");
  p.groups.define(id, written.attributes);
}

function parsePlaced(p: Parser, place: AttributePlace, inGroup: boolean): Attribute {
  const at = p.start;
  const attribute = parseAttribute(p, inGroup);
  const addition =
    place === "return" && attribute.kind === "elementtype" ? ADDITIONS.resultElement : attributeAddition(attribute);
  if (addition !== null) p.uses(addition, at);
  // A function's alignment is written like an attribute.
  const fits = fitsPlace(attribute, place) || attribute.kind === "align";
  return fits ? attribute : p.fail(`${attribute.kind} is not a ${place} attribute`, at);
}

function parseAttribute(p: Parser, inGroup: boolean): Attribute {
  if (p.at(T.STRING)) return { kind: "string", key: p.string(), value: p.eat(T.EQUAL) ? p.string() : "" };
  const { text: kind, attribute: info } = p.keyword;
  p.advance();
  if (info === null) return { kind: "captures", other: NOTHING_CAPTURED, ret: NOTHING_CAPTURED };
  if (info.shape === "flag" && !(kind === "dead_on_return" && p.at(T.LPAREN)))
    return { kind: kind as FlagAttributeKind };
  if (kind === "align" || kind === "alignstack") {
    if (inGroup) p.expect(T.EQUAL);
    return {
      kind,
      value: inGroup || (kind === "align" && !p.at(T.LPAREN)) ? p.alignment() : p.parenthesized(() => p.alignment()),
    };
  }
  if (kind === "uwtable")
    return {
      kind,
      sync: p.at(T.LPAREN) && p.parenthesized(() => p.oneOf(["sync", "async"], "a kind of unwind table")) === "sync",
    };
  if (!p.eat(T.LPAREN)) p.expected(info.shape === "type" ? `a type, as in ${kind}(i32)` : "'('");
  const attribute =
    info.shape === "type" ? { kind: kind as TypeAttributeKind, type: parseType(p) } : parseArguments(p, kind);
  p.expect(T.RPAREN);
  return attribute;
}

function parseArguments(p: Parser, kind: string): Attribute {
  const at = p.start;
  switch (kind) {
    case "dead_on_return":
    case "dereferenceable":
    case "dereferenceable_or_null":
      return { kind, bytes: p.unsigned64("a number of bytes") || p.fail(`${kind} needs at least one byte`, at) };
    case "allockind": {
      const kinds = p.string().split(",") as AllocKind[];
      const unknown = kinds.find((part) => !ALLOC_KINDS.includes(part));
      return unknown === undefined ? { kind, kinds } : p.fail(`there is no allocation kind '${unknown}'`, at);
    }
    case "allocsize": {
      const sizeArg = p.unsigned("a parameter's index");
      const countArg = p.eat(T.COMMA) ? p.unsigned("a parameter's index") : null;
      return sizeArg === countArg
        ? p.fail("allocsize cannot name one parameter twice", at)
        : { kind, sizeArg, countArg };
    }
    case "vscale_range": {
      const min = p.unsigned("the least vscale");
      return { kind, min, max: p.eat(T.COMMA) ? p.unsigned("the greatest vscale") : min };
    }
    case "captures":
      return parseCaptures(p);
    case "denormal_fpenv":
      return parseDenormals(p);
    case "memory":
      return { kind, effects: parseMemory(p) };
    case "nofpclass":
      return { kind, mask: parseClasses(p) };
    case "range":
      return parseRange(p);
    default:
      return { kind: "initializes", ranges: parseRanges(p) };
  }
}

// mode | 'float:' mode | mode ',' 'float:' mode, where a mode is kind ('|' kind)?
function parseDenormals(p: Parser): Attribute {
  const parseMode = (): DenormalMode => {
    const output = p.oneOf(DENORMAL_KINDS, "a denormal mode");
    return Object.freeze({ output, input: p.eat(T.BAR) ? p.oneOf(DENORMAL_KINDS, "a denormal mode") : output });
  };
  if (p.eatPrefix(["float"]) !== null) return { kind: "denormal_fpenv", mode: IEEE, floatMode: parseMode() };
  const mode = parseMode();
  if (!p.eat(T.COMMA)) return { kind: "denormal_fpenv", mode, floatMode: mode };
  if (p.eatPrefix(["float"]) === null) p.expected("'float:'");
  return { kind: "denormal_fpenv", mode, floatMode: parseMode() };
}

// component (',' component)* where 'ret:' starts those of the return value
function parseCaptures(p: Parser): Attribute {
  const other: string[] = [];
  let ret: string[] | null = null;
  do {
    if (p.eatPrefix(["ret"]) !== null) {
      if (ret !== null) p.fail("'ret:' is given twice", p.previousStart);
      ret = [];
    }
    const list: string[] = ret ?? other;
    list.push(p.oneOf(["none", "address", "address_is_null", "provenance", "read_provenance"], "what is captured"));
    if (list.length > 1 && list.includes("none")) p.fail("'none' cannot be combined with anything", p.previousStart);
  } while (p.eat(T.COMMA));
  const components = (list: string[]): CaptureComponents =>
    Object.freeze({
      address: (["address", "address_is_null"] as const).find((part) => list.includes(part)) ?? "none",
      provenance: (["provenance", "read_provenance"] as const).find((part) => list.includes(part)) ?? "none",
    });
  return { kind: "captures", other: components(other), ret: components(ret ?? other) };
}

// access? (location ':' access)* separated by commas
function parseMemory(p: Parser): MemoryEffects {
  const locations = MEMORY_LOCATIONS.filter((where) => where !== "other");
  const exceptions: Partial<Record<MemoryLocationKind, ModRef>> = {};
  let usual: ModRef = "none";
  do {
    const at = p.start;
    const where = p.eatPrefix([...locations, "target_mem"]);
    const access = p.oneOf(
      MOD_REFS,
      where === null ? `a location (${locations.join(", ")}) or an access` : "an access",
    );
    if (where === "target_mem") {
      p.uses(ADDITIONS.targetMemory, at);
      exceptions.target_mem0 = exceptions.target_mem1 = access;
    } else if (where !== null) exceptions[where] = access;
    else if (Object.keys(exceptions).length > 0)
      p.fail("the access without a location must come first", p.previousStart);
    else usual = access;
  } while (p.eat(T.COMMA));
  return memoryEffects(usual, exceptions);
}

function parseClasses(p: Parser): number {
  if (p.at(T.INTEGER))
    return p.unsigned("a mask of classes", FP_CLASSES.all) || p.fail("the mask cannot be 0", p.previousStart);
  let mask = 0;
  do mask |= FP_CLASSES[p.oneOf(Object.keys(FP_CLASSES) as (keyof typeof FP_CLASSES)[], "a floating-point class")];
  while (!p.at(T.RPAREN));
  return mask;
}

// type integer ',' integer
function parseRange(p: Parser): Attribute {
  const at = p.start;
  const type = parseType(p);
  if (!type.isInteger) p.fail(`a range needs an integer type, but has ${type}`, at);
  const bound = (): bigint => {
    const value = p.integer();
    const signed = BigInt.asIntN(bitWidthOf(type), value);
    return value === signed || value === BigInt.asUintN(bitWidthOf(type), value)
      ? signed
      : p.fail(`${value} does not fit ${type}`, p.previousStart);
  };
  const lower = bound();
  p.expect(T.COMMA);
  const upper = bound();
  return lower === upper && lower !== 0n
    ? p.fail("a range's bounds may be equal only if both are 0", at)
    : { kind: "range", type, lower, upper };
}

// '(' integer ',' integer ')' separated by commas
function parseRanges(p: Parser): [bigint, bigint][] {
  const ranges: [bigint, bigint][] = [];
  do {
    const at = p.start;
    p.expect(T.LPAREN);
    const lower = BigInt.asIntN(64, p.integer());
    p.expect(T.COMMA);
    const upper = BigInt.asIntN(64, p.integer());
    p.expect(T.RPAREN);
    if (lower >= upper || (ranges.length > 0 && lower <= ranges[ranges.length - 1][1])) {
      p.fail("the ranges must be non-empty, in ascending order, and apart", at);
    }
    ranges.push([lower, upper]);
  } while (p.eat(T.COMMA));
  return ranges;
}
