import { reorderUses } from "../../core/build.js";
import { type Edge, NO_USE_LIST, type Node, usesOf } from "../../core/node.js";
import type { Parser } from "./parser.js";
import * as T from "./tokens.js";
import { parseKey, parseType } from "./types.js";
import { parseConstant, parseValue } from "./values.js";

// 'uselistorder' value ',' '{' indices '}'
export function parseUseListOrder(p: Parser): void {
  const at = p.start;
  const type = parseType(p);
  reorder(p, p.at(T.LOCAL) || p.at(T.LOCAL_ID) ? parseValue(p, type) : parseConstant(p, type), at);
}

// 'uselistorder_bb' function ',' block ',' '{' indices '}'
export function parseBlockUseListOrder(p: Parser): void {
  const at = p.start;
  const fn = p.at(T.GLOBAL) || p.at(T.GLOBAL_ID) ? p.globals.find(parseKey(p)) : null;
  if (fn?.kind !== "function" || fn.first === null) p.fail("expected a function that is defined above", at);
  p.expect(T.COMMA);
  reorder(p, p.at(T.LOCAL) ? p.locals.blockOf(fn, parseKey(p), at) : p.expected("a named block"), at);
}

/** In LLVM a phi does not use its blocks, nor a `blockaddress` its function. */
function countsInLLVM({ user, value, index }: Edge): boolean {
  return user.kind === "blockaddress" ? index === 1 : value.kind !== "block" || user.op.format !== "phi";
}

function reorder(p: Parser, value: Node, at: number): void {
  p.expect(T.COMMA);
  p.expect(T.LBRACE);
  const indices = p.list(T.RBRACE, () => p.unsigned("an index"));
  if (new Set(indices).size < indices.length || indices.some((index) => index >= indices.length)) {
    p.fail(`the indices must be the numbers from 0 to ${indices.length - 1}, each once`, at);
  }
  if (indices.every((index, position) => index === position)) p.fail("the indices must change the order", at);
  if ((value.state & NO_USE_LIST) !== 0) return;
  const uses = usesOf(value).filter(countsInLLVM);
  if (uses.length !== indices.length)
    p.fail(`this value has ${uses.length} uses, but here are ${indices.length} indices`, at);
  const sorted = new Array<Edge>(uses.length);
  for (const [position, index] of indices.entries()) sorted[index] = uses[position];
  reorderUses(sorted);
}
