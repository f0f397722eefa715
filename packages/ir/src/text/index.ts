import { Context } from "../context.js";
import { newModule } from "../core/build.js";
import { handleOf, type Node } from "../core/node.js";
import type { Instruction } from "../instructions/instruction.js";
import { MAX_TEXT_BYTES } from "../limits.js";
import type { Type } from "../types/type.js";
import type { BasicBlock } from "../values/basic-block.js";
import { checkString, fail } from "../values/checks.js";
import type { Constant } from "../values/constants.js";
import type { IRFunction } from "../values/function.js";
import { Module } from "../values/module.js";
import { checkVersion, type LLVMVersion } from "../versions/version.js";
import { type Diagnostic, printWarning } from "./diagnostic.js";
import { readInput } from "./parser/input.js";
import { parseEntities, runParser } from "./parser/module.js";
import { Parser } from "./parser/parser.js";
import { END } from "./parser/tokens.js";
import { parseTypeOrVoid } from "./parser/types.js";
import { parseTypedConstant } from "./parser/values.js";
import { moduleText } from "./printer/module.js";

/** What messages call a text that has no file name. */
const UNNAMED = "<input>";

export interface ParseOptions {
  /** By default the module gets a context of its own. */
  readonly context?: Context;
  /** The name for messages, for `; ModuleID`, and for `source_filename` if the text has none. */
  readonly fileName?: string;
  /** Holds the text to one version, which becomes the module's. By default the text itself tells. */
  readonly llvmVersion?: LLVMVersion;
  /** Replaces the triple that the text states. Unless the text states a data layout, it gives that too. */
  readonly targetTriple?: string;
  /** Raises the limit of 128 MB of text. */
  readonly maxBytes?: number;
  /** Told about what was skipped or dropped, such as summary entries and outdated debug info. The default is `console.warn`. */
  readonly onWarning?: (warning: Diagnostic) => void;
}

/** Reads `.ll` text. Throws a `ParseError` if it is not LLVM IR; whether it is valid is for `verifyModule` to say. */
export function parseModule(text: string | Uint8Array, options: ParseOptions = {}): Module {
  if (typeof text !== "string" && !ArrayBuffer.isView(text)) fail(`expected IR as a string or bytes, but got ${text}`);
  const { context = new Context(), fileName = "", maxBytes = MAX_TEXT_BYTES, onWarning = printWarning } = options;
  context.tracker.assertWritable();
  const source = readInput(text, fileName || UNNAMED, maxBytes);
  const parser = new Parser(source, newModule(context.graph, fileName), onWarning);
  if (options.llvmVersion !== undefined) parser.requiredVersion = checkVersion(options.llvmVersion);
  if (options.targetTriple !== undefined) parser.forcedTriple = checkString(options.targetTriple, "a triple");
  return handleOf(runParser(parser, parseEntities));
}

/** Reads a type such as `<4 x float>`. It may name the context's structs. */
export function parseType(text: string, context: Context): Type {
  if (context instanceof Module) fail("expected a context, but got a module; pass module.context");
  if (!(context instanceof Context)) fail(`expected a context, but got ${context}`);
  return parseFragment(text, newModule(context.graph, ""), parseTypeOrVoid);
}

/** Reads a constant with its type, such as `[2 x i8] c"hi"`. Given a module, it may name that module's globals. */
export function parseConstant(text: string, scope: Context | Module): Constant {
  if (!(scope instanceof Context || scope instanceof Module)) fail(`expected a context or a module, but got ${scope}`);
  return handleOf(
    parseFragment(text, scope instanceof Module ? scope.node : newModule(scope.graph, ""), parseTypedConstant),
  );
}

function parseFragment<Result>(text: string, module: Node, rule: (p: Parser) => Result): Result {
  if (typeof text !== "string") fail(`expected a string, but got ${text}`);
  const parser = new Parser(readInput(text, UNNAMED, MAX_TEXT_BYTES), module, printWarning);
  parser.isFragment = true;
  return runParser(parser, (p) => {
    const result = rule(p);
    p.locals.finish();
    return p.at(END) ? result : p.expected("nothing more");
  });
}

export interface PrintOptions {
  /** The version to write for. By default it is the module's own. */
  readonly llvmVersion?: LLVMVersion;
  /** Gives a comment to print above a function, or at the end of a block's or an instruction's line. */
  readonly annotate?: (target: IRFunction | BasicBlock | Instruction) => string | null | undefined;
}

/** A module as LLVM prints it. It need not be valid. Throws a `VersionError` for what the version cannot express. */
export function printModule(module: Module, { annotate, llvmVersion }: PrintOptions = {}): string {
  if (!(module instanceof Module)) fail(`expected a module, but got ${module}`);
  return moduleText(module.node, { llvmVersion, annotate: annotate && ((node) => annotate(handleOf(node))) });
}
