import { newRecord } from "../../core/build.js";
import { initOperands, type Node } from "../../core/node.js";
import { RECORD_KINDS, type RecordData } from "../../core/payloads.js";
import type { MDNode } from "../../metadata/metadata.js";
import { parseArgList, parseMetadata, parseNode, startsArgList } from "./metadata.js";
import type { Parser } from "./parser.js";
import * as T from "./tokens.js";
import { parseTypedValue } from "./values.js";

const KEYWORDS = RECORD_KINDS.map((kind) => `dbg_${kind}`);

// '#dbg_label' '(' label ',' location ')'
// '#dbg_…' '(' values ',' variable ',' expression (',' id ',' address ',' expression)? ',' location ')'
export function parseRecord(p: Parser): Node {
  const at = p.start;
  if (p.firstRecord < 0) p.firstRecord = at;
  p.advance();
  const kind = RECORD_KINDS[KEYWORDS.indexOf(p.oneOf(KEYWORDS, "a kind of debug record"))];
  p.expect(T.LPAREN);
  let operands: Node[] = [];
  let location: RecordData["location"] = null;
  if (kind !== "label" && startsArgList(p)) {
    location = "list";
    operands = parseArgList(p);
    p.expect(T.COMMA);
  } else if (kind !== "label") location = parseValueOrNode(p, operands);
  const assigns = kind === "assign";
  const record = newRecord(p.graph, [], {
    kind,
    location,
    variable: parsePart(p),
    expression: kind === "label" ? null : parsePart(p),
    assignId: assigns ? parsePart(p) : null,
    address: assigns ? parseValueOrNode(p, operands) : null,
    addressExpression: assigns ? parsePart(p) : null,
  });
  initOperands(record, operands);
  record.dbg = parseNode(p);
  record.pos = at;
  p.expect(T.RPAREN);
  return record;
}

function parsePart(p: Parser): MDNode {
  const node = parseNode(p);
  p.expect(T.COMMA);
  return node;
}

function parseValueOrNode(p: Parser, operands: Node[]): "value" | MDNode {
  if (!p.at(T.BANG) && !p.at(T.METADATA) && !p.at(T.METADATA_ID)) {
    operands.push(parseTypedValue(p));
    p.expect(T.COMMA);
    return "value";
  }
  const metadata = parseMetadata(p, false);
  p.expect(T.COMMA);
  // A record cannot hold a string. Wrapped in a tuple it is still invalid, so the verifier reports it.
  if (metadata.kind === "string") return p.graph.metadata.node("tuple", null, [metadata], false);
  return metadata as MDNode;
}
