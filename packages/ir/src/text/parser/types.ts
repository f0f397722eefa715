import { MAX_ADDRESS_SPACE, MAX_INT_BITS } from "../../limits.js";
import type { Type } from "../../types/type.js";
import { ADDITIONS } from "../../versions/additions.js";
import type { Parser } from "./parser.js";
import * as T from "./tokens.js";
import type { Key } from "./type-names.js";

export const startsLocal = ({ token }: Parser): boolean => token === T.LOCAL || token === T.LOCAL_ID;

/** The name or number of the current `%`, `@` or label token. */
export function keyOf({ token, number, word }: Parser): Key {
  return token === T.LOCAL_ID || token === T.GLOBAL_ID || token === T.LABEL_ID ? number : word;
}

export function parseKey(p: Parser): Key {
  const key = keyOf(p);
  p.advance();
  return key;
}

// addrspace '(' (number | "A" | "G" | "P") ')'
export function parseAddressSpace(p: Parser, absent: number): number {
  if (!p.eatWord("addrspace")) return absent;
  return p.parenthesized(() => {
    if (!p.at(T.STRING)) return p.unsigned("an address space", MAX_ADDRESS_SPACE);
    const name = p.string();
    if (name === "A") return p.layout.allocaAddressSpace;
    if (name === "G") return p.layout.globalsAddressSpace;
    if (name === "P") return p.layout.programAddressSpace;
    return p.fail(`the data layout names no address space "${name}"`, p.previousStart);
  });
}

/** Any type but `void`. */
export function parseType(p: Parser): Type {
  const at = p.start;
  const type = parseTypeOrVoid(p);
  return type === p.context.void ? p.fail("only a function's result can have type void", at) : type;
}

// base ('*' | addrspace '*' | '(' parameters ')')*
export function parseTypeOrVoid(p: Parser): Type {
  let type = p.keyword.type;
  if (type === null) type = parseCompositeType(p);
  else {
    p.advance();
    if (type === p.context.ptr) {
      if (p.keyword.text === "addrspace") type = p.graph.types.pointer(parseAddressSpace(p, 0));
      if (p.token === T.STAR) p.fail("'ptr' is a pointer already; drop the '*'");
    }
  }
  while (p.token === T.LPAREN || p.token === T.STAR || p.keyword.text === "addrspace") {
    type = p.at(T.LPAREN) ? parseFunctionType(p, type) : parseTypedPointer(p, type);
  }
  return type;
}

/** Old text says what a pointer points to. That is dropped. */
function parseTypedPointer(p: Parser, pointee: Type): Type {
  if (pointee.kind === "void" || pointee.kind === "label") p.fail(`there is no pointer to ${pointee}; write 'ptr'`);
  const addressSpace = parseAddressSpace(p, 0);
  p.expect(T.STAR);
  return p.graph.types.pointer(addressSpace);
}

function parseFunctionType(p: Parser, result: Type): Type {
  const params: Type[] = [];
  let isVarArg = false;
  p.enter();
  p.advance();
  if (!p.at(T.RPAREN)) {
    do {
      isVarArg = p.eat(T.DOTS);
      if (!isVarArg) params.push(parseType(p));
    } while (!isVarArg && p.eat(T.COMMA));
  }
  p.close(T.RPAREN);
  p.leave();
  return p.graph.types.function(result, params, isVarArg);
}

function parseCompositeType(p: Parser): Type {
  const at = p.start;
  if (p.at(T.LOCAL) || p.at(T.LOCAL_ID)) return p.typeNames.use(parseKey(p), at);
  p.enter();
  const type = parseNestedType(p);
  p.leave();
  return type;
}

function parseNestedType(p: Parser): Type {
  const { types } = p.graph;
  if (p.at(T.LBRACE)) return types.struct(parseStructElements(p, false), false);
  if (p.eat(T.LESS)) return p.at(T.LBRACE) ? types.struct(parseStructElements(p, true), true) : parseVectorType(p);
  if (p.eat(T.LBRACKET)) {
    const length = p.unsigned64("an array's length");
    p.expectWord("x");
    const element = parseType(p);
    p.expect(T.RBRACKET);
    return types.array(element, length);
  }
  if (p.eatWord("target")) return parseTargetType(p);
  // LLVM 20 replaced this type, and reads it so from bitcode.
  if (p.eatWord("x86_mmx")) return types.vector(p.context.i64, 1, false);
  const { text } = p.keyword;
  if (/^b\d+$/.test(text)) {
    p.uses(ADDITIONS.byteType);
    p.advance();
    return types.byte(Number(text.slice(1)));
  }
  if (/^i\d+$/.test(text)) p.fail(`an integer type's width must be from 1 to ${MAX_INT_BITS}, but is ${text.slice(1)}`);
  return p.expected("a type");
}

// '{' types '}' '>'?
function parseStructElements(p: Parser, packed: boolean): Type[] {
  p.expect(T.LBRACE);
  const elements = p.list(T.RBRACE, () => parseType(p));
  if (packed) p.expect(T.GREATER);
  return elements;
}

// ('vscale' 'x')? number 'x' type '>'
function parseVectorType(p: Parser): Type {
  const scalable = p.eatWord("vscale");
  if (scalable) p.expectWord("x");
  const length = p.unsigned("a vector's length");
  p.expectWord("x");
  const element = parseType(p);
  p.expect(T.GREATER);
  return p.graph.types.vector(element, length, scalable);
}

// '(' string (',' type)* (',' number)* ')'
function parseTargetType(p: Parser): Type {
  p.expect(T.LPAREN);
  const name = p.string();
  const types: Type[] = [];
  const ints: number[] = [];
  while (p.eat(T.COMMA)) {
    if (p.at(T.INTEGER) || ints.length > 0) ints.push(p.unsigned("an integer parameter"));
    else types.push(parseTypeOrVoid(p));
  }
  p.close(T.RPAREN);
  return p.graph.types.target(name, types, ints);
}

// '%' name '=' 'type' ('opaque' | struct | type)
export function parseTypeDefinition(p: Parser): void {
  const at = p.start;
  const key = parseKey(p);
  p.expect(T.EQUAL);
  if (!p.eatWord("type")) p.expected("'type'; instructions belong inside 'define … { }'");
  if (p.eatWord("opaque")) {
    p.typeNames.defineStruct(key, at, null);
    return;
  }
  const packed = p.eat(T.LESS);
  if (p.at(T.LBRACE)) p.typeNames.defineStruct(key, at, { elements: parseStructElements(p, packed), packed });
  else p.typeNames.defineAlias(key, at, packed ? parseVectorType(p) : parseType(p));
}
