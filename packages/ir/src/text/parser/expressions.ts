import { newInstruction } from "../../core/build.js";
import { EXPRESSION_OPCODES } from "../../core/constant-expressions.js";
import { CONSTANT, GLOBAL, type Node } from "../../core/node.js";
import type { GepData } from "../../core/payloads.js";
import type { Format, OpcodeInfo } from "../../instructions/opcodes.js";
import { FLOAT_PREDICATES, INT_PREDICATES } from "../../instructions/predicates.js";
import { comparisonType, gepResultType, typingProblem } from "../../instructions/typing.js";
import { elementCount } from "../../types/elements.js";
import type { Type } from "../../types/type.js";
import type { Parser } from "./parser.js";
import * as T from "./tokens.js";
import { parseType } from "./types.js";

/** The longest mask that a shuffle may have, since each lane is stored. */
const MAX_MASK_LENGTH = 2 ** 20;

const ARITIES: Partial<Record<Format, number | null>> = {
  ...{ unary: 1, cast: 1, binary: 2, cmp: 2, extractelement: 2 },
  ...{ select: 3, insertelement: 3, shufflevector: 3, getelementptr: null },
};

/** The optional flags after an opcode. Whether it may have them is for the typing rules to say. */
export function parseFlags(p: Parser): number {
  let flags = 0;
  for (; p.keyword.flag !== 0; p.advance()) flags |= p.keyword.flag;
  return flags;
}

export function parsePredicate(p: Parser, op: OpcodeInfo): string {
  return p.oneOf<string>(op.float ? FLOAT_PREDICATES : INT_PREDICATES, "a predicate");
}

/** The lanes that a constant picks, with -1 for poison. */
export function shuffleMask(p: Parser, vector: Type, mask: Node, at: number): readonly number[] {
  const length = elementCount(mask.type);
  const valid =
    mask.type.isVector && mask.type.scalarType === p.context.i32 && mask.type.isScalable === vector.isScalable;
  if (!valid || (mask.state & (CONSTANT | GLOBAL)) !== CONSTANT)
    p.fail("a shuffle's mask must be a constant vector of i32", at);
  if (length > MAX_MASK_LENGTH) p.fail(`a shuffle's mask may have at most ${MAX_MASK_LENGTH} lanes`, at);
  return Object.freeze(
    Array.from({ length }, (_, index) => {
      const lane = p.graph.constants.element(mask, index);
      if (lane?.kind === "int") return Number(lane.data);
      return lane?.kind === "undef" || lane?.kind === "poison"
        ? -1
        : p.fail("each lane of a mask must be a number or poison", at);
    }),
  );
}

/**
 * opcode flags predicate? ('inrange' '(' integer ',' integer ')')? '(' (type ',')? constants ('to' type)? ')'
 *
 * What LLVM 22 no longer has as a constant comes back as an instruction; see expansions.ts.
 */
export function parseExpression(p: Parser, parseValue: (p: Parser, type: Type) => Node): Node {
  const at = p.start;
  const op = p.keyword.op as OpcodeInfo;
  const arity = ARITIES[op.format];
  // A division may trap, so it cannot be moved in front of a phi.
  if (arity === undefined || op.mayTrap) {
    p.fail(`LLVM 22 has no ${op.name} constant expression; compute it with an instruction of its own`);
  }
  p.advance();
  const flags = parseFlags(p);
  let data: unknown = op.format === "cmp" ? parsePredicate(p, op) : null;
  const inRange = op.format === "getelementptr" && p.eatWord("inrange") ? p.parenthesized(() => parseInRange(p)) : null;
  if (!p.eat(T.LPAREN))
    p.fail(`an instruction cannot be an operand; give the ${op.name} a name on a line of its own`, at);
  if (op.format === "getelementptr") {
    data = { sourceType: parseType(p), inRange } satisfies GepData;
    p.expect(T.COMMA);
  }
  const operands: Node[] = [];
  do {
    // Before LLVM 19 the hint stood on an index. LLVM drops it when it reads such bitcode.
    if (op.format === "getelementptr" && operands.length > 0) p.eatWord("inrange");
    const type = parseType(p);
    if (p.at(T.LOCAL) || p.at(T.LOCAL_ID) || p.keyword.text === "asm") p.expected("a constant");
    operands.push(parseValue(p, type));
  } while (p.eat(T.COMMA));
  if (arity !== null && operands.length !== arity) p.fail(`${op.name} takes ${arity} operands`, at);

  let { type } = operands[op.format === "select" ? 1 : 0];
  if (op.format === "cast") {
    p.expectWord("to");
    type = parseType(p);
  } else if (op.format === "getelementptr") type = gepResultType(operands);
  else if (op.format === "cmp") type = comparisonType(type);
  else if (op.format === "extractelement") type = type.scalarType;
  else if (op.format === "shufflevector") {
    const mask = operands.pop() as Node;
    data = shuffleMask(p, type, mask, at);
    type = mask.type.withScalarType(type.scalarType);
  }
  p.expect(T.RPAREN);
  const instruction = newInstruction(p.graph, op, type, operands, data);
  instruction.flags = flags;
  instruction.pos = at;
  const problem =
    op.format === "cast" && flags !== 0 ? "a constant cast cannot have flags" : typingProblem(instruction);
  if (problem !== null) p.fail(problem, at);
  if (EXPRESSION_OPCODES.has(op.name) && operands.every(({ kind }) => kind !== "instruction")) {
    return p.graph.constants.expression(op, type, operands, flags, data);
  }
  if (inRange !== null) instruction.data = { ...(data as GepData), inRange: null };
  return p.expansions.add(instruction);
}

function parseInRange(p: Parser): readonly [bigint, bigint] {
  const at = p.start;
  const from = p.integer();
  p.expect(T.COMMA);
  const to = p.integer();
  return from < to ? Object.freeze([from, to] as const) : p.fail("the range must end after it starts", at);
}
