import { ATTRIBUTE_KINDS } from "../../attributes/attribute.js";
import { CALLING_CONVS } from "../../attributes/calling-conventions.js";
import type { Context } from "../../context.js";
import type { Graph } from "../../core/graph.js";
import type { Node } from "../../core/node.js";
import { printable } from "../../errors.js";
import { FLAG_BITS, type IRFlag } from "../../instructions/flags.js";
import { OPCODES, type Opcode } from "../../instructions/opcodes.js";
import { flagBits } from "../../instructions/typing.js";
import { MAX_ALIGNMENT, MAX_INT_BITS, MAX_NESTING } from "../../limits.js";
import { DataLayout } from "../../types/data-layout.js";
import { FLOAT_FORMATS } from "../../types/float-format.js";
import type { PrimitiveKind, Type } from "../../types/type.js";
import type { Addition } from "../../versions/additions.js";
import { type LLVMVersion, VERSIONS_READ } from "../../versions/version.js";
import type { Diagnostic } from "../diagnostic.js";
import type { SourceText } from "../source-text.js";
import { AttributeGroups } from "./attribute-groups.js";
import { Expansions } from "./expansions.js";
import { GlobalTable } from "./global-table.js";
import { TRUNCATED } from "./input.js";
import { Lexer } from "./lexer.js";
import { LocalTable } from "./local-table.js";
import { MetadataTable } from "./metadata-table.js";
import { Repeats } from "./repeats.js";
import * as T from "./tokens.js";
import { TypeNames } from "./type-names.js";
import type { Keyword, Word } from "./words.js";

const PRIMITIVES = ["void", "label", "metadata", "token", "x86_amx", ...Object.keys(FLOAT_FORMATS)];
const MAX_SHOWN = 40;

/** The state of one parse, and the small steps that every rule of the grammar uses. */
export class Parser extends Lexer {
  readonly graph: Graph;
  readonly context: Context;
  layout = new DataLayout();
  /** The caller's, in place of the one that the text states. */
  forcedTriple: string | null = null;
  /** Whether the text is one type or constant, whose names refer to what exists already. */
  isFragment = false;
  /** The version that the caller holds the text to, if any. */
  requiredVersion: LLVMVersion | null = null;
  /** Whether the text has shown itself to be from LLVM 23. */
  looksLike23 = false;
  readonly typeNames = new TypeNames(this);
  readonly globals = new GlobalTable(this);
  readonly locals = new LocalTable(this);
  readonly metadata = new MetadataTable(this);
  readonly expansions = new Expansions(this);
  readonly repeats = new Repeats(this);
  readonly groups = new AttributeGroups();
  /** The `!DIArgList` arguments of calls, which must all be gone after the upgrade. */
  readonly argLists: Node[] = [];
  /** Where the first debug record is, or -1. */
  firstRecord = -1;
  private depth = 0;

  constructor(
    source: SourceText,
    readonly module: Node,
    private readonly onWarning: (warning: Diagnostic) => void,
  ) {
    super(source);
    this.graph = module.graph;
    this.context = module.graph.context;
  }

  warn(message: string, at: number): void {
    const location = at < 0 ? null : this.source.locate(at);
    this.onWarning({ severity: "warning", message: printable(message), location });
  }

  /** Notes that the text uses something that LLVM 23 added. */
  uses({ what }: Addition, at = this.start): void {
    if (this.requiredVersion === 22) this.fail(`${what} needs LLVM 23, but the text is held to LLVM 22`, at);
    this.looksLike23 = true;
  }

  /** Fails at the current token, saying what should have been there. */
  expected(what: string): never {
    if (this.token === T.END) this.fail(`expected ${what}, but the text ends here; ${TRUNCATED}`);
    const found = this.spelling.slice(0, MAX_SHOWN).replace(/[^ -~][\s\S]*/, "");
    const message = `expected ${what}, but found '${found}${found.length < this.end - this.start ? "…" : ""}'`;
    const { type, op, flag, attribute, callingConv } = this.keyword;
    const isUnknown = this.at(T.KEYWORD) && flag === 0 && [type, op, attribute, callingConv].every((it) => it === null);
    return this.fail(isUnknown || this.at(T.LABEL) ? `${message}; ${VERSIONS_READ}` : message);
  }

  /** Tests the current token. Unlike `token ===`, it leaves no narrowing behind for `advance` to outdate. */
  at(token: number): boolean {
    return this.token === token;
  }

