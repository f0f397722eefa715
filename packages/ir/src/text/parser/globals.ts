import { linkNew } from "../../core/build.js";
import { initOperands, type Node } from "../../core/node.js";
import {
  CODE_MODELS,
  COMDAT_SELECTIONS,
  type CodeModel,
  type Comdat,
  DLL_STORAGES,
  type Draft,
  type GlobalData,
  hasLocalLinkage,
  isImplicitlyDsoLocal,
  LINKAGES,
  newGlobalData,
  SANITIZER_FLAGS,
  THREAD_LOCAL_MODES,
  UNNAMED_ADDRS,
  VISIBILITIES,
} from "../../core/payloads.js";
import { addressSpaceOf } from "../../types/elements.js";
import { BARE_TARGETS } from "../global-syntax.js";
import { parseFunctionAttributes } from "./attributes.js";
import { parseExpression } from "./expressions.js";
import { parseAttachment, sortAttachments } from "./metadata.js";
import type { Parser } from "./parser.js";
import * as T from "./tokens.js";
import type { Key } from "./type-names.js";
import { parseAddressSpace, parseKey, parseType } from "./types.js";
import { parseConstant, parseTypedConstant, parseValue } from "./values.js";

// linkage? ('dso_local' | 'dso_preemptable')? visibility? dll-storage?
export function parseLinkage(p: Parser): Draft<GlobalData> {
  const at = p.start;
  const data = newGlobalData(p.context.void);
  data.linkage = p.eatOneOf(LINKAGES) ?? "external";
  data.dsoLocal = p.eatOneOf(["dso_local", "dso_preemptable"]) === "dso_local";
  data.visibility = p.eatOneOf(VISIBILITIES) ?? "default";
  data.dllStorage = p.eatOneOf(DLL_STORAGES);
  if (data.dsoLocal && data.dllStorage === "dllimport") p.fail("what is dllimport cannot be dso_local", at);
  if (hasLocalLinkage(data) && (data.visibility !== "default" || data.dllStorage !== null)) {
    p.fail(`what is ${data.linkage} cannot be ${data.dllStorage ?? data.visibility}`, at);
  }
  data.dsoLocal ||= isImplicitlyDsoLocal(data);
  return data;
}

// 'comdat' ('(' '$' name ')')?
export function parseComdatUse(p: Parser, owner: Key | null): Comdat | null {
  const at = p.start;
  if (!p.eatWord("comdat")) return null;
  if (!p.eat(T.LPAREN)) {
    const named = owner !== null && typeof owner !== "number" && owner.length > 0;
    return named ? p.globals.useComdat(owner, at) : p.fail("a global without a name must name its comdat", at);
  }
  const name = p.at(T.COMDAT) ? p.word : p.expected("a comdat, such as $f");
  p.advance();
  p.expect(T.RPAREN);
  return p.globals.useComdat(name, at);
}

// '$' name '=' 'comdat' selection
export function parseComdat(p: Parser): void {
  const { word, start } = p;
  p.advance();
  p.expect(T.EQUAL);
  p.expectWord("comdat");
  p.globals.defineComdat(word, p.oneOf(COMDAT_SELECTIONS, "a selection kind"), start);
}

// '@' name '=' linkage thread-local? unnamed-addr? (variable | alias | ifunc)
export function parseGlobal(p: Parser): void {
  const at = p.start;
  const key = parseKey(p);
  p.expect(T.EQUAL);
  const declared = p.keyword.text === "external" || p.keyword.text === "extern_weak";
  const data = parseLinkage(p);
  if (p.eatWord("thread_local")) {
    data.threadLocal = p.at(T.LPAREN)
      ? p.parenthesized(() => p.oneOf(THREAD_LOCAL_MODES.slice(1), "a thread-local model"))
      : "generaldynamic";
  }
  data.unnamedAddr = p.eatOneOf(UNNAMED_ADDRS);
  const kind = p.eatOneOf(["alias", "ifunc"]);
  const node = kind === null ? parseVariable(p, key, data, declared, at) : parseIndirectSymbol(p, kind, key, data, at);
  sortAttachments(node);
  linkNew(node, p.module);
}

// addrspace? 'externally_initialized'? ('global' | 'constant') type initializer? (',' property)* attributes
function parseVariable(p: Parser, key: Key, data: Draft<GlobalData>, declared: boolean, at: number): Node {
  const addressSpace = parseAddressSpace(p, 0);
  data.externallyInitialized = p.eatWord("externally_initialized");
  data.isConstant = p.oneOf(["global", "constant"], "a kind of variable") === "constant";
  data.valueType = parseType(p);
  if (["function", "label", "metadata", "token", "x86_amx"].includes(data.valueType.kind)) {
    p.fail(`a global variable cannot have type ${data.valueType}`, p.previousStart);
  }
  const node = p.globals.define(key, "variable", addressSpace, data, at);
  if (!declared) initOperands(node, [parseConstant(p, data.valueType)]);
  while (p.eat(T.COMMA)) {
    if (p.at(T.METADATA)) parseAttachment(p, node);
    else parseVariableProperty(p, key, data);
  }
  p.groups.give(node, parseFunctionAttributes(p));
  return node;
}

function parseVariableProperty(p: Parser, key: Key, data: Draft<GlobalData>): void {
  const sanitizer = p.eatOneOf(SANITIZER_FLAGS);
  if (sanitizer !== null)
    data.sanitizer = SANITIZER_FLAGS.filter((flag) => flag === sanitizer || data.sanitizer.includes(flag));
  else if (p.eatWord("align")) data.alignment = p.alignment();
  else if (p.eatWord("section")) data.section = p.string();
  else if (p.eatWord("partition")) data.partition = p.string();
  else if (p.eatWord("code_model")) {
    data.codeModel = p.string() as CodeModel;
    if (!CODE_MODELS.includes(data.codeModel))
      p.fail(`a code model is one of ${CODE_MODELS.join(", ")}`, p.previousStart);
  } else data.comdat = parseComdatUse(p, key) ?? p.expected("a property of a variable, such as 'align' or 'section'");
}

// type ',' constant (',' 'partition' string | ',' attachment)*
function parseIndirectSymbol(p: Parser, kind: "alias" | "ifunc", key: Key, data: Draft<GlobalData>, at: number): Node {
  if (kind === "alias" && ["common", "appending", "extern_weak"].includes(data.linkage))
    p.fail(`an alias cannot be ${data.linkage}`, at);
  data.valueType = parseType(p);
  p.expect(T.COMMA);
  const targetAt = p.start;
  const target = BARE_TARGETS.includes(p.keyword.text) ? parseExpression(p, parseValue) : parseTypedConstant(p);
  if (!target.type.isPointer) p.fail(`an ${kind} needs a pointer, but has ${target.type}`, targetAt);
  const node = p.globals.define(key, kind, addressSpaceOf(target.type), data, at);
  initOperands(node, [target]);
  while (p.eat(T.COMMA)) {
    if (kind === "ifunc" && p.at(T.METADATA)) parseAttachment(p, node);
    else {
      p.expectWord("partition");
      data.partition = p.string();
    }
  }
  return node;
}
