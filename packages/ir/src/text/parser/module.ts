import { childrenOf, ERASED, type Node } from "../../core/node.js";
import { type Draft, type InlineAsmBlock, type ModuleData, moduleData } from "../../core/payloads.js";
import { IRError } from "../../errors.js";
import { hasNewSuffix, isNewIntrinsic } from "../../intrinsics/index.js";
import { DataLayout } from "../../types/data-layout.js";
import { ADDITIONS, layoutAdditions } from "../../versions/additions.js";
import { retainsAsIn23 } from "../../versions/debug-info.js";
import { namesLLVM23 } from "../../versions/producer.js";
import type { LLVMVersion } from "../../versions/version.js";
import { toBinary } from "../bytes.js";
import { ParseError } from "../diagnostic.js";
import { DEBUG_CALL } from "../upgrade/debug-calls.js";
import { upgradeModule } from "../upgrade/index.js";
import type { Reporter } from "../upgrade/reporter.js";
import { layoutOfTriple } from "../upgrade/target-layouts.js";
import { parseAttributeGroup } from "./attributes.js";
import { parseDeclare, parseDefine } from "./functions.js";
import { parseComdat, parseGlobal } from "./globals.js";
import { looksLikeC, TRUNCATED } from "./input.js";
import { parseNamedMetadata, parseNumberedMetadata } from "./metadata.js";
import { parseModuleAsm } from "./module-asm.js";
import type { Parser } from "./parser.js";
import * as T from "./tokens.js";
import { parseTypeDefinition } from "./types.js";
import { parseBlockUseListOrder, parseUseListOrder } from "./use-list-order.js";

const LONGEST_WORD = 1024;
const SUMMARY_KINDS = ["gv", "module", "typeid", "typeidCompatibleVTable", "flags", "blockcount"];

/** Runs a rule over the whole text. An `IRError` from making a type or constant becomes a `ParseError` at its place. */
export function runParser<Result>(p: Parser, rule: (p: Parser) => Result): Result {
  try {
    p.advance();
    return rule(p);
  } catch (error) {
    p.typeNames.abandon();
    if (error instanceof IRError) throw explained(p, new ParseError(error.message, p.source.locate(p.previousStart)));
    throw error instanceof ParseError ? explained(p, error) : error;
  }
}

