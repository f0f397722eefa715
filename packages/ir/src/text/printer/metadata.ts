import type { Node } from "../../core/node.js";
import { recordData } from "../../core/payloads.js";
import { expressionOps, isValidExpression } from "../../metadata/di-expression.js";
import type { DIField, DISchema } from "../../metadata/di-schema.js";
import { splitFlags } from "../../metadata/di-values.js";
import { DW_ATE } from "../../metadata/dwarf.js";
import type { MDNode, MDString, Metadata, Stored } from "../../metadata/metadata.js";
import { metadataNameText, quote } from "../escape.js";
import { printsTyped } from "../typed-fields.js";
import type { Writer } from "./writer.js";

/** Metadata as an operand. */
export function metadataRef(w: Writer, metadata: Metadata | null): string {
  if (metadata === null) return "null";
  switch (metadata.kind) {
    case "string":
      return `!${quote(metadata.value)}`;
    case "value":
      return metadata.target.kind === "placeholder" ? "null" : w.typed(metadata.target);
    case "DIExpression":
      return expressionText(metadata);
    default:
      return w.slot(metadata);
  }
}

const operandList = (w: Writer, tuple: MDNode): string =>
  tuple.values.map((value) => metadataRef(w, value as Metadata | null)).join(", ");

/** What follows `!N = `. */
export function nodeBody(w: Writer, node: MDNode): string {
  if (node.form === "DIExpression") return expressionText(node);
  const prefix = node.distinct ? "distinct " : "";
  return node.schema === null
    ? `${prefix}!{${operandList(w, node)}}`
    : `${prefix}!${node.form}(${fieldsText(w, node, node.schema)})`;
}

function fieldsText(w: Writer, node: MDNode, { fields }: DISchema): string {
  let text = "";
  for (let i = 0; i < fields.length; i++) {
    const field = fields[i];
    const value = node.values[i];
    // LLVM leaves out a few required fields that are empty, and then cannot read its own output.
    if (!(overriddenVisibility(node, field) ?? (field.always || field.required || value !== field.absent))) continue;
    text += `${text === "" ? "" : ", "}${field.name}: ${fieldText(w, node, field, value)}`;
  }
  return text;
}

/** Whether a field is printed, for the few where that depends on another field. */
function overriddenVisibility(node: MDNode, { name, type }: DIField): boolean | undefined {
  switch (node.form) {
    case "DISubprogram":
      return name === "virtualIndex" && ((node.raw("spFlags") as number) & 3) !== 0 ? true : undefined;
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

const RATIONAL = 2;

function fieldText(w: Writer, node: MDNode, field: DIField, value: Stored): string {
  const { type, names } = field;
  if (type === "string") return quote((value as MDString | null)?.value ?? "");
  if (typeof value === "object")
    return node.form === "GenericDINode" ? `{${operandList(w, value as MDNode)}}` : metadataRef(w, value);
  if (names === null) return printsTyped(node.form, field) ? `i64 ${value}` : `${value}`;
  return type === "enum"
    ? (names.nameOf(value as number) ?? `${value}`)
    : splitFlags(names, value as number).join(" | ");
}

function expressionText(expression: MDNode): string {
  if (expression.values.length === 0) return "!DIExpression()";
  const ops = expressionOps(expression);
  if (!isValidExpression(ops) || ops.some(({ name }) => name === ""))
    return `!DIExpression(${expression.values.join(", ")})`;
  const parts = ops.flatMap(({ name, args }) => [
    `DW_OP_${name}`,
    ...(name === "LLVM_convert" ? [args[0], DW_ATE.nameOf(Number(args[1])) ?? args[1]] : args),
  ]);
  return `!DIExpression(${parts.join(", ")})`;
}

/** Each attachment, after `separator`. */
export function attachmentsText(w: Writer, { dbg, attachments }: Node, separator: string): string {
  let text = dbg === null ? "" : `${separator}!dbg ${metadataRef(w, dbg)}`;
  if (attachments !== null) {
    for (const { kind, node } of attachments) text += `${separator}!${metadataNameText(kind)} ${metadataRef(w, node)}`;
  }
  return text;
}

export function recordText(w: Writer, node: Node): string {
  const { kind, location, variable, expression, assignId, address, addressExpression } = recordData(node);
  if (kind === "label") return `#dbg_label(${metadataRef(w, variable)}, ${metadataRef(w, node.dbg)})`;
  const values = node.operands.map(({ value }) => w.typed(value));
  const target = address === "value" ? values.pop() : metadataRef(w, address);
  const where =
    location === "value"
      ? values[0]
      : location === "list"
        ? `!DIArgList(${values.join(", ")})`
        : metadataRef(w, location);
  const assignment =
    kind === "assign" ? `${metadataRef(w, assignId)}, ${target}, ${metadataRef(w, addressExpression)}, ` : "";
  return `#dbg_${kind}(${where}, ${metadataRef(w, variable)}, ${metadataRef(w, expression)}, ${assignment}${metadataRef(w, node.dbg)})`;
}
