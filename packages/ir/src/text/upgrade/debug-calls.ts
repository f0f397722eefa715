// Before LLVM 19, debug records were calls of `llvm.dbg.*`.

import { linkNew, newRecord, unlinkNode } from "../../core/build.js";
import { ERASED, type Node, operandsOf } from "../../core/node.js";
import type { DbgRecordKind, RecordData } from "../../core/payloads.js";
import { DW_OP } from "../../metadata/dwarf.js";
import { MDNode, ValueAsMetadata } from "../../metadata/metadata.js";
import type { OldCall } from "./old-call.js";

export const DEBUG_CALL = /^llvm\.dbg\.(value|declare|assign|label|addr)$/;

const ARITIES: Readonly<Record<string, number>> = { label: 1, assign: 6 };

/** Replaces a call by its record. Returns false if its arguments make none, which is broken debug info. */
export function convertDebugCall(call: OldCall, name: string): boolean {
  let { args } = call;
  // `dbg.value` once had an offset. One that is not zero has no equivalent.
  const hasOffset = name === "value" && args.length === 4;
  const dropped = hasOffset && args[1].data !== 0n;
  if (hasOffset) args = args.toSpliced(1, 1);
  const record = dropped || args.length !== (ARITIES[name] ?? 3) ? null : recordFor(name, args);
  if (record !== null) {
    record.dbg = call.node.dbg;
    record.pos = call.node.pos;
    linkNew(record, call.node.parent as Node, call.node);
  }
  call.replace(null);
  for (const arg of call.args) if (isArgList(arg) && (arg.state & ERASED) === 0) retire(arg);
  return dropped || record !== null;
}

/** The parser passes a `!DIArgList` as a placeholder over its values. */
const isArgList = (arg: Node): boolean => arg.kind === "placeholder";

function retire(list: Node): void {
  unlinkNode(list);
  list.state = ERASED;
}

function recordFor(name: string, args: readonly Node[]): Node | null {
  const operands: Node[] = [];
  let complete = true;
  const node = (index: number): MDNode => {
    const { data } = args[index];
    complete &&= data instanceof MDNode;
    return data as MDNode;
  };
  const place = (index: number): "value" | MDNode => {
    const { data } = args[index];
    if (!(data instanceof ValueAsMetadata)) return node(index);
    operands.push(data.target);
    return "value";
  };
  const labels = name === "label";
  const assigns = name === "assign";
  const listed = !labels && isArgList(args[0]);
  if (listed) for (const value of operandsOf(args[0])) operands.push(value);
  const data: RecordData = {
    kind: name === "addr" ? "value" : (name as DbgRecordKind),
    location: labels ? null : listed ? "list" : place(0),
    variable: node(labels ? 0 : 1),
    expression: labels ? null : name === "addr" ? dereferenced(node(2)) : node(2),
    assignId: assigns ? node(3) : null,
    address: assigns ? place(4) : null,
    addressExpression: assigns ? node(5) : null,
  };
  return complete ? newRecord(args[0].graph, operands, data) : null;
}

/** `dbg.addr` described the memory behind its value. */
function dereferenced(expression: MDNode): MDNode {
  if (expression?.form !== "DIExpression") return expression;
  const { values, context } = expression;
  const isOp = (index: number, name: string): boolean => values[index] === DW_OP.numberOf(`DW_OP_${name}`);
  let end = isOp(values.length - 3, "LLVM_fragment") ? values.length - 3 : values.length;
  if (isOp(end - 1, "stack_value")) end--;
  const elements = values.toSpliced(end, 0, DW_OP.numberOf("DW_OP_deref") as number);
  return context.graph.metadata.node("DIExpression", null, elements, false);
}
