import { AttributeList } from "../../attributes/attribute-list.js";
import { AttributeSet } from "../../attributes/attribute-set.js";
import { linkOperands } from "../../core/build.js";
import { initOperands, NO_USE_LIST, type Node, newNode, WEAK } from "../../core/node.js";
import { type BundleShape, type CallData, globalData, type TailKind } from "../../core/payloads.js";
import type { OpcodeInfo } from "../../instructions/opcodes.js";
import type { FunctionType } from "../../types/derived-types.js";
import type { Type } from "../../types/type.js";
import { parseCallingConv, parseFunctionAttributes, parseValueAttributes } from "./attributes.js";
import { parseArgList, parseMetadata, startsArgList } from "./metadata.js";
import { make, parseBlock } from "./operands.js";
import type { Parser } from "./parser.js";
import * as T from "./tokens.js";
import { parseAddressSpace, parseType, parseTypeOrVoid } from "./types.js";
import { parseValue } from "./values.js";

const NO_BUNDLES: readonly BundleShape[] = [];

/** An operand of a call, a bundle or a pad, where metadata is allowed. */
export function parseArgument(p: Parser, type: Type = parseType(p)): Node {
  if (type.kind !== "metadata") return parseValue(p, type);
  if (!startsArgList(p)) return p.graph.metadata.asValue(parseMetadata(p, true));
  // Only an old `llvm.dbg.value` call has a list. It lives until the upgrade makes the call a record.
  const list = newNode(p.graph, "placeholder", type, NO_USE_LIST | WEAK);
  list.pos = p.start;
  initOperands(list, parseArgList(p));
  linkOperands(list);
  p.argLists.push(list);
  return list;
}

// convention? attributes addrspace? type callee '(' arguments ')' attributes bundles? destinations?
export function parseCall(p: Parser, op: OpcodeInfo, tailKind: TailKind | null = null): Node {
  const callingConv = parseCallingConv(p);
  const returnAttributes = parseValueAttributes(p, "return");
  const addressSpace = parseAddressSpace(p, p.layout.programAddressSpace);
  const stated = parseTypeOrVoid(p);
  const callee = parseValue(
    p,
    addressSpace === 0 || p.keyword.text === "asm" ? p.context.ptr : p.graph.types.pointer(addressSpace),
  );
  const operands: Node[] = [];
  const params: AttributeSet[] = [];
  let attributed = returnAttributes.size > 0;
  let forwards = false;
  p.expect(T.LPAREN);
  if (!p.at(T.RPAREN)) {
    do {
      forwards = tailKind === "musttail" && p.eat(T.DOTS);
      if (forwards) break;
      const type = parseType(p);
      const attributes = type.kind === "metadata" ? AttributeSet.EMPTY : parseValueAttributes(p, "parameter");
      attributed ||= attributes.size > 0;
      params.push(attributes);
      operands.push(parseArgument(p, type));
    } while (p.eat(T.COMMA));
  }
  if (tailKind === "musttail" && forwards !== (globalData(p.locals.fn as Node).valueType as FunctionType).isVarArg) {
    p.fail("a musttail call ends its arguments with '...' exactly if its function takes '...'");
  }
  p.close(T.RPAREN);
  // Most calls state only their result type.
  const types = operands.map(({ type }) => type);
  const functionType =
    stated.kind === "function" ? (stated as FunctionType) : p.graph.types.function(stated, types, false);
  const numArgs = operands.length;
  const written = parseFunctionAttributes(p);
  const bundles = p.at(T.LBRACKET) ? parseBundles(p, operands) : NO_BUNDLES;
  if (op.terminator) parseDestinations(p, op, operands);
  operands.push(callee);
  const attributes = attributed ? p.groups.list(returnAttributes, params) : AttributeList.EMPTY;
  const node = make(p, op, functionType.returnType, operands, {
    functionType,
    callingConv,
    tailKind,
    attributes,
    numArgs,
    bundles,
  } satisfies CallData);
  p.groups.give(node, written);
  return node;
}

// '[' (string '(' arguments ')') separated by commas ']'
function parseBundles(p: Parser, operands: Node[]): BundleShape[] {
  p.advance();
  if (p.at(T.RBRACKET)) p.expected("an operand bundle");
  return p.list(T.RBRACKET, () => {
    const tag = p.string();
    p.expect(T.LPAREN);
    const inputs = p.list(T.RPAREN, () => parseArgument(p));
    for (const input of inputs) operands.push(input);
    return { tag, count: inputs.length };
  });
}

// 'to' block ('unwind' block | '[' blocks ']')
function parseDestinations(p: Parser, op: OpcodeInfo, operands: Node[]): void {
  p.expectWord("to");
  operands.push(parseBlock(p));
  if (op.format === "invoke") {
    p.expectWord("unwind");
    operands.push(parseBlock(p));
  } else {
    p.expect(T.LBRACKET);
    for (const block of p.list(T.RBRACKET, () => parseBlock(p))) operands.push(block);
  }
}
