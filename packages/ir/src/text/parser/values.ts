import { CONSTANT, type Node } from "../../core/node.js";
import { Packer, packedSize } from "../../core/packed.js";
import { elementCount, elementType } from "../../types/elements.js";
import type { StructType } from "../../types/struct-type.js";
import type { TargetExtType } from "../../types/target-type.js";
import type { Type, TypeKind } from "../../types/type.js";
import { toBinary } from "../bytes.js";
import { parseExpression } from "./expressions.js";
import { parseFloatBits, parseFloatingPoint, parseInteger } from "./numbers.js";
import type { Parser } from "./parser.js";
import * as T from "./tokens.js";
import { parseKey, parseType } from "./types.js";

/** An operand whose type is known. */
export function parseValue(p: Parser, type: Type): Node {
  const at = p.start;
  switch (p.token) {
    case T.LOCAL:
    case T.LOCAL_ID:
      return p.repeats.mention(p.locals.use(parseKey(p), type, at));
    case T.GLOBAL:
    case T.GLOBAL_ID:
      return p.repeats.mention(p.globals.use(parseKey(p), type, at));
    case T.INTEGER:
      return parseInteger(p, type);
    case T.FLOAT:
      return parseFloatingPoint(p, type);
  }
  if (!type.isFirstClass || type.kind === "label" || type.kind === "metadata") {
    p.fail(type.kind === "label" ? "expected a block, such as %entry" : `no constant has type ${type}`);
  }
  p.enter();
  const node = p.at(T.KEYWORD) ? parseKeywordValue(p, type) : parseAggregate(p, type);
  p.leave();
  return node.type === type ? node : p.fail(`this has type ${node.type}, but must have type ${type}`, at);
}

export function parseTypedValue(p: Parser): Node {
  return parseValue(p, parseType(p));
}

export function parseConstant(p: Parser, type: Type): Node {
  const at = p.start;
  if (p.at(T.LOCAL) || p.at(T.LOCAL_ID)) p.expected("a constant");
  const node = parseValue(p, type);
  if (node.kind === "instruction") p.expansions.refuse();
  return (node.state & CONSTANT) === 0 ? p.fail("expected a constant", at) : node;
}

export function parseTypedConstant(p: Parser): Node {
  return parseConstant(p, parseType(p));
}

function parseKeywordValue(p: Parser, type: Type): Node {
  const { constants } = p.graph;
  const { text, op } = p.keyword;
  if (op !== null) return parseExpression(p, parseValue);
  const at = p.start;
  const parse = KEYWORD_VALUES.get(text) ?? p.expected(`a value of type ${type}`);
  p.advance();
  return parse(p, type, constants) ?? p.fail(`${text} cannot have type ${type}`, at);
}

type ValueParser = (p: Parser, type: Type, constants: Parser["graph"]["constants"]) => Node | null;

const KEYWORD_VALUES = new Map(
  Object.entries<ValueParser>({
    true: (p, _, constants) => constants.int(p.context.i1, 1),
    false: (p, _, constants) => constants.int(p.context.i1, 0),
    null: (_, type, constants) => (type.isPointer ? constants.nullValue(type) : null),
    none: (p, _, constants) => constants.nullValue(p.context.token),
    undef: (_, type, constants) => constants.undef(type),
    poison: (_, type, constants) => constants.poison(type),
    zeroinitializer: (_, type, constants) =>
      type.kind === "target" && !(type as TargetExtType).hasZeroInit ? null : constants.nullValue(type),
    c: (p, type, constants) => {
      const bytes = p.at(T.STRING) ? p.word.content : p.expected("a string in quotes");
      p.advance();
      const [element] = type.parts;
      if (type.kind !== "array" || element.text !== "b8") return constants.string(toBinary(bytes));
      const lanes = Array.from(bytes, (byte) => constants.byte(element, byte));
      return constants.aggregate(p.graph.types.array(element, bytes.length), lanes);
    },
    splat: (p, type, constants) =>
      type.isVector
        ? constants.splat(
            type,
            p.parenthesized(() => parseElement(p, type.scalarType)),
          )
        : null,
    asm: parseInlineAsm,
    blockaddress: parseBlockAddress,
    dso_local_equivalent: (p, type, constants) =>
      constants.compound("dso_local_equivalent", type, [parseGlobal(p, type)]),
    no_cfi: (p, type, constants) => constants.compound("no_cfi", type, [parseGlobal(p, type)]),
    ptrauth: parsePtrAuth,
  }),
);

function parseElement(p: Parser, expected: Type): Node {
  const at = p.start;
  const type = parseType(p);
  return type === expected
    ? parseConstant(p, type)
    : p.fail(`this element has type ${type}, but must have type ${expected}`, at);
}

