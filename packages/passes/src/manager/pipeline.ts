// Resolves a pipeline's names and checks it whole, so that a mistake is reported before any pass runs.

import { nearestName } from "#analysis";
import { problemWith } from "./check-pass.js";
import { TRANSACTION_STEPS } from "./control-passes.js";
import { PassError, PipelineError } from "./errors.js";
import { parseOptions } from "./options.js";
import { kindOfPass, type Pass, type UnitKind } from "./pass.js";
import { type ElementSyntax, parseSyntax } from "./pipeline-syntax.js";

const MAX_OPEN_TRANSACTIONS = 64;

/** What the names in a pipeline stand for. A `PassRegistry` is one. */
export interface PassNames {
  readonly names: readonly string[];
  get(name: string): Pass | null;
  getPipeline(name: string): string | null;
}

export interface PassStep {
  readonly pass: Pass;
  readonly options: unknown;
  readonly nested: readonly Step[];
  readonly text: string;
}

/** All from a `tr-save` to the step that closes it, or a `speculate` around a module pass. */
export interface TransactionStep {
  readonly closer: string;
  readonly threshold: number;
  readonly nested: readonly Step[];
  readonly text: string;
}

export type Step = PassStep | TransactionStep;

/** A checked pipeline, which can be run any number of times. */
export class Pipeline {
  /** @internal */
  constructor(
    /** @internal */ readonly steps: readonly Step[],
    /** @internal */ readonly registry: PassNames,
  ) {}

  /** Its text, with named pipelines written out. */
  toString(): string {
    return textOf(this.steps);
  }
}

export function printPipeline(pipeline: Pipeline): string {
  return pipeline.toString();
}

export const textOf = (steps: readonly Step[]): string => steps.map((step) => step.text).join(",");

export function parseSteps(text: string, registry: PassNames, level: UnitKind): Step[] {
  return new Resolver(text, registry).steps(parseSyntax(text), level);
}

/** A pass that is given as an object runs with its default options. */
export function stepOf(pass: Pass, level: UnitKind): PassStep {
  const fail = (problem: string): never => {
    throw new PassError(String(pass?.name), `cannot run the pass '${pass?.name}': ${problem}`);
  };
  const problem = problemWith(pass) ?? problemAtLevel(pass, level);
  if (problem !== null) fail(problem);
  return { pass, options: parseOptions(pass.name, pass.options, [], fail), nested: [], text: pass.name };
}

class Resolver {
  constructor(
    private readonly text: string,
    private readonly registry: PassNames,
  ) {}

  steps(elements: readonly ElementSyntax[], level: UnitKind): Step[] {
    const open: { before: Step[]; save: ElementSyntax }[] = [];
    let steps: Step[] = [];
    for (const element of elements) {
      const transactionStep = TRANSACTION_STEPS.get(element.name);
      if (transactionStep === undefined) {
        steps.push(...this.resolve(element, level));
        continue;
      }
      const { threshold = 0 } = this.optionsOf(element, transactionStep) as { threshold?: number };
      if (element.name === "tr-save") {
        if (open.length === MAX_OPEN_TRANSACTIONS)
          this.fail(`at most ${open.length} transactions can be open`, element);
        open.push({ before: steps, save: element });
        steps = [];
      } else {
        const { before } =
          open.pop() ?? this.fail(`'${element.name}' has no 'tr-save' before it in its pipeline`, element);
        const text = ["tr-save", textOf(steps), heading(element)].filter((part) => part !== "").join(",");
        before.push({ closer: element.name, threshold, nested: steps, text });
        steps = before;
      }
    }
    const unclosed = open.pop()?.save;
    if (unclosed)
      this.fail("this 'tr-save' needs a 'tr-accept', 'tr-revert' or 'tr-accept-or-revert' in its pipeline", unclosed);
    return steps;
  }

  private resolve(element: ElementSyntax, level: UnitKind): Step[] {
    const { name } = element;
    const named = this.registry.getPipeline(name);
    if (named !== null) {
      this.optionsOf(element, {});
      try {
        return parseSteps(named, this.registry, level);
      } catch (error) {
        if (!(error instanceof PipelineError)) throw error;
        this.fail(`in '${name}': ${error.problem}`, element);
      }
    }
    const pass = this.registry.get(name);
    if (pass === null) {
      const nearest = nearestName(name, this.registry.names);
      this.fail(`unknown pass '${name}'${nearest === null ? "" : `; did you mean '${nearest}'?`}`, element);
    }
    const misfit = problemAtLevel(pass, level);
    if (misfit !== null) this.fail(misfit, element);
    const options = this.optionsOf(element, pass);
    if (pass.nested === undefined) return [{ pass, options, nested: [], text: heading(element) }];
    if (element.nested === null) this.fail(`'${name}' needs ${pass.nested} passes to run, as in ${name}<…>`, element);
    const nested = this.steps(element.nested, name === "speculate" && level === "module" ? level : pass.nested);
    const text = `${heading(element)}<${textOf(nested)}>`;
    // What a module pass does cannot be taken back function by function, so it is judged as a whole.
    if (nested.some(needsModule)) return [{ closer: name, ...(options as { threshold: number }), nested, text }];
    return [{ pass, options, nested, text }];
  }

  private optionsOf(element: ElementSyntax, { options, nested }: Pick<Pass, "options" | "nested">): unknown {
    const { name } = element;
    if (element.nested !== null && nested === undefined) {
      this.fail(`'${name}' takes no passes in <…>; options go in parentheses, as in ${name}(option=1)`, element);
    }
    return parseOptions(name, options, element.options, (problem, offset = element.offset) =>
      this.fail(problem, { offset }),
    );
  }

  private fail(problem: string, { offset }: { offset: number }): never {
    throw new PipelineError(problem, this.text, offset);
  }
}

/** A function pass fits anywhere: it runs on each function of a module, or on the one around a region. */
function problemAtLevel(pass: Pass, level: UnitKind): string | null {
  const kind = kindOfPass(pass);
  if (kind === level || kind === "function") return null;
  if (kind === "module") return `'${pass.name}' is a module pass, so it cannot run on a ${level}`;
  return `'${pass.name}' is a region pass; put it in regions-from-bbs<…> or regions-from-metadata<…>`;
}

const needsModule = (step: Step): boolean =>
  "pass" in step ? kindOfPass(step.pass) === "module" : step.nested.some(needsModule);

function heading({ name, options }: ElementSyntax): string {
  const given = options.map((option) => (option.value === null ? option.name : `${option.name}=${option.value}`));
  return given.length === 0 ? name : `${name}(${given.join(",")})`;
}
