// Grades an answer by running it on each of a lesson's modules.

import { type IRFunction, type Module, parseModule, verifyModule } from "sandbox-ir";
import { testRefinement } from "sandbox-ir/check";
import { recordTrace } from "sandbox-ir/trace";
import { type Exercise, type Finding, messageOf } from "../protocol.js";
import { verdictText } from "./execute.js";
import { compileScript, Output, scopeOf, whileEditable } from "./script.js";
import { scriptError } from "./slips.js";

/** Enough for every value of an `i8`, and few enough for a slow laptop. */
const INPUTS = 300;

class Unmet extends Error {}

export function firstDefinition(module: Module): IRFunction {
  const fn = module.functions.find(({ isDeclaration }) => !isDeclaration);
  if (fn === undefined) throw new Error("the IR defines no function");
  return fn;
}

/** What is wrong with the answer on one module, if anything. */
function faultOn(text: string, check: string, answer: string): string | null {
  const module = parseModule(text);
  const [before, fn] = [parseModule(text), module].map(firstDefinition);
  const original = fn.instructions;
  const recording = recordTrace(module);
  const output = new Output();
  try {
    const run = (): void => compileScript(answer)(scopeOf(module, fn.ref, output));
    whileEditable(module, () => module.context.transaction(run));
  } catch (error) {
    return `The script failed: ${scriptError(error)}`;
  }
  // Without the transaction around the script.
  const steps = recording.stop().steps.slice(1, -1);
  const [problem] = verifyModule(module);
  if (problem !== undefined) return `The IR is no longer valid: ${problem.message}`;
  if (fn.isErased || fn.isDeclaration) return `${before.ref} is gone.`;
  if (`${module}` !== `${before.parent}`) {
    const verdict = testRefinement(before, fn, { inputs: INPUTS });
    if (verdict.verdict === "wrong") return `${fn.ref} no longer does what it did before.\n${verdictText(verdict)}`;
    if (verdict.verdict === "unknown") return `${fn.ref} could not be tested.\n${verdictText(verdict)}`;
  }

  const expect = (holds: unknown, message: string): void => {
    if (!holds) throw new Unmet(message);
  };
  try {
    const scope = { ...scopeOf(module, fn.ref, new Output()), before, original, output: output.lines, steps, expect };
    whileEditable(module, () => compileScript(check)(scope));
    return null;
  } catch (error) {
    const { cause } = error as Error;
    if (cause instanceof Unmet) return cause.message;
    throw new Error(`the lesson's check failed: ${messageOf(error)}`);
  }
}

export function grade({ inputs, check }: Exercise, answer: string): Finding {
  for (const [index, { text }] of inputs.entries()) {
    const fault = faultOn(text, check.text, answer);
    if (fault === null) continue;
    const where = index === 0 ? "" : `\n\nYour script works on the lesson's function, but not on this one:\n\n${text}`;
    return { tone: "bad", text: `Not yet. ${fault}${where}` };
  }
  return {
    tone: "good",
    text: inputs.length === 1 ? "Correct." : `Correct, on all ${inputs.length} test functions.`,
  };
}