/** Reads an array's elements without making a node for each. Unless all are plain numbers, it reads nothing. */
function parsePacked(p: Parser, type: Type): Node | null {
  const [element] = type.parts;
  if (packedSize(element) === 0) return null;
  const { start } = p;
  const count = elementCount(type);
  const token = element.kind === "integer" ? T.INTEGER : T.FLOAT;
  const packer = new Packer(packedSize(element));
  for (let index = 1; p.keyword.type === element; index++) {
    p.advance();
    if (!p.at(token)) break;
    if (token === T.FLOAT) packer.add(parseFloatBits(p, element));
    else {
      packer.add(p.big ?? p.number);
      p.advance();
    }
    if (index === count && p.eat(T.RBRACKET)) return p.graph.constants.packed(type, packer.binary);
    if (!p.eat(T.COMMA)) break;
  }
  p.rewind(start);
  return null;
}

function parseOpening(p: Parser, type: Type): { kind: TypeKind; noun: string; close: number } {
  if (p.eat(T.LBRACKET)) return { kind: "array", noun: "an array", close: T.RBRACKET };
  if (p.eat(T.LBRACE)) return { kind: "struct", noun: "a struct", close: T.RBRACE };
  if (!p.eat(T.LESS)) p.expected(`a value of type ${type}`);
  if (p.eat(T.LBRACE)) return { kind: "struct", noun: "a packed struct", close: T.RBRACE };
  return { kind: "vector", noun: "a vector", close: T.GREATER };
}

// '[' elements ']' | '<' elements '>' | '{' elements '}' | '<{' elements '}>'
function parseAggregate(p: Parser, type: Type): Node {
  const at = p.start;
  const { kind, noun, close } = parseOpening(p, type);
  const isPacked = type.kind === "struct" && (type as StructType).isPacked;
  if (type.kind !== kind || type.isScalable || isPacked !== (noun === "a packed struct")) {
    p.fail(`${noun} cannot have type ${type}`, at);
  }
  const numbers = kind === "array" ? parsePacked(p, type) : null;
  if (numbers !== null) return numbers;
  const count = elementCount(type);
  let index = 0;
  const elements = p.list(close, () =>
    index < count ? parseElement(p, elementType(type, index++)) : p.fail(`${type} has only ${count} elements`),
  );
  if (isPacked) p.expect(T.GREATER);
  if (elements.length < count) p.fail(`${type} has ${count} elements, but here are ${elements.length}`, at);
  // LLVM reads `[]` as poison.
  return count === 0 && kind === "array" ? p.graph.constants.poison(type) : p.graph.constants.aggregate(type, elements);
}

// 'sideeffect'? 'alignstack'? 'inteldialect'? 'unwind'? string ',' string
function parseInlineAsm(p: Parser): Node {
  const [sideEffects, alignStack, intelDialect, canThrow] = ["sideeffect", "alignstack", "inteldialect", "unwind"].map(
    (word) => p.eatWord(word),
  );
  const asm = p.string();
  p.expect(T.COMMA);
  return p.graph.constants.inlineAsm({ asm, constraints: p.string(), sideEffects, alignStack, intelDialect, canThrow });
}

function parseGlobal(p: Parser, type: Type): Node {
  return p.at(T.GLOBAL) || p.at(T.GLOBAL_ID) ? parseValue(p, type) : p.expected("a global, such as @f");
}

// '(' function ',' block ')'
function parseBlockAddress(p: Parser, type: Type): Node {
  p.expect(T.LPAREN);
  const fn = parseGlobal(p, type);
  p.expect(T.COMMA);
  const at = p.start;
  const block =
    p.at(T.LOCAL) || p.at(T.LOCAL_ID) ? p.locals.blockOf(fn, parseKey(p), at) : p.expected("a block, such as %entry");
  p.expect(T.RPAREN);
  return p.graph.constants.compound("blockaddress", type, [fn, block]);
}

// '(' pointer ',' key (',' discriminator (',' address (',' symbol)?)?)? ')'
function parsePtrAuth(p: Parser): Node {
  const { constants } = p.graph;
  const { i32, i64, ptr } = p.context;
  const at = p.start;
  p.expect(T.LPAREN);
  const given = p.list(T.RPAREN, () => parseTypedConstant(p));
  const operands = [ptr, i32, i64, ptr, ptr].map((type, i) => given[i] ?? constants.nullValue(type));
  const [pointer, key, discriminator, address, symbol] = operands;
  const integers = key.kind === "int" && key.type === i32 && discriminator.kind === "int" && discriminator.type === i64;
  const pointers = [pointer, address, symbol].every(({ type }) => type.isPointer);
  if (given.length < 2 || given.length > 5 || !integers || !pointers) {
    p.fail("ptrauth takes a pointer, an i32 key, and optionally an i64 discriminator and two pointers", at);
  }
  return constants.compound("ptrauth", pointer.type, operands);
}
