import type { Node } from "../../core/node.js";
import { moduleData, recordData } from "../../core/payloads.js";
import { expressionOps, isValidExpression } from "../../metadata/di-expression.js";
import type { DIField, DISchema } from "../../metadata/di-schema.js";
import { DW_ATE } from "../../metadata/dwarf.js";
import type { MDNode, MDString, Metadata, Stored } from "../../metadata/metadata.js";
import { metadataNameText, quote } from "../escape.js";
import { printsTyped } from "../typed-fields.js";
import { isNode } from "./numbering.js";
import type { Writer } from "./writer.js";

/** Metadata as an operand. */
function putMetadata(w: Writer, metadata: Metadata | null): Writer {
  if (metadata === null) return w.put("null");
  if (isNode(metadata)) return metadata.form === "DIExpression" ? putExpression(w, metadata) : w.putSlot(metadata);
  if (metadata.kind === "string") return w.put("!").put(quote(metadata.value));
  return metadata.target.kind === "placeholder" ? w.put("null") : w.putTyped(metadata.target);
}

function putOperands(w: Writer, { values }: MDNode): void {
  w.put("{");
  for (let i = 0; i < values.length; i++) putMetadata(w.putComma(i > 0), values[i] as Metadata | null);
  w.put("}");
}

/** What follows `!N = `. */
export function putNodeBody(w: Writer, node: MDNode): void {
  if (node.form === "DIExpression") putExpression(w, node);
  else if (node.schema === null) putOperands(w.put(node.distinct ? "distinct !" : "!"), node);
  else putFields(w.put(node.distinct ? "distinct !" : "!").put(node.form), node, node.schema);
}

function putFields(w: Writer, node: MDNode, { fields }: DISchema): void {
  const { values } = node;
  const start = w.put("(").length;
  for (let i = 0; i < fields.length; i++) {
    const field = fields[i];
    const value = values[i];
    // LLVM leaves out a few required fields that are empty, and then cannot read its own output.
    const isShown = overriddenVisibility(node, field) ?? (field.always || field.required || value !== field.absent);
    if (!isShown) continue;
    w.putComma(w.length > start);
    putField(w.put(field.name).put(": "), node, field, value);
  }
  w.put(")");
}

/** Whether a field is printed, for the few where that depends on another field. */
function overriddenVisibility(node: MDNode, { name, type }: DIField): boolean | undefined {
  switch (node.form) {
    case "DISubprogram":
      return name === "virtualIndex" && ((node.raw("spFlags") as number) & VIRTUALITY) !== 0 ? true : undefined;
    case "DIDerivedType":
      return type === "bool" ? node.raw("ptrAuthKey") !== 0 : undefined;
    case "DIFixedPointType":
      if (name === "factor") return node.raw("kind") !== RATIONAL && node.raw("factor") !== 0;
      return type === "wide" ? node.raw("kind") === RATIONAL : undefined;
    case "DIMacroFile":
      return name === "type" ? false : undefined;
    case "DIFile":
      return name === "checksum" ? node.raw("checksumkind") !== 0 : undefined;
    default:
      return undefined;
  }
}

/** The `kind` of a fixed-point type that has a numerator and a denominator. */
const RATIONAL = 2;
/** The bits of `spFlags` for virtual and pure virtual. */
const VIRTUALITY = 3;

function putField(w: Writer, node: MDNode, field: DIField, value: Stored): void {
  const { type, names } = field;
  if (type === "string") w.put(quote(value === null ? "" : (value as MDString).value));
  else if (typeof value === "object") {
    if (node.form === "GenericDINode") putOperands(w, value as MDNode);
    else putMetadata(w, value);
  } else if (names !== null) {
    const name = type === "enum" ? names.nameOf(value as number) : names.flagsText(value as number);
    w.put(name === undefined || (name === "DW_LNAME_HIP" && w.version === 22) ? `${value}` : name);
  } else if (printsTyped(node.form, field)) w.put(`i64 ${value}`);
  else if (typeof value === "number" && value >= 0 && value < 2 ** 31) w.putCount(value);
  else w.put(`${value}`);
}

function putExpression(w: Writer, expression: MDNode): Writer {
  return w.put(expression.values.length === 0 ? "!DIExpression()" : w.remembered(expression, expressionText));
}

function expressionText(expression: MDNode): string {
  const ops = expressionOps(expression);
  if (!isValidExpression(ops) || ops.some(({ name }) => name === ""))
    return `!DIExpression(${expression.values.join(", ")})`;
  const parts = ops.flatMap(({ name, args }) => [
    `DW_OP_${name}`,
    ...(name === "LLVM_convert" ? [args[0], DW_ATE.nameOf(Number(args[1])) ?? args[1]] : args),
  ]);
  return `!DIExpression(${parts.join(", ")})`;
}

/** Each attachment, after a separator that ends in `!`. */
export function putAttachments(w: Writer, { dbg, attachments }: Node, lead: string): void {
  if (dbg !== null) putMetadata(w.put(lead).put("dbg "), dbg);
  if (attachments === null) return;
  for (const { kind, node } of attachments) {
    putMetadata(w.put(lead).put(w.remembered(kind, metadataNameText)).put(" "), node);
  }
}

export function putRecord(w: Writer, node: Node): void {
  const { kind, location, variable, expression, assignId, address, addressExpression } = recordData(node);
  const { operands } = node;
  const count = operands.length - (address === "value" ? 1 : 0);
  w.put("#dbg_").put(kind).put("(");
  if (location === "value") w.putTyped(operands[0].value).put(", ");
  else if (location === "list") {
    w.put("!DIArgList(");
    for (let i = 0; i < count; i++) w.putComma(i > 0).putTyped(operands[i].value);
    w.put("), ");
  } else if (kind !== "label") putMetadata(w, location).put(", ");
  putMetadata(w, variable).put(", ");
  if (kind !== "label") putMetadata(w, expression).put(", ");
  if (kind === "assign") {
    putMetadata(w, assignId).put(", ");
    if (address === "value") w.putTyped(operands[count].value);
    else putMetadata(w, address);
    putMetadata(w.put(", "), addressExpression).put(", ");
  }
  putMetadata(w, node.dbg).put(")");
}

/** A module's `!name = !{…}` lines. */
export function namedMetadataText(w: Writer, module: Node): string {
  let text = "";
  for (const [name, nodes] of moduleData(module).namedMetadata)
    text += `!${metadataNameText(name)} = !{${nodes.map((node) => metadataRef(w, node)).join(", ")}}\n`;
  return text;
}

export const metadataRef = (w: Writer, metadata: Metadata | null): string => w.textOf(() => putMetadata(w, metadata));
export const nodeBody = (w: Writer, node: MDNode): string => w.textOf(() => putNodeBody(w, node));
