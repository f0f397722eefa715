// A pipeline once its names are resolved.

import { kindOfPass, type Pass } from "./pass.js";

interface StepBase {
  readonly nested: readonly Step[];
  /** Its text, given that of the steps inside it. */
  around(inner: string): string;
}

export interface PassStep extends StepBase {
  readonly kind: "pass";
  readonly pass: Pass;
  readonly options: unknown;
}

/** All from a `tr-save` to the step that closes it. */
export interface TransactionStep extends StepBase {
  readonly kind: "transaction";
  readonly closer: string;
  readonly threshold: number;
}

/** Steps that count as one, such as those of `default` among the moves of a search. */
export interface GroupStep extends StepBase {
  readonly kind: "group";
}

export type Step = PassStep | TransactionStep | GroupStep;

export const joinSteps = (...texts: string[]): string => texts.filter((text) => text !== "").join(",");

export function textOf(steps: readonly Step[]): string {
  return steps.map((step) => step.around(textOf(step.nested))).join(",");
}

export function needsModule(step: Step): boolean {
  return step.kind === "pass" ? kindOfPass(step.pass) === "module" : step.nested.some(needsModule);
}

/** The text of each way to drop one step, or to put the steps inside one in its place. */
export function smallerTexts(steps: readonly Step[]): string[] {
  return steps.flatMap((step, index) => {
    const [before, after] = [textOf(steps.slice(0, index)), textOf(steps.slice(index + 1))];
    const replacements = ["", textOf(step.nested), ...smallerTexts(step.nested).map(step.around)];
    return replacements.map((text) => joinSteps(before, text, after));
  });
}
