import type { Node } from "../../core/node.js";
import { perOpcode } from "../../instructions/opcodes.js";
import { comparisonType, indexedType, typingProblem } from "../../instructions/typing.js";
import { operationAddition } from "../../versions/additions.js";
import { parseCall } from "./calls.js";
import {
  parseBr,
  parseCatchRet,
  parseCatchSwitch,
  parseCleanupRet,
  parseIndirectBr,
  parseLandingPad,
  parsePad,
  parsePhi,
  parseRet,
  parseSwitch,
} from "./control-flow.js";
import { parseFlags, parsePredicate, shuffleMask } from "./expressions.js";
import {
  parseAlloca,
  parseAtomicRMW,
  parseCmpXchg,
  parseFence,
  parseGetElementPtr,
  parseLoad,
  parseStore,
} from "./memory.js";
import { parseAttachment, sortAttachments } from "./metadata.js";
import { eatMore, type InstructionParser, make, parseNext } from "./operands.js";
import type { Parser } from "./parser.js";
import * as T from "./tokens.js";
import { parseType } from "./types.js";
import { parseTypedValue, parseValue } from "./values.js";

const TAIL_KINDS = ["tail", "musttail", "notail"] as const;

// ('%' name '=')? operation (',' attachment)*
export function parseInstruction(p: Parser, hasName: boolean): Node {
  const repeat = p.repeats.read(hasName);
  if (repeat !== null) return p.token === T.METADATA ? parseAttachments(p, repeat) : repeat;
  if (hasName) {
    p.advance();
    p.expect(T.EQUAL);
  }
  const node = parseOperation(p);
  // A rule that reads a list has passed the comma before the first attachment already.
  const hasAttachments = p.token === T.METADATA ? p.afterComma : p.eat(T.COMMA);
  p.repeats.remember(node, hasAttachments);
  return hasAttachments ? parseAttachments(p, node) : node;
}

function parseAttachments(p: Parser, node: Node): Node {
  do parseAttachment(p, node);
  while (p.eat(T.COMMA));
  sortAttachments(node);
  return node;
}

// tail? opcode flags operands
function parseOperation(p: Parser): Node {
  const at = p.start;
  const tail = p.keyword.op === null ? p.eatOneOf(TAIL_KINDS) : null;
  const op = p.keyword.op ?? p.expected("an instruction");
  if (tail !== null && op.format !== "call") p.expected(`'call' after '${tail}'`);
  p.advance();
  const flags = parseFlags(p);
  const node = tail === null ? PARSERS[op.index](p, op) : parseCall(p, op, tail);
  node.flags |= flags;
  const problem = typingProblem(node);
  if (problem !== null) p.fail(problem, at);
  const addition = operationAddition(node);
  if (addition !== null) p.uses(addition, at);
  return node;
}

// type value ',' value
function parsePair(p: Parser): Node[] {
  const first = parseTypedValue(p);
  p.expect(T.COMMA);
  return [first, parseValue(p, first.type)];
}

const parseUnary: InstructionParser = (p, op) => {
  const operand = parseTypedValue(p);
  return make(p, op, operand.type, [operand]);
};

// (',' number)+
function parseIndices(p: Parser): readonly number[] {
  const indices: number[] = [];
  while (eatMore(p)) indices.push(p.unsigned("an index"));
  return indices.length > 0 ? Object.freeze(indices) : p.expected("',' and an index");
}

const PARSERS = perOpcode<InstructionParser>({
  ret: parseRet,
  br: parseBr,
  switch: parseSwitch,
  indirectbr: parseIndirectBr,
  invoke: parseCall,
  callbr: parseCall,
  resume: (p, op) => make(p, op, null, [parseTypedValue(p)]),
  unreachable: (p, op) => make(p, op, null, []),
  cleanupret: parseCleanupRet,
  catchret: parseCatchRet,
  catchswitch: parseCatchSwitch,
  unary: parseUnary,
  binary: (p, op) => {
    const operands = parsePair(p);
    return make(p, op, operands[0].type, operands);
  },
  cast: (p, op) => {
    const operand = parseTypedValue(p);
    p.expectWord("to");
    return make(p, op, parseType(p), [operand]);
  },
  cmp: (p, op) => {
    const predicate = parsePredicate(p, op);
    const operands = parsePair(p);
    return make(p, op, comparisonType(operands[0].type), operands, predicate);
  },
  alloca: parseAlloca,
  load: parseLoad,
  store: parseStore,
  fence: parseFence,
  cmpxchg: parseCmpXchg,
  atomicrmw: parseAtomicRMW,
  getelementptr: parseGetElementPtr,
  phi: parsePhi,
  select: (p, op) => {
    const operands = [parseTypedValue(p), parseNext(p), parseNext(p)];
    return make(p, op, operands[1].type, operands);
  },
  freeze: parseUnary,
  call: parseCall,
  va_arg: (p, op) => {
    const list = parseTypedValue(p);
    p.expect(T.COMMA);
    return make(p, op, parseType(p), [list]);
  },
  extractelement: (p, op) => {
    const operands = [parseTypedValue(p), parseNext(p)];
    return make(p, op, operands[0].type.scalarType, operands);
  },
  insertelement: (p, op) => {
    const operands = [parseTypedValue(p), parseNext(p), parseNext(p)];
    return make(p, op, operands[0].type, operands);
  },
  shufflevector: (p, op) => {
    const operands = [parseTypedValue(p), parseNext(p)];
    const { type } = operands[0];
    const at = p.start;
    const mask = parseNext(p);
    const lanes = shuffleMask(p, type, mask, at);
    return make(p, op, mask.type.withScalarType(type.scalarType), operands, lanes);
  },
  extractvalue: (p, op) => {
    const aggregate = parseTypedValue(p);
    const indices = parseIndices(p);
    return make(p, op, indexedType(aggregate.type, indices) ?? aggregate.type, [aggregate], indices);
  },
  insertvalue: (p, op) => {
    const operands = [parseTypedValue(p), parseNext(p)];
    return make(p, op, operands[0].type, operands, parseIndices(p));
  },
  landingpad: parseLandingPad,
  pad: parsePad,
});
