// The operations inside a `!DIExpression`.

import { DW_OP } from "./dwarf.js";
import type { MDNode } from "./metadata.js";

export interface ExpressionOp {
  /** Without `DW_OP_`. It is empty for an unknown operation. */
  readonly name: string;
  readonly args: readonly (number | bigint)[];
}

const TWO_ARGS = new Set([
  "LLVM_convert",
  "LLVM_fragment",
  "LLVM_extract_bits_sext",
  "LLVM_extract_bits_zext",
  "bregx",
]);
const ONE_ARG = new Set([
  "constu",
  "consts",
  "deref_size",
  "plus_uconst",
  "LLVM_tag_offset",
  "LLVM_entry_value",
  "LLVM_arg",
  "regx",
]);
const NO_ARGS = new Set(
  `LLVM_implicit_pointer plus minus mul div mod or and xor shl shr shra deref xderef lit0 not dup push_object_address
  over rot eq ne gt ge lt le neg abs`.split(/\s+/),
);

/** Splits an expression into operations, or gives null if the last one lacks arguments. */
export function expressionOps(expression: MDNode): ExpressionOp[] | null {
  const elements = expression.values as readonly (number | bigint)[];
  const ops: ExpressionOp[] = [];
  for (let i = 0; i < elements.length; ) {
    const name = DW_OP.nameOf(Number(elements[i++]))?.slice(DW_OP.prefix.length) ?? "";
    const count = TWO_ARGS.has(name) ? 2 : ONE_ARG.has(name) || /^breg\d/.test(name) ? 1 : 0;
    if (i + count > elements.length) return null;
    ops.push({ name, args: elements.slice(i, i + count) });
    i += count;
  }
  return ops;
}

/** Whether LLVM accepts this sequence of operations. */
export function isValidExpression(ops: readonly ExpressionOp[] | null): ops is readonly ExpressionOp[] {
  if (ops === null) return false;
  for (const [index, { name, args }] of ops.entries()) {
    const following = ops[index + 1]?.name;
    if (/^b?reg\d/.test(name)) return true;
    if (name === "LLVM_fragment") return following === undefined;
    if (name === "LLVM_entry_value")
      return args[0] === 1 && index === (ops[0].name === "LLVM_arg" && ops[0].args[0] === 0 ? 1 : 0);
    if (name === "stack_value") {
      if (following !== undefined && following !== "LLVM_fragment") return false;
    } else if (name === "swap") {
      if (ops.length === 1) return false;
    } else if (!NO_ARGS.has(name) && !ONE_ARG.has(name) && !TWO_ARGS.has(name)) return false;
  }
  return true;
}
