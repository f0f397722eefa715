// The steps that the rules for instructions share.

import { newInstruction } from "../../core/build.js";
import type { Node } from "../../core/node.js";
import type { OpcodeInfo } from "../../instructions/opcodes.js";
import type { Type } from "../../types/type.js";
import type { Parser } from "./parser.js";
import * as T from "./tokens.js";
import { parseTypedValue, parseValue } from "./values.js";

/** Reads what follows an opcode and its flags. */
export type InstructionParser = (p: Parser, op: OpcodeInfo) => Node;

export function make(
  p: Parser,
  op: OpcodeInfo,
  type: Type | null,
  operands: readonly Node[],
  data: unknown = null,
  flags = 0,
): Node {
  const node = newInstruction(p.graph, op, type ?? p.context.void, operands, data);
  node.flags = flags;
  return node;
}

// 'label' '%' name
export function parseBlock(p: Parser): Node {
  if (!p.eatWord("label")) p.expected("'label' and a block");
  return parseValue(p, p.context.label);
}

// ',' type value
export function parseNext(p: Parser): Node {
  p.expect(T.COMMA);
  return parseTypedValue(p);
}

/** Skips a comma, and tells whether more of the instruction follows it rather than its metadata. */
export function eatMore(p: Parser): boolean {
  return p.eat(T.COMMA) && p.token !== T.METADATA;
}