  eat(token: number): boolean {
    if (this.token !== token) return false;
    this.advance();
    return true;
  }

  /** Skips a punctuation mark, which must be there. */
  expect(token: number): void {
    if (this.token !== token) this.expected(`'${String.fromCharCode(token)}'`);
    this.advance();
  }

  eatWord(text: string): boolean {
    if (this.keyword.text !== text) return false;
    this.advance();
    return true;
  }

  expectWord(text: string): void {
    if (!this.eatWord(text)) this.expected(`'${text}'`);
  }

  eatOneOf<Choice extends string>(choices: readonly Choice[]): Choice | null {
    const { text } = this.keyword;
    if (text === "" || !choices.includes(text as Choice)) return null;
    this.advance();
    return text as Choice;
  }

  oneOf<Choice extends string>(choices: readonly Choice[], what: string): Choice {
    return this.eatOneOf(choices) ?? this.expected(`${what} (${choices.join(", ")})`);
  }

  /** Reads `name:`, with or without a space before the colon, if the name is one of the choices. */
  eatPrefix<Choice extends string>(choices: readonly Choice[]): Choice | null {
    const name = this.at(T.LABEL) || this.at(T.KEYWORD) ? (this.word.text as Choice) : null;
    if (name === null || !choices.includes(name)) return null;
    if (!this.eat(T.LABEL)) {
      this.advance();
      this.expect(T.COLON);
    }
    return name;
  }

  string(): string {
    if (this.token !== T.STRING) this.expected("a string in quotes");
    const { text } = this.word;
    this.advance();
    return text;
  }

  integer(): bigint {
    if (this.token !== T.INTEGER) this.expected("an integer");
    const value = this.big ?? BigInt(this.number);
    this.advance();
    return value;
  }

  /** An integer from 0 to `max`, which must be exact as a number. */
  unsigned(what: string, max = 2 ** 32 - 1): number {
    if (this.token !== T.INTEGER) this.expected(what);
    const value = this.number;
    if (value < 0 || value > max) this.fail(`${what} must be from 0 to ${max}`);
    this.advance();
    return value;
  }

  unsigned64(what: string): bigint {
    const value = this.integer();
    return value === BigInt.asUintN(64, value)
      ? value
      : this.fail(`${what} must be from 0 to 2^64 - 1`, this.previousStart);
  }

  alignment(): number {
    const value = this.unsigned("an alignment", MAX_ALIGNMENT);
    if (value === 0 || (value & (value - 1)) !== 0 || (value > 2 ** 31 && value !== MAX_ALIGNMENT)) {
      this.fail(`an alignment must be a power of two, but is ${value}`, this.previousStart);
    }
    return value;
  }

  parenthesized<Result>(parse: () => Result): Result {
    this.expect(T.LPAREN);
    const result = parse();
    this.expect(T.RPAREN);
    return result;
  }

  /** Items separated by commas, up to and including the closing mark. */
  list<Item>(close: number, parse: () => Item): Item[] {
    const items: Item[] = [];
    if (this.token !== close) {
      do items.push(parse());
      while (this.eat(T.COMMA));
    }
    this.close(close);
    return items;
  }

  close(token: number): void {
    if (!this.eat(token)) this.expected(`',' or '${String.fromCharCode(token)}'`);
  }

  /** Brackets every rule that recurses. */
  enter(): void {
    if (++this.depth > MAX_NESTING) this.fail(`this nests more than ${MAX_NESTING} deep, which is the limit`);
  }

  leave(): void {
    this.depth--;
  }

  protected classify({ symbol: text }: Word): Keyword {
    const { types } = this.graph;
    const isFlag = Object.hasOwn(FLAG_BITS, text) || text === "fast";
    let type: Type | null = null;
    const width = /^i\d+$/.test(text) ? Number(text.slice(1)) : 0;
    if (width >= 1 && width <= MAX_INT_BITS) type = types.int(width);
    else if (PRIMITIVES.includes(text)) type = types.primitive(text as PrimitiveKind);
    else if (text === "ptr") type = this.context.ptr;
    return {
      text,
      type,
      op: Object.hasOwn(OPCODES, text) ? OPCODES[text as Opcode] : null,
      flag: isFlag ? flagBits([text as IRFlag]) : 0,
      attribute: ATTRIBUTE_KINDS.get(text) ?? null,
      callingConv: CALLING_CONVS.numberOf(text) ?? (/^cc\d+$/.test(text) ? Number(text.slice(2)) : null),
    };
  }
}
