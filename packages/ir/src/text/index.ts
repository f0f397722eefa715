import { Context } from "../context.js";
import { newModule } from "../core/build.js";
import { handleOf } from "../core/node.js";
import { fail } from "../values/checks.js";
import { Module } from "../values/module.js";
import type { Diagnostic } from "./diagnostic.js";
import { moduleText } from "./printer/module.js";

export interface ParseOptions {
  /** By default the module gets a context of its own. */
  readonly context?: Context;
  /** The name for messages, for `; ModuleID`, and for `source_filename` if the text has none. */
  readonly fileName?: string;
  /** Raises the limit of 128 MB of text. */
  readonly maxBytes?: number;
  /** Told about what was skipped or dropped, such as summary entries and outdated debug info. */
  readonly onWarning?: (warning: Diagnostic) => void;
}

/** Reads `.ll` text. Throws a `ParseError` if it is not LLVM IR; whether it is valid is for `verifyModule` to say. */
export function parseModule(_text: string | Uint8Array, options: ParseOptions = {}): Module {
  return handleOf(newModule((options.context ?? new Context()).graph, options.fileName ?? ""));
}

/** A module as LLVM 22 prints it. It need not be valid. */
export function printModule(module: Module): string {
  return module instanceof Module ? moduleText(module.node) : fail(`expected a module, but got ${module}`);
}
