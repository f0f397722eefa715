import type { Node } from "../../core/node.js";
import { DI_SCHEMAS, type DIField, type DIKind, type DISchema } from "../../metadata/di-schema.js";
import { compactNumber } from "../../metadata/di-values.js";
import type { Attachment, MDNode, Metadata, Stored } from "../../metadata/metadata.js";
import { bitWidthOf } from "../../types/elements.js";
import { NEW_DI_FIELDS } from "../../versions/additions.js";
import { VERSIONS_READ } from "../../versions/version.js";
import { printsTyped } from "../typed-fields.js";
import {
  completeFields,
  parseExpressionElements,
  parseNumberField,
  parsePlainField,
  writtenSchema,
} from "./di-fields.js";
import type { Parser } from "./parser.js";
import * as T from "./tokens.js";
import { parseType } from "./types.js";
import { parseConstant, parseTypedValue, parseValue } from "./values.js";

// '!' number '=' 'distinct'? node
export function parseNumberedMetadata(p: Parser): void {
  const { number: id, start: at } = p;
  p.advance();
  p.expect(T.EQUAL);
  if (p.keyword.text === "metadata") p.fail("'metadata' before a node is from before LLVM 3.6; drop it");
  const distinct = p.eatWord("distinct");
  if (!p.at(T.METADATA) && !p.eat(T.BANG)) p.expected("a node, such as !{…}");
  parseNodeBody(p, id, distinct, at);
}

// '!' name '=' '!{' nodes '}'
export function parseNamedMetadata(p: Parser): void {
  const name = p.word.text;
  p.advance();
  p.expect(T.EQUAL);
  p.expect(T.BANG);
  p.expect(T.LBRACE);
  const nodes = p.list(T.RBRACE, () =>
    p.at(T.METADATA_ID) || p.word.text === "DIExpression" ? parseNode(p) : p.expected("a numbered node, such as !0"),
  );
  const earlier = p.metadata.named.get(name);
  if (earlier === undefined) p.metadata.named.set(name, nodes);
  else for (const node of nodes) earlier.push(node);
}

// '!' number | '!{' … '}' | '!' name '(' … ')'
export function parseNode(p: Parser): MDNode {
  const at = p.start;
  if (p.token === T.METADATA_ID) {
    const node = p.metadata.use(p.number, at);
    p.advance();
    return node;
  }
  if (!p.at(T.METADATA) && !p.eat(T.BANG)) p.expected("a metadata node, such as !0");
  return parseNodeBody(p, null, false, at);
}

/** A node, a string or a typed value. The value may be local only directly in a call or a debug record. */
export function parseMetadata(p: Parser, local: boolean): Metadata {
  const at = p.start;
  if (p.token === T.METADATA_ID || p.token === T.METADATA) return parseNode(p);
  if (p.eat(T.BANG)) return p.at(T.STRING) ? p.graph.metadata.string(p.string()) : parseNodeBody(p, null, false, at);
  const type = parseType(p);
  if (type.kind === "metadata") p.fail("'metadata' inside metadata is from before LLVM 3.6; drop it", at);
  return p.graph.metadata.value(local ? parseValue(p, type) : parseConstant(p, type));
}

export function startsArgList(p: Parser): boolean {
  return p.at(T.METADATA) && p.word.symbol === "DIArgList";
}

// '!DIArgList' '(' values ')'
export function parseArgList(p: Parser): Node[] {
  p.advance();
  p.expect(T.LPAREN);
  return p.list(T.RPAREN, () => parseTypedValue(p));
}

/** Reads `!kind !node`, and attaches it. Call `sortAttachments` after the last one. */
export function parseAttachment(p: Parser, owner: Node): void {
  if (!p.at(T.METADATA)) p.expected("a metadata attachment, such as !dbg !0");
  const kind = p.word.symbol;
  p.advance();
  const node = parseNode(p);
  if (kind === "dbg" && owner.kind === "instruction") owner.dbg = node;
  else if (owner.attachments === null) owner.attachments = p.metadata.alone(kind, node);
  // Only a list of one is shared, so a longer one may grow in place.
  else if (owner.attachments.length === 1) owner.attachments = [owner.attachments[0], p.metadata.alone(kind, node)[0]];
  else (owner.attachments as Attachment[]).push(p.metadata.alone(kind, node)[0]);
}

