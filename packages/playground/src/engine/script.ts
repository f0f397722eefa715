// Runs a user's TypeScript against the public API.

import * as ir from "sandbox-ir";
import * as check from "sandbox-ir/check";
import * as passes from "sandbox-ir/passes";
import * as trace from "sandbox-ir/trace";
import * as tracker from "sandbox-ir/tracker";
import { transform } from "sucrase";
import { messageOf } from "../protocol.js";
import { adviceOn, placed, TOO_LATE } from "./slips.js";

const LIBRARIES = new Map<string, object>([
  ["sandbox-ir", ir],
  ["sandbox-ir/passes", passes],
  ["sandbox-ir/check", check],
  ["sandbox-ir/trace", trace],
  ["sandbox-ir/tracker", tracker],
]);

const MAX_LINES = 1000;
const MAX_LINE_LENGTH = 20_000;
const MAX_DEPTH = 3;

function show(value: unknown, depth = 0): string {
  if (typeof value !== "object" || value === null) return String(value);
  if (value instanceof ir.Use) return `operand ${value.operandNo} of '${show(value.user)}'`;
  if (!Array.isArray(value) && typeof value.toString === "function" && value.toString !== Object.prototype.toString)
    return String(value).trim();
  if (depth === MAX_DEPTH) return "…";
  const inner = (part: unknown): string => show(part, depth + 1);
  if (Symbol.iterator in value) return `[${Array.from(value as Iterable<unknown>, inner).join(", ")}]`;
  const fields = Object.entries(value).map(([key, part]) => `${key}: ${inner(part)}`);
  return `{ ${fields.join(", ")} }`;
}

/** What a script or a pass prints. */
export class Output {
  readonly lines: string[] = [];

  add(text: string): void {
    for (const line of text.split("\n", MAX_LINES + 1)) this.addLine(line);
  }

  private addLine(line: string): void {
    if (this.lines.length < MAX_LINES)
      this.lines.push(line.length > MAX_LINE_LENGTH ? `${line.slice(0, MAX_LINE_LENGTH)}…` : line);
    else this.lines[MAX_LINES] = `… only the first ${MAX_LINES} lines are shown`;
  }
}

export const functionNamed = (module: ir.Module, ref: string): ir.IRFunction | null =>
  module.functions.find((fn) => fn.ref === ref) ?? null;

/** The names that a script starts with. */
export function scopeOf(module: ir.Module, fn: string, output: Output): Record<string, unknown> {
  const log = (...values: unknown[]): void => output.add(values.map((value) => show(value)).join(" "));
  const console = { log, info: log, warn: log, error: log, debug: log };
  return { module, ctx: module.context, fn: functionNamed(module, fn), console };
}

function load(specifier: string): object {
  const library = LIBRARIES.get(specifier);
  if (library === undefined)
    throw new Error(`cannot import "${specifier}": a script has only ${[...LIBRARIES.keys()].join(", ")}`);
  return new Proxy(library, {
    get(target, name) {
      if (name === "__esModule") return true;
      if (name in target) return Reflect.get(target, name);
      throw new Error(`"${specifier}" does not export ${String(name)}${importHint(String(name))}`);
    },
  });
}

function importHint(name: string): string {
  const [specifier] = [...LIBRARIES].find(([, library]) => Object.hasOwn(library, name)) ?? [];
  return specifier === undefined ? "" : `; add import { ${name} } from "${specifier}";`;
}

/** Makes the module refuse edits until `body` next runs, so that a promise cannot edit after its script has ended. */
export function whileEditable<Result>({ context: { tracker } }: ir.Module, body: () => Result): Result {
  tracker.refusal = null;
  try {
    return body();
  } finally {
    tracker.refusal = TOO_LATE;
  }
}

function explain(error: unknown, source: string): string {
  const hint = error instanceof ReferenceError ? importHint(error.message.split(" ")[0]) : "";
  return [placed(error) + hint, ...adviceOn(error, source)].join("\n");
}

/** Throws at once for bad syntax. Errors from the run name the script's line, and have the original as `cause`. */
export function compileScript(source: string): (scope: Record<string, unknown>) => void {
  let code: string;
  try {
    code = transform(source, { transforms: ["typescript", "imports"], disableESTransforms: true }).code;
  } catch (error) {
    throw new Error(messageOf(error).replace(/^(.*) \((\d+):\d+\)$/s, "line $2: $1"));
  }
  return (scope) => {
    // All on the first line, so that line numbers hold. The inner function lets a script declare the same names.
    const wrapped = `(require, exports, ${Object.keys(scope)}) => function () {${code}\n}\n//# sourceURL=user-script.ts`;
    try {
      // biome-ignore lint/security/noGlobalEval: running the user's script is the purpose; the worker has no network
      globalThis.eval(wrapped)(load, {}, ...Object.values(scope))();
    } catch (error) {
      throw new Error(explain(error, source), { cause: error });
    }
  };
}
