import type { AttributeSet } from "../../attributes/attribute-set.js";
import { linkNew } from "../../core/build.js";
import { initOperands, type Node, newNode } from "../../core/node.js";
import { FUNCTION_SLOTS, slotIndex, UNNAMED_ADDRS } from "../../core/payloads.js";
import { scopeOf } from "../../core/scope.js";
import type { Type } from "../../types/type.js";
import { ADDITIONS } from "../../versions/additions.js";
import { WRITTEN_SLOTS } from "../global-syntax.js";
import { parseCallingConv, parseFunctionAttributes, parseValueAttributes } from "./attributes.js";
import { parseComdatUse, parseLinkage } from "./globals.js";
import { parseInstruction } from "./instructions.js";
import { parseAttachment, sortAttachments } from "./metadata.js";
import type { Parser } from "./parser.js";
import { parseRecord } from "./records.js";
import * as T from "./tokens.js";
import type { Key } from "./type-names.js";
import { keyOf, parseAddressSpace, parseKey, parseType, parseTypeOrVoid, startsLocal } from "./types.js";
import { parseUseListOrder } from "./use-list-order.js";
import { parseTypedConstant } from "./values.js";

/** One entry in each list for each parameter. */
interface Parameters {
  readonly places: number[];
  readonly types: Type[];
  readonly attributes: AttributeSet[];
  readonly keys: (Key | null)[];
  isVarArg: boolean;
}

// 'declare' attachment* header
export function parseDeclare(p: Parser, at: number): void {
  const holder = newNode(p.graph, "placeholder", p.context.void, 0);
  while (p.at(T.METADATA)) parseAttachment(p, holder);
  const fn = parseHeader(p, false, at);
  fn.attachments = holder.attachments;
  sortAttachments(fn);
  p.locals.end();
  // A declaration's parameters have no names, as in LLVM's own output.
  for (const arg of scopeOf(fn).args) arg.name = "";
}

// 'define' header attachment* '{' block+ use-list-order* '}'
export function parseDefine(p: Parser, at: number): void {
  const fn = parseHeader(p, true, at);
  while (p.at(T.METADATA)) parseAttachment(p, fn);
  sortAttachments(fn);
  if (!p.eat(T.LBRACE)) p.expected("'{' and the function's body");
  if (p.at(T.RBRACE)) p.fail("a function's body needs at least one block");
  do parseBlock(p);
  while (!p.at(T.RBRACE) && p.keyword.text !== "uselistorder");
  while (p.eatWord("uselistorder")) parseUseListOrder(p);
  p.locals.end();
  p.expansions.finishFunction();
  p.expect(T.RBRACE);
}

// linkage convention? attributes type '@' name '(' parameters ')' unnamed-addr? addrspace? attributes properties
function parseHeader(p: Parser, defined: boolean, at: number): Node {
  const linkageAt = p.start;
  const data = parseLinkage(p);
  const { linkage } = data;
  const weak = linkage === "extern_weak";
  const fits = defined ? !weak && linkage !== "common" && linkage !== "appending" : weak || linkage === "external";
  if (!fits) p.fail(`a function's ${defined ? "definition" : "declaration"} cannot be ${linkage}`, linkageAt);
  data.callingConv = parseCallingConv(p);
  const returnAttributes = parseValueAttributes(p, "return");
  const result = parseTypeOrVoid(p);
  const key = p.at(T.GLOBAL) || p.at(T.GLOBAL_ID) ? parseKey(p) : p.expected("the function's name, such as @f");
  const parameters = parseParameters(p);
  data.valueType = p.graph.types.function(result, parameters.types, parameters.isVarArg);
  data.attributes = p.groups.list(returnAttributes, parameters.attributes);
  data.unnamedAddr = p.eatOneOf(UNNAMED_ADDRS);
  const fn = p.globals.define(key, "function", parseAddressSpace(p, p.layout.programAddressSpace), data, at);
  p.groups.give(fn, parseFunctionAttributes(p));
  if (p.eatWord("section")) data.section = p.string();
  if (p.eatWord("partition")) data.partition = p.string();
  data.comdat = parseComdatUse(p, key);
  if (p.eatWord("align")) data.alignment = p.alignment();
  if (p.eatWord("prefalign")) {
    p.uses(ADDITIONS.prefalign, p.previousStart);
    data.preferredAlignment = p.parenthesized(() => p.alignment());
  }
  if (p.eatWord("gc")) data.gc = p.string() || null;
  parseSlots(p, fn);
  linkNew(fn, p.module);

  p.locals.begin(fn);
  const { args } = scopeOf(fn);
  for (let i = 0; i < args.length; i++) {
    args[i].pos = parameters.places[i];
    p.locals.define(parameters.keys[i], args[i], args[i].pos);
  }
  return fn;
}

// ('prefix' constant)? ('prologue' constant)? ('personality' constant)?
function parseSlots(p: Parser, fn: Node): void {
  const operands: Node[] = [];
  for (const slot of WRITTEN_SLOTS) {
    if (!p.eatWord(slot)) continue;
    fn.flags |= FUNCTION_SLOTS[slot];
    operands.splice(slotIndex(fn, slot), 0, parseTypedConstant(p));
  }
  initOperands(fn, operands);
}

// '(' (type attributes name?) separated by commas, and then '...'? ')'
function parseParameters(p: Parser): Parameters {
  const parameters: Parameters = { places: [], types: [], attributes: [], keys: [], isVarArg: false };
  p.expect(T.LPAREN);
  if (!p.at(T.RPAREN)) {
    do {
      parameters.isVarArg = p.eat(T.DOTS);
      if (parameters.isVarArg) break;
      parameters.places.push(p.start);
      parameters.types.push(parseType(p));
      parameters.attributes.push(parseValueAttributes(p, "parameter"));
      parameters.keys.push(startsLocal(p) ? parseKey(p) : null);
    } while (p.eat(T.COMMA));
  }
  p.close(T.RPAREN);
  return parameters;
}

// label? (record* instruction)* up to a terminator
function parseBlock(p: Parser): void {
  const blockAt = p.start;
  const block = p.locals.defineBlock(p.at(T.LABEL) || p.at(T.LABEL_ID) ? parseKey(p) : null, blockAt);
  for (;;) {
    while (p.token === T.HASH) linkNew(parseRecord(p), block);
    if (p.token === T.LABEL || p.token === T.LABEL_ID || p.token === T.RBRACE) {
      p.fail("the block above must end in a terminator, such as 'ret' or 'br'");
    }
    const at = p.start;
    const key = startsLocal(p) ? keyOf(p) : null;
    const node = parseInstruction(p, key !== null);
    node.pos = at;
    linkNew(node, block);
    p.expansions.place(node);
    if (node.type !== p.context.void) p.locals.define(key, node, at);
    else if (key !== null) p.fail(`this ${node.op.name} has no result, so it cannot have a name`, at);
    if (node.op.terminator) return;
  }
}
