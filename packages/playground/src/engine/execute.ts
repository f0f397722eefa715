// Runs and checks a function as it is at a position. Its text is parsed afresh, so this works for a trace too.

import {
  GlobalValue,
  IRFunction,
  type Module,
  ParseError,
  parseConstant,
  parseModule,
  type Type,
  User,
  type Value,
  verifyFunction,
} from "sandbox-ir";
import { type ArgumentValue, formatVerdict, interpret, testRefinement, type Verdict } from "sandbox-ir/check";
import { typedConstant } from "../constants.js";
import { type Finding, messageOf } from "../protocol.js";
import { functionNamed } from "./script.js";

const MAX_STEPS = 10_000_000;
const MAX_OUTPUT = 20_000;
const HEADINGS = {
  "undefined-behavior": "undefined behaviour",
  unsupported: "the interpreter does not support",
  "out-of-fuel": "stopped at",
  trapped: "the program ended in",
};
const TONES = { proved: "good", tested: "good", wrong: "bad", unknown: "plain" } as const;

function validFunction(text: string, ref: string, when: string): IRFunction {
  let module: Module;
  try {
    module = parseModule(text);
  } catch (error) {
    throw error instanceof ParseError ? new Error(`the IR ${when} is half-edited: ${error.reason}`) : error;
  }
  const fn = functionNamed(module, ref);
  if (fn === null || fn.isDeclaration) throw new Error(`${ref} has no body ${when}`);
  const [problem] = module.functions.flatMap(verifyFunction);
  if (problem !== undefined) throw new Error(`the IR ${when} is not valid: ${problem.message}`);
  return fn;
}

function argumentOf(text: string, type: Type, module: Module): ArgumentValue {
  if (type.isFloatingPoint && /^[-+]?\.?\d/.test(text) && !/^0x/i.test(text) && !Number.isNaN(Number(text)))
    return Number(text);
  return parseConstant(typedConstant(text, `${type}`), module);
}

function shownOutput(output: string): string {
  if (output.length <= MAX_OUTPUT) return output === "" ? "" : `${output.trimEnd()}\n`;
  return `${output.slice(0, MAX_OUTPUT)}\n… only the first ${MAX_OUTPUT} of ${output.length} characters are shown\n`;
}

export function runFunction(text: string, ref: string, words: readonly string[]): Finding {
  const fn = validFunction(text, ref, "at this step");
  const args = fn.args.map(({ type, ref: name }, i) => {
    const word = (words[i] ?? "").trim() || "zeroinitializer";
    try {
      return argumentOf(word, type, fn.parent as Module);
    } catch (error) {
      const reason = error instanceof ParseError ? error.reason : messageOf(error);
      throw new Error(`${name}: '${word}' is not a constant of type ${type}: ${reason}`);
    }
  });
  const outcome = interpret(fn, args, { maxSteps: MAX_STEPS });
  const printed = shownOutput(outcome.output);
  if (outcome.kind === "exited") return { tone: "plain", text: `${printed}exited with status ${outcome.status}` };
  if (outcome.kind === "returned") {
    const value = fn.returnType.isVoid ? "" : ` ${outcome.text}`;
    return { tone: "plain", text: `${printed}${ref} returned${value} after ${outcome.steps} instructions` };
  }
  const place = outcome.at === null ? "" : `\n  at ${`${outcome.at}`.trim()}`;
  return { tone: "bad", text: `${printed}${HEADINGS[outcome.kind]}: ${outcome.reason}${place}` };
}

/** The checker's source and target are "before" and "after" everywhere on the page. */
export const verdictText = (verdict: Verdict): string =>
  formatVerdict(verdict)
    .replace(/\bthe source\b/g, "the code before")
    .replace(/\bthe target\b(?! triple)/g, "the code after")
    .replace(/^( *)source:/m, "$1before:")
    .replace(/^( *)target:/m, "$1after:");

/** The text of a function and of the globals that it leads to. Other code shifts the numbers of its metadata. */
function textReachedFrom(fn: IRFunction): string {
  const reached = new Set<Value>([fn]);
  for (const value of reached) {
    const parts = value instanceof IRFunction ? value.instructions : value instanceof User ? value.operands : [];
    for (const part of parts) reached.add(part);
  }
  const globals = [...reached].filter((value) => value instanceof GlobalValue);
  return globals.join("\n").replace(/!\d+/g, "!");
}

export function checkFunction(before: string, after: string, ref: string): Finding {
  const nothing: Finding = {
    tone: "plain",
    text: `Nothing was tested: ${ref} is the same before and after. Edit it, or go to a step where it has changed.`,
  };
  if (before === after) return nothing;
  const [source, target] = [validFunction(before, ref, "at the start"), validFunction(after, ref, "at this step")];
  const verdict = testRefinement(source, target);
  if (verdict.verdict === "tested" && textReachedFrom(source) === textReachedFrom(target)) return nothing;
  return { tone: TONES[verdict.verdict], text: `${ref}: ${verdictText(verdict)}` };
}
