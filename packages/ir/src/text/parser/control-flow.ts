// Terminators, phis and exception pads.

import type { Node } from "../../core/node.js";
import { globalData } from "../../core/payloads.js";
import { CLEANUP, HAS_UNWIND } from "../../instructions/flags.js";
import { parseArgument } from "./calls.js";
import { eatMore, type InstructionParser, make, parseBlock } from "./operands.js";
import type { Parser } from "./parser.js";
import * as T from "./tokens.js";
import { parseType, parseTypeOrVoid } from "./types.js";
import { parseTypedConstant, parseTypedValue, parseValue } from "./values.js";

function parseNextBlock(p: Parser): Node {
  p.expect(T.COMMA);
  return parseBlock(p);
}

// 'void' | type value
export const parseRet: InstructionParser = (p, op) => {
  const at = p.start;
  const type = parseTypeOrVoid(p);
  const [expected] = globalData(p.locals.fn as Node).valueType.parts;
  if (type !== expected) p.fail(`this returns ${type}, but the function returns ${expected}`, at);
  return make(p, op, null, type.isVoid ? [] : [parseValue(p, type)]);
};

// block | condition ',' block ',' block
export const parseBr: InstructionParser = (p, op) => {
  const first = parseTypedValue(p);
  return make(p, op, null, first.kind === "block" ? [first] : [first, parseNextBlock(p), parseNextBlock(p)]);
};

// value ',' block '[' (constant ',' block)* ']'
export const parseSwitch: InstructionParser = (p, op) => {
  const operands = [parseTypedValue(p), parseNextBlock(p)];
  const seen = new Set<Node>();
  p.expect(T.LBRACKET);
  while (!p.eat(T.RBRACKET)) {
    const at = p.start;
    const value = parseTypedConstant(p);
    if (seen.has(value)) p.fail("the switch has a case for this value already", at);
    seen.add(value);
    operands.push(value, parseNextBlock(p));
  }
  return make(p, op, null, operands);
};

function parseBlockList(p: Parser): Node[] {
  p.expect(T.LBRACKET);
  return p.list(T.RBRACKET, () => parseBlock(p));
}

// pointer ',' '[' blocks ']'
export const parseIndirectBr: InstructionParser = (p, op) => {
  const address = parseTypedValue(p);
  p.expect(T.COMMA);
  return make(p, op, null, [address, ...parseBlockList(p)]);
};

// type ('[' value ',' block ']') separated by commas
export const parsePhi: InstructionParser = (p, op) => {
  const type = parseType(p);
  const operands: Node[] = [];
  if (p.at(T.LBRACKET)) {
    do {
      p.expect(T.LBRACKET);
      operands.push(parseValue(p, type));
      p.expect(T.COMMA);
      operands.push(parseValue(p, p.context.label));
      p.expect(T.RBRACKET);
    } while (eatMore(p));
  }
  return make(p, op, type, operands);
};

// type 'cleanup'? (('catch' | 'filter') constant)*
export const parseLandingPad: InstructionParser = (p, op) => {
  const type = parseType(p);
  const flags = p.eatWord("cleanup") ? CLEANUP : 0;
  const clauses: Node[] = [];
  for (let kind = p.eatOneOf(["catch", "filter"]); kind !== null; kind = p.eatOneOf(["catch", "filter"])) {
    const at = p.start;
    const clause = parseTypedConstant(p);
    if ((clause.type.kind === "array") !== (kind === "filter")) p.fail("a filter is an array, and a catch is not", at);
    clauses.push(clause);
  }
  return make(p, op, type, clauses, null, flags);
};

function parsePadAfter(p: Parser, word: string): Node {
  p.expectWord(word);
  const named = p.at(T.LOCAL) || p.at(T.LOCAL_ID) || p.keyword.text === "none" || word === "from";
  return named ? parseValue(p, p.context.token) : p.expected("a pad or 'none'");
}

// 'unwind' ('to' 'caller' | block)
function parseUnwind(p: Parser): Node[] {
  p.expectWord("unwind");
  if (!p.eatWord("to")) return [parseBlock(p)];
  p.expectWord("caller");
  return [];
}

// 'within' pad '[' arguments ']'
export const parsePad: InstructionParser = (p, op) => {
  const parent = parsePadAfter(p, "within");
  p.expect(T.LBRACKET);
  return make(p, op, p.context.token, [parent, ...p.list(T.RBRACKET, () => parseArgument(p))]);
};

// 'within' pad '[' blocks ']' unwind
export const parseCatchSwitch: InstructionParser = (p, op) => {
  const parent = parsePadAfter(p, "within");
  const handlers = parseBlockList(p);
  if (handlers.length === 0) p.fail("a catchswitch needs a handler", p.previousStart);
  const unwind = parseUnwind(p);
  return make(p, op, p.context.token, [parent, ...unwind, ...handlers], null, unwind.length > 0 ? HAS_UNWIND : 0);
};

// 'from' pad unwind
export const parseCleanupRet: InstructionParser = (p, op) =>
  make(p, op, null, [parsePadAfter(p, "from"), ...parseUnwind(p)]);

// 'from' pad 'to' block
export const parseCatchRet: InstructionParser = (p, op) => {
  const pad = parsePadAfter(p, "from");
  p.expectWord("to");
  return make(p, op, null, [pad, parseBlock(p)]);
};
