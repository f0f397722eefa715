import type { Context } from "../context.js";
import { newRecord } from "../core/build.js";
import { create, erase, move, setUse } from "../core/edits.js";
import { ERASED, handleOf, handleOrNull, type Node, operandsOf, skipRecords } from "../core/node.js";
import { type DbgRecordKind, type RecordData, recordData } from "../core/payloads.js";
import type { Instruction } from "../instructions/instruction.js";
import { type InsertPosition, operandNodes, placeOf } from "../instructions/position.js";
import { nodeText } from "../text/print.js";
import { attach } from "../values/attachments.js";
import type { BasicBlock } from "../values/basic-block.js";
import { checkChoice, checkIndex, editable, fail, nodeOf, usable } from "../values/checks.js";
import { updateData } from "../values/fields.js";
import type { Value } from "../values/value.js";
import { checkedNode, type MDNode, type MDNodeKind } from "./metadata.js";

function nodeOfKind(context: Context, node: MDNode, kind: MDNodeKind): MDNode {
  return checkedNode(context, node).kind === kind ? node : fail(`expected a ${kind}, but got a ${node.kind}`);
}

function insertNew(
  context: Context,
  operands: readonly Node[],
  data: RecordData,
  location: MDNode,
  position: InsertPosition,
): DbgRecord {
  const node = newRecord(context.graph, operands, data);
  node.dbg = nodeOfKind(context, location, "DILocation");
  create(node, placeOf(node, position));
  return handleOf(node);
}

const NO_ASSIGNMENT = { assignId: null, address: null, addressExpression: null };

/**
 * A `#dbg_value`, `#dbg_declare`, `#dbg_assign` or `#dbg_label`. It stands between instructions and
 * is not one. Its operands follow `replaceAllUsesWith` and erasure, but do not count as uses.
 */
export class DbgRecord {
  /** @internal */
  constructor(/** @internal */ readonly node: Node) {}

  /** Describes a variable. An array of values becomes a `!DIArgList`. */
  static create(
    kind: "value" | "declare" | "declare_value",
    location: Value | readonly Value[],
    variable: MDNode,
    expression: MDNode,
    debugLoc: MDNode,
    position: InsertPosition = {},
  ): DbgRecord {
    const context = variable?.context ?? fail(`expected a DILocalVariable, but got ${variable}`);
    const data: RecordData = {
      kind: checkChoice(kind, ["value", "declare", "declare_value"], "a record's kind"),
      location: Array.isArray(location) ? "list" : "value",
      variable: nodeOfKind(context, variable, "DILocalVariable"),
      expression: nodeOfKind(context, expression, "DIExpression"),
      ...NO_ASSIGNMENT,
    };
    return insertNew(context, operandNodes(context.graph, [location].flat()), data, debugLoc, position);
  }

  /** Describes a variable, and ties it to the stores that have `assignId` as their `!DIAssignID`. */
  static createAssign(
    value: Value,
    variable: MDNode,
    expression: MDNode,
    store: { readonly assignId: MDNode; readonly address: Value; readonly addressExpression: MDNode },
    debugLoc: MDNode,
    position: InsertPosition = {},
  ): DbgRecord {
    const { context } = nodeOf(value).graph;
    const data: RecordData = {
      kind: "assign",
      location: "value",
      variable: nodeOfKind(context, variable, "DILocalVariable"),
      expression: nodeOfKind(context, expression, "DIExpression"),
      assignId: nodeOfKind(context, store.assignId, "DIAssignID"),
      address: "value",
      addressExpression: nodeOfKind(context, store.addressExpression, "DIExpression"),
    };
    return insertNew(context, operandNodes(context.graph, [value, store.address]), data, debugLoc, position);
  }

  static createLabel(label: MDNode, debugLoc: MDNode, position: InsertPosition = {}): DbgRecord {
    const context = label?.context ?? fail(`expected a DILabel, but got ${label}`);
    const variable = nodeOfKind(context, label, "DILabel");
    return insertNew(
      context,
      [],
      { kind: "label", location: null, variable, expression: null, ...NO_ASSIGNMENT },
      debugLoc,
      position,
    );
  }

  /** Never reused within a context. */
  get id(): number {
    return this.node.id;
  }

  get kind(): "record" {
    return "record";
  }

  get recordKind(): DbgRecordKind {
    return recordData(this.node).kind;
  }

  get context(): Context {
    return this.node.graph.context;
  }

  get isErased(): boolean {
    return (this.node.state & ERASED) !== 0;
  }

  get parent(): BasicBlock | null {
    return handleOrNull(this.node.parent);
  }

  /** The instruction that it stands before. */
  get instruction(): Instruction | null {
    return this.node.parent === null ? null : handleOrNull(skipRecords(this.node.next));
  }

  /** The `DILocalVariable`, or the `DILabel`. */
  get variable(): MDNode {
    return recordData(this.node).variable;
  }

  get expression(): MDNode | null {
    return recordData(this.node).expression;
  }

  get debugLoc(): MDNode {
    return this.node.dbg as MDNode;
  }

  /** The values that it refers to: its location's, and then an assignment's address. */
  get operands(): Value[] {
    return operandsOf(this.node).map(handleOf<Value>);
  }

  /** Whether its location is a `!DIArgList`. */
  get hasArgList(): boolean {
    return recordData(this.node).location === "list";
  }

  /** The `DIAssignID` of a `#dbg_assign`. */
  get assignId(): MDNode | null {
    return recordData(this.node).assignId;
  }

  /** Where a `#dbg_assign` stores. */
  get address(): Value | null {
    return recordData(this.node).address === "value" ? (this.operands.at(-1) as Value) : null;
  }

  get addressExpression(): MDNode | null {
    return recordData(this.node).addressExpression;
  }

  setOperand(index: number, value: Value): void {
    const node = editable(this.node);
    const other = usable(node.graph, value);
    if (!other.type.isFirstClass || other.kind === "metadata")
      fail(`a debug record cannot refer to a value of type ${other.type}`);
    setUse(node.operands[checkIndex(index, node.operands.length, "operand", node)], other);
  }

  setVariable(variable: MDNode): void {
    updateData<RecordData>(this.node, {
      variable: nodeOfKind(this.context, variable, this.recordKind === "label" ? "DILabel" : "DILocalVariable"),
    });
  }

  setExpression(expression: MDNode): void {
    if (this.recordKind === "label") fail("a #dbg_label has no expression");
    updateData<RecordData>(this.node, { expression: nodeOfKind(this.context, expression, "DIExpression") });
  }

  setAssignId(id: MDNode): void {
    if (this.recordKind !== "assign") fail(`a #dbg_${this.recordKind} has no DIAssignID`);
    updateData<RecordData>(this.node, { assignId: nodeOfKind(this.context, id, "DIAssignID") });
  }

  setDebugLoc(location: MDNode): void {
    attach(this.node, "dbg", nodeOfKind(this.context, location, "DILocation"), true);
  }

  /** A copy at a position, or in no block. */
  clone(position: InsertPosition = {}): DbgRecord {
    const node = editable(this.node);
    return insertNew(this.context, operandsOf(node), recordData(node), this.debugLoc, position);
  }

  /** `{ before }` puts it after the records that the instruction already has. */
  moveTo(position: InsertPosition): void {
    const node = editable(this.node);
    move(node, placeOf(node, position) ?? fail("expected a position: 'before', 'after', 'atStart' or 'atEnd'"));
  }

  eraseFromParent(): void {
    erase(editable(this.node));
  }

  toString(): string {
    return nodeText(this.node);
  }
}