/** A global may have several attachments of a kind. An instruction keeps the last. */
export function sortAttachments(owner: Node): void {
  const { attachments, graph } = owner;
  if (attachments === null || attachments.length < 2) return;
  const byKind = (a: Attachment, b: Attachment): number =>
    graph.metadata.kindId(a.kind) - graph.metadata.kindId(b.kind);
  if (attachments.every((entry, i) => i === 0 || byKind(attachments[i - 1], entry) < 0)) return;
  const kept =
    owner.kind === "instruction" ? new Map(attachments.map((entry) => [entry.kind, entry])).values() : attachments;
  owner.attachments = [...kept].sort(byKind);
}

/** What follows the `!` of a tuple, or a specialized node from its name on. */
function parseNodeBody(p: Parser, id: number | null, distinct: boolean, at: number): MDNode {
  p.enter();
  let node: MDNode;
  if (!p.at(T.METADATA)) node = p.metadata.define(id, "tuple", null, parseOperands(p), distinct, at);
  else if (p.word.symbol === "DIExpression") {
    p.advance();
    node = p.metadata.define(id, "DIExpression", null, parseExpressionElements(p), false, at);
  } else {
    const name = p.word.symbol;
    const schema =
      DI_SCHEMAS.get(name) ??
      p.fail(
        name === "DIArgList"
          ? "a DIArgList can only be the location of a debug record"
          : `there is no kind of node named ${name}; ${VERSIONS_READ}`,
      );
    p.advance();
    node = p.metadata.define(id, schema.kind, schema, parseFields(p, schema, distinct, at), distinct, at);
  }
  p.leave();
  return node;
}

function parseOperands(p: Parser): Stored[] {
  p.expect(T.LBRACE);
  return p.list(T.RBRACE, () => (p.eatWord("null") ? null : parseMetadata(p, false)));
}

// '(' (name ':' value) separated by commas ')'
function parseFields(p: Parser, schema: DISchema, distinct: boolean, at: number): Stored[] {
  const { kind, fields, indexOf, absent } = writtenSchema(schema);
  const values: Stored[] = absent.slice();
  const added = NEW_DI_FIELDS[kind];
  let given = 0;
  p.expect(T.LPAREN);
  if (!p.at(T.RPAREN)) {
    do {
      if (!p.at(T.LABEL)) p.expected("a field's name and ':'");
      const name = p.word.symbol;
      const index = indexOf.get(name) ?? p.fail(`a ${kind} has no field '${name}'; ${VERSIONS_READ}`);
      if ((given & (1 << index)) !== 0) p.fail(`the field '${name}' is given twice`);
      given |= 1 << index;
      if (added?.[name] !== undefined) p.uses(added[name]);
      p.advance();
      values[index] = parseField(p, kind, fields[index]);
    } while (p.eat(T.COMMA));
  }
  p.close(T.RPAREN);
  return completeFields(p, schema, values, given, distinct, at);
}

function parseField(p: Parser, kind: DIKind, field: DIField): Stored {
  const { type, name } = field;
  if (type !== "node" && type !== "bound" && type !== "size") return parsePlainField(p, field);
  if (type !== "node" && p.at(T.INTEGER)) return parseNumberField(p, field);
  const at = p.start;
  if (name === "operands") {
    const operands = parseOperands(p);
    return operands.length === 0 ? null : p.metadata.define(null, "tuple", null, operands, false, at);
  }
  if (p.eatWord("null")) return field.filled ? p.fail(`'${name}' cannot be null`, at) : field.absent;
  const metadata = parseMetadata(p, false);
  if (type === "node" || metadata.kind !== "value" || metadata.target.kind !== "int") return metadata;
  if (printsTyped(kind, field) && metadata.target.type !== p.context.i64) return metadata;
  const bits = metadata.target.data as bigint;
  return compactNumber(type === "size" ? bits : BigInt.asIntN(bitWidthOf(metadata.target.type), bits));
}
