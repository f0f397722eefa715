// Grades an answer by running it on each of a lesson's modules.

import { type IRFunction, type Module, parseModule, verifyModule } from "sandbox-ir";
import { formatVerdict, testRefinement } from "sandbox-ir/check";
import { recordTrace } from "sandbox-ir/trace";
import { type Exercise, type Finding, messageOf } from "../protocol.js";
import { compileScript, Output, scopeOf } from "./script.js";

class Unmet extends Error {}

function firstDefinition(module: Module): IRFunction {
  const fn = module.functions.find(({ isDeclaration }) => !isDeclaration);
  if (fn === undefined) throw new Error("the lesson's IR defines no function");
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
    module.context.transaction(() => compileScript(answer)(scopeOf(module, fn.ref, output)));
  } catch (error) {
    return `The script failed: ${messageOf(error)}`;
  }
  // Without the transaction around the script.
  const steps = recording.stop().steps.slice(1, -1);
  const [problem] = verifyModule(module);
  if (problem !== undefined) return `The IR is no longer valid: ${problem.message}`;
  if (fn.isErased || fn.isDeclaration) return `${before.ref} is gone.`;
  const verdict = testRefinement(before, fn);
  if (verdict.verdict !== "tested") return `${fn.ref} may not do what it did before.\n${formatVerdict(verdict)}`;

  const expect = (holds: unknown, message: string): void => {
    if (!holds) throw new Unmet(message);
  };
  try {
    compileScript(check)({
      ...scopeOf(module, fn.ref, new Output()),
      before,
      original,
      output: output.lines,
      steps,
      expect,
    });
    return null;
  } catch (error) {
    const { cause } = error as Error;
    if (cause instanceof Unmet) return cause.message;
    throw new Error(`the lesson's check failed: ${messageOf(error)}`);
  }
}

export function grade({ modules, check }: Exercise, answer: string): Finding {
  for (const [index, text] of modules.entries()) {
    const fault = faultOn(text, check, answer);
    if (fault === null) continue;
    const where = index === 0 ? "" : `\n\nYour script works on the lesson's function, but not on this one:\n\n${text}`;
    return { tone: "bad", text: `Not yet. ${fault}${where}` };
  }
  return {
    tone: "good",
    text: `Correct, on ${modules.length === 1 ? "the function" : `all ${modules.length} test functions`}.`,
  };
}
