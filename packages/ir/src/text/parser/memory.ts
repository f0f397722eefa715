import type { Node } from "../../core/node.js";
import {
  type AtomicData,
  type AtomicRMWOperation,
  type GepData,
  ORDERINGS,
  RMW_OPERATIONS,
} from "../../core/payloads.js";
import { alignBits, ELEMENTWISE, INALLOCA, SWIFTERROR, VOLATILE, WEAK_EXCHANGE } from "../../instructions/flags.js";
import { gepResultType } from "../../instructions/typing.js";
import type { Type } from "../../types/type.js";
import { eatMore, type InstructionParser, make, parseNext } from "./operands.js";
import type { Parser } from "./parser.js";
import * as T from "./tokens.js";
import { parseAddressSpace, parseType } from "./types.js";
import { parseTypedValue } from "./values.js";

const eatFlag = (p: Parser, word: string, bit: number): number => (p.eatWord(word) ? bit : 0);

/** The type that `load` and `getelementptr` state before their pointer. */
function parseLeadingType(p: Parser, opcode: string): Type {
  const type = parseType(p);
  if (!p.eat(T.COMMA)) p.expected(`',' after the type, as in '${opcode} i32, ptr %p'`);
  return type;
}

// ('syncscope' '(' string ')')? ordering ordering?
function parseAtomic(p: Parser, canFail = false, operation: AtomicRMWOperation | null = null): AtomicData {
  const syncScope = p.eatWord("syncscope") ? p.parenthesized(() => p.string()) : "";
  const ordering = p.oneOf(ORDERINGS, "an ordering");
  return {
    ordering,
    syncScope,
    failureOrdering: canFail ? p.oneOf(ORDERINGS, "an ordering for failure") : null,
    operation,
  };
}

// (',' 'align' number)?
function parseAlignment(p: Parser): number | null {
  let alignment: number | null = null;
  while (eatMore(p)) {
    p.expectWord("align");
    alignment = p.alignment();
  }
  return alignment;
}

function accessAlignment(p: Parser, type: Type, atomic: boolean): number {
  const stated = parseAlignment(p);
  if (stated === null && atomic) p.fail("an atomic load or store must state its alignment", p.previousStart);
  return alignBits(stated ?? (type.isSized ? p.layout.getABITypeAlign(type) : 1));
}

function exchangeAlignment(p: Parser, type: Type): number {
  return alignBits(parseAlignment(p) ?? (type.isSized ? Math.min(p.layout.getTypeStoreSize(type) || 1, 2 ** 32) : 1));
}

// 'inalloca'? 'swifterror'? type (',' count)? (',' 'align' number)? (',' addrspace)?
export const parseAlloca: InstructionParser = (p, op) => {
  const flags = eatFlag(p, "inalloca", INALLOCA) | eatFlag(p, "swifterror", SWIFTERROR);
  const type = parseType(p);
  let count: Node | null = null;
  let alignment: number | null = null;
  let addressSpace: number | null = null;
  while (addressSpace === null && eatMore(p)) {
    if (alignment === null && p.eatWord("align")) alignment = p.alignment();
    else if (p.keyword.text === "addrspace") addressSpace = parseAddressSpace(p, 0);
    else if (count === null && alignment === null) count = parseTypedValue(p);
    else p.expected("'addrspace' or metadata");
  }
  alignment ??= type.isSized ? p.layout.getPrefTypeAlign(type) : 1;
  count ??= p.graph.constants.int(p.context.i32, 1);
  return make(p, op, p.graph.types.pointer(addressSpace ?? 0), [count], type, flags | alignBits(alignment));
};

// 'atomic'? 'volatile'? type ',' pointer atomic? alignment
export const parseLoad: InstructionParser = (p, op) => {
  const atomic = p.eatWord("atomic");
  const flags = eatFlag(p, "volatile", VOLATILE);
  const type = parseLeadingType(p, op.name);
  const operands = [parseTypedValue(p)];
  return make(p, op, type, operands, atomic ? parseAtomic(p) : null, flags | accessAlignment(p, type, atomic));
};

// 'atomic'? 'volatile'? value ',' pointer atomic? alignment
export const parseStore: InstructionParser = (p, op) => {
  const atomic = p.eatWord("atomic");
  const flags = eatFlag(p, "volatile", VOLATILE);
  const operands = [parseTypedValue(p), parseNext(p)];
  return make(
    p,
    op,
    null,
    operands,
    atomic ? parseAtomic(p) : null,
    flags | accessAlignment(p, operands[0].type, atomic),
  );
};

export const parseFence: InstructionParser = (p, op) => make(p, op, null, [], parseAtomic(p));

// 'weak'? 'volatile'? pointer ',' value ',' value atomic alignment
export const parseCmpXchg: InstructionParser = (p, op) => {
  const flags = eatFlag(p, "weak", WEAK_EXCHANGE) | eatFlag(p, "volatile", VOLATILE);
  const operands = [parseTypedValue(p), parseNext(p), parseNext(p)];
  const { type } = operands[1];
  return make(
    p,
    op,
    p.graph.types.struct([type, p.context.i1], false),
    operands,
    parseAtomic(p, true),
    flags | exchangeAlignment(p, type),
  );
};

// 'volatile'? 'elementwise'? operation pointer ',' value atomic alignment
export const parseAtomicRMW: InstructionParser = (p, op) => {
  const flags = eatFlag(p, "volatile", VOLATILE) | eatFlag(p, "elementwise", ELEMENTWISE);
  const operation = p.oneOf(RMW_OPERATIONS, "an operation");
  const operands = [parseTypedValue(p), parseNext(p)];
  const { type } = operands[1];
  return make(p, op, type, operands, parseAtomic(p, false, operation), flags | exchangeAlignment(p, type));
};

// type ',' pointer (',' index)*
export const parseGetElementPtr: InstructionParser = (p, op) => {
  const data: GepData = { sourceType: parseLeadingType(p, op.name), inRange: null };
  const operands = [parseTypedValue(p)];
  while (eatMore(p)) operands.push(parseTypedValue(p));
  return make(p, op, gepResultType(operands), operands, data);
};