/** Names the deeper cause, if the text is not IR or not all there. */
function explained(p: Parser, error: ParseError): ParseError {
  if (p.isFragment || error.reason.includes(TRUNCATED)) return error;
  if (p.module.first === null && looksLikeC(error)) {
    return new ParseError("this looks like C or C++, not LLVM IR; compile it with clang -S -emit-llvm", error.location);
  }
  const { bytes } = p.source;
  const unclosed = p.locals.fn !== null && !bytes.includes(T.RBRACE, p.previousStart);
  const midWord = !p.at(T.END) && /^[%@!#$]?[-\w$.]*$/.test(toBinary(bytes.subarray(p.start, p.start + LONGEST_WORD)));
  const cut = unclosed || (midWord && bytes.length - p.start < LONGEST_WORD);
  return cut ? new ParseError(`${error.reason}; ${TRUNCATED}`, error.location) : error;
}

export function parseEntities(p: Parser): Node {
  const data = moduleData(p.module) as Draft<ModuleData>;
  data.source = p.source;
  data.namedMetadata = p.metadata.named;
  parseTargetDefinitions(p, data);
  data.triple = p.forcedTriple ?? data.triple;
  if (data.dataLayout.text === "") p.layout = data.dataLayout = new DataLayout(layoutOfTriple(data.triple));
  let summary = -1;
  while (!p.at(T.END)) {
    if (p.at(T.LOCAL) || p.at(T.LOCAL_ID)) parseTypeDefinition(p);
    else if (p.at(T.SUMMARY_ID)) {
      if (summary < 0) summary = p.start;
      skipSummaryEntry(p);
    } else {
      p.typeNames.checkNesting();
      parseEntity(p, data);
    }
  }

  // 1. Every forward reference must have met its definition.
  p.typeNames.finish();
  p.locals.finish();
  p.globals.finish();
  // 2. Attribute groups and metadata nodes are complete only now.
  p.groups.finish((id, at) => p.warn(`#${id} is never defined, so it has no attributes`, at));
  p.metadata.finish();
  data.llvmVersion = versionOfText(p);
  // 3. Old text becomes today's IR.
  if (p.firstRecord >= 0 && childrenOf(p.module).some((fn) => fn.firstUse !== null && DEBUG_CALL.test(fn.name))) {
    p.fail("a module cannot have both debug records and calls of llvm.dbg.* intrinsics", p.firstRecord);
  }
  const reporter: Reporter = {
    warn: (at, message) => p.warn(message, at),
    fail: (at, message) => p.fail(message, Math.max(at, 0)),
  };
  upgradeModule(p.module, reporter, p.globals.undeclared);
  for (const list of p.argLists)
    if (list.state !== ERASED) p.fail("a DIArgList can only be the location of a debug record", list.pos);
  const expanded = p.expansions.first;
  if (expanded !== null) {
    p.warn(
      `LLVM ${data.llvmVersion} has no ${expanded.op.name} constant expression; this one and all like it become instructions`,
      expanded.pos,
    );
  }
  if (summary >= 0) p.warn("summary entries are skipped", summary);
  return p.module;
}

function versionOfText(p: Parser): LLVMVersion {
  for (const { kind, name, pos } of [...childrenOf(p.module), ...p.globals.undeclared])
    if (kind === "function" && (isNewIntrinsic(name) || hasNewSuffix(name))) p.uses(ADDITIONS.intrinsic, pos);
  const is23 =
    p.looksLike23 || p.metadata.named.get("llvm.ident")?.some(namesLLVM23) || p.metadata.made.some(retainsAsIn23);
  return p.requiredVersion ?? (is23 ? 23 : 22);
}

// ('source_filename' | 'target' 'triple' | 'target' 'datalayout') '=' string
function parseTargetDefinitions(p: Parser, data: Draft<ModuleData>): void {
  for (;;) {
    const what = p.eatWord("target")
      ? p.oneOf(["triple", "datalayout"], "a target property")
      : p.eatOneOf(["source_filename"]);
    if (what === null) return;
    p.expect(T.EQUAL);
    if (what !== "source_filename") p.source.targetAt[what] = p.start;
    const value = p.string();
    if (what === "triple") data.triple = value;
    else if (what === "source_filename") data.sourceFileName = value;
    else {
      p.layout = data.dataLayout = new DataLayout(value);
      p.graph.constants.admitLayout(p.layout);
      for (const addition of layoutAdditions(value)) p.uses(addition, p.previousStart);
    }
  }
}

function parseEntity(p: Parser, data: Draft<ModuleData>): void {
  const at = p.start;
  if (p.at(T.METADATA_ID)) parseNumberedMetadata(p);
  else if (p.at(T.GLOBAL) || p.at(T.GLOBAL_ID)) parseGlobal(p);
  else if (p.at(T.METADATA)) parseNamedMetadata(p);
  else if (p.at(T.COMDAT)) parseComdat(p);
  else if (p.eatWord("define")) parseDefine(p, at);
  else if (p.eatWord("declare")) parseDeclare(p, at);
  else if (p.eatWord("attributes")) parseAttributeGroup(p);
  else if (p.eatWord("uselistorder")) parseUseListOrder(p);
  else if (p.eatWord("uselistorder_bb")) parseBlockUseListOrder(p);
  else if (p.eatWord("module")) {
    parseModuleAsm(p, data.asm as InlineAsmBlock[]);
  } else if (p.keyword.text === "target" || p.keyword.text === "source_filename") {
    p.fail(`'${p.keyword.text}' must come before everything else in the file`);
  } else p.expected("'define', 'declare', a global, a type or metadata");
}

// '^' number '=' name ':' (number | '(' … ')')
function skipSummaryEntry(p: Parser): void {
  p.advance();
  p.expect(T.EQUAL);
  if (!p.at(T.LABEL) || !SUMMARY_KINDS.includes(p.word.text)) p.expected("the kind of a summary entry");
  p.advance();
  if (p.eat(T.INTEGER)) return;
  p.expect(T.LPAREN);
  for (let depth = 1; depth > 0; p.advance()) {
    if (p.at(T.END)) p.expected("')'");
    depth += Number(p.at(T.LPAREN)) - Number(p.at(T.RPAREN));
  }
}
