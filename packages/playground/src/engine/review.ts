// Checks a lesson for its author.

import { ParseError, parseModule, verifyModule } from "sandbox-ir";
import { type Exercise, messageOf, type Part } from "../protocol.js";
import { firstDefinition, grade } from "./grade.js";
import { compileScript } from "./script.js";

function inputFaults({ text, line }: Part): string[] {
  try {
    const module = parseModule(text);
    firstDefinition(module);
    return verifyModule(module)
      .slice(0, 1)
      .map(({ message, location }) => `line ${line + (location?.line ?? 0)}: the IR is not valid: ${message}`);
  } catch (error) {
    if (!(error instanceof ParseError)) return [`line ${line}: ${messageOf(error)}`];
    return [`line ${line + (error.location?.line ?? 0)}: the IR does not parse: ${error.reason}`];
  }
}

function syntaxFaults({ text, line }: Part): string[] {
  try {
    compileScript(text);
    return [];
  } catch (error) {
    const [, inner = 0, message] = /^(?:line (\d+): )?(.*)$/s.exec(messageOf(error)) as string[];
    return [`line ${line + Number(inner)}: the script does not parse: ${message}`];
  }
}

function gradingFaults(exercise: Exercise): string[] {
  const { solution, right, start, wrong } = exercise;
  const judge = ({ text, line }: Part, name: string, mustPass: boolean): string[] => {
    const verdict = grade(exercise, text);
    if ((verdict.tone === "good") === mustPass) return [];
    const why = verdict.text.replace("Not yet. ", "");
    return [`line ${line}: ${name} ${mustPass ? `fails: ${why}` : "is graded as correct"}`];
  };
  try {
    return [
      ...(solution === null ? [] : judge(solution, "the solution", true)),
      ...right.flatMap((part) => judge(part, "this right answer", true)),
      ...judge(start, "the starter", false),
      ...wrong.flatMap((part) => judge(part, "this wrong answer", false)),
    ];
  } catch (error) {
    return [`line ${exercise.check.line}: ${messageOf(error)}`];
  }
}

/** What is broken, each with its line in the lesson's file. A starter may have gaps, so it need not parse. */
export function review(exercise: Exercise, isTrusted: boolean): string[] {
  const faults = [...exercise.inputs.flatMap(inputFaults), ...syntaxFaults(exercise.check)];
  return faults.length > 0 || !isTrusted ? faults : gradingFaults(exercise);
}
