// What to tell the author of a script who has made a common slip.

import { messageOf } from "../protocol.js";

export const TOO_LATE =
  "the script has ended, so it cannot edit any more. Make every edit before the first await, and none in a callback " +
  "of a promise";

/** Errors that the library words for a program, in the words of the page. */
const REWORDINGS: readonly (readonly [RegExp, string])[] = [
  [
    /cannot (\w+): the innermost checkpoint belongs to a running transaction/,
    "there is nothing to $1: this script has no checkpoint open. Call ctx.save() before the edits",
  ],
  [
    /the transaction's body left (\d+) checkpoint\(s\) open, so it was reverted/,
    "the script left $1 checkpoint(s) open. End each ctx.save() with ctx.accept() or ctx.revert()",
  ],
  [
    // In the words of Chromium, and of Firefox.
    /(?:Cannot set property (\w+) of .* which has only a getter|setting getter-only property "(\w+)")/,
    "$1$2 cannot be assigned. The IR is edited by methods, such as setName(name), setOperand(index, value) and " +
      "replaceWith(value)",
  ],
  [/^await is only valid.*/, "a script cannot use await: it must finish its work before it ends"],
];

/** Calls whose arguments are easily swapped. */
const SIGNATURES = [
  "phi.addIncoming(value, block)",
  "inst.setOperand(index, value)",
  "builder.load(type, pointer)",
  "builder.store(value, pointer)",
  "builder.binary(opcode, lhs, rhs)",
  "builder.icmp(predicate, lhs, rhs)",
  "builder.select(condition, ifTrue, ifFalse)",
  "builder.condBr(condition, ifTrue, ifFalse)",
  "builder.insertElement(vector, element, index)",
  "builder.splat(value, lanes)",
  "ConstantInt.get(type, number)",
  "FixedVectorType.get(elementType, lanes)",
  "dominates(value, instruction)",
  "runPipeline(module, pipeline)",
];

function lineOf(error: unknown): number | null {
  const digits = error instanceof Error ? /user-script\.ts:(\d+)/.exec(error.stack ?? "")?.[1] : undefined;
  return digits === undefined ? null : Number(digits);
}

export function scriptError(error: unknown): string {
  return REWORDINGS.reduce((text, [pattern, words]) => text.replace(pattern, words), messageOf(error));
}

/** An error's message, after the script's line if it has one. */
export function placed(error: unknown): string {
  const line = lineOf(error);
  return `${line === null ? "" : `line ${line}: `}${scriptError(error)}`;
}

/** Slips that need not end in an error. */
export function notesOn(source: string): string[] {
  const lookups = source.matchAll(/\b(getValue|getFunction)\(\s*["'`]([%@])([\w.$-]+)["'`]/g);
  const notes = Array.from(lookups, ([, method, sigil, name]) =>
    /^\d+$/.test(name)
      ? `${sigil}${name} is a number and not a name, so ${method} cannot find it. Pick it from a list, such as fn.instructions.`
      : `${method} takes a name without its ${sigil}: write ${method}("${name}").`,
  );
  if (/\.operands\[\w+\]\s*=(?!=)/.test(source))
    notes.push("operands is a copy, so assigning to it edits nothing: write inst.setOperand(index, value).");
  return [...new Set(notes)];
}

/** What may have caused an error, a sentence at a time. */
export function adviceOn(error: unknown, source: string): string[] {
  const advice = notesOn(source);
  if (error instanceof ReferenceError || advice.length > 0) return advice;
  const line = source.split("\n")[(lineOf(error) ?? 0) - 1] ?? "";
  for (const signature of SIGNATURES) {
    // A name in lower case before the dot stands for any object.
    const call = signature.slice(0, signature.indexOf("(") + 1).replace(/^[a-z]+\./, ".");
    if (line.includes(call)) advice.push(`The order of the arguments is ${signature}.`);
  }
  if (line.includes(".eraseFromParent(") && /\buse/.test(messageOf(error)))
    advice.push("Move its uses away first, with old.replaceAllUsesWith(fresh).");
  if (/expected a value, but got -?\d/.test(messageOf(error)))
    advice.push("A number becomes a value with ConstantInt.get(type, number).");
  return advice;
}
