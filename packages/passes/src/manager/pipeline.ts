// Resolves a pipeline's names and checks it whole, so that a mistake is reported before any pass runs.

import { nearestName } from "#analysis";
import { problemWith } from "./check-pass.js";
import { TRANSACTION_STEPS } from "./control-passes.js";
import { PassError, PipelineError } from "./errors.js";
import { parseOptions, spelled, takesText } from "./options.js";
import { kindOfPass, type Pass, type UnitKind } from "./pass.js";
import { type Content, type ElementSyntax, type OptionSyntax, parseSyntax } from "./pipeline-syntax.js";
import { joinSteps, needsModule, type PassStep, type Step, smallerTexts, textOf } from "./steps.js";

const MAX_OPEN_TRANSACTIONS = 64;
/** Makes one step of several, each of which runs on the whole module before the next. */
export const GROUP = "module";

/** What the names in a pipeline stand for. A `PassRegistry` is one. */
export interface PassNames {
  readonly names: readonly string[];
  get(name: string): Pass | null;
  getPipeline(name: string): string | null;
  /** The options that a pass gets unless a pipeline gives them. */
  presetsOf(name: string): readonly OptionSyntax[];
  readonly dialect: Dialect;
  /** What the names inside a named pipeline stand for, if a user's pass may have taken one. */
  readonly builtIn?: PassNames;
}

/** Another tool's way to write our passes. */
export interface Dialect {
  /** Its names that are not ours, and what their brackets hold. */
  readonly names: ReadonlyMap<string, Content>;
  /** The element as we write it, or null if it needs no step. */
  translate(element: ElementSyntax, report: Reporter): ElementSyntax | null;
  /** What to try for a name that neither knows. */
  advice(element: ElementSyntax): string;
}

export interface Reporter {
  note(message: string): void;
  fail(problem: string, place: { readonly offset: number }): never;
}

/** A checked pipeline, which can be run any number of times. */
export class Pipeline {
  /** @internal */
  constructor(
    /** @internal */ readonly steps: readonly Step[],
    /** @internal */ readonly registry: PassNames,
    /** What the user should be told about how its text was read. */
    readonly notes: readonly string[] = [],
  ) {}

  /** Its text, with named pipelines written out. */
  toString(): string {
    return textOf(this.steps);
  }
}

export function printPipeline(pipeline: Pipeline): string {
  return pipeline.toString();
}

/**
 * Each pipeline that is one step smaller, the shortest first: a step is dropped, at any depth, or one such as
 * `speculate<…>` gives way to the steps inside it. It is for finding the passes that a failure needs.
 */
export function smallerPipelines(pipeline: Pipeline): Pipeline[] {
  const { steps, registry } = pipeline;
  const texts = [...new Set(smallerTexts(steps))].sort((a, b) => a.length - b.length);
  return texts.flatMap((text) => {
    try {
      return [readPipeline(text, registry, "module")];
    } catch (error) {
      // A region pass cannot do without the pass that makes its regions.
      if (error instanceof PipelineError) return [];
      throw error;
    }
  });
}

export function readPipeline(text: string, registry: PassNames, level: UnitKind): Pipeline {
  const resolver = new Resolver(text, registry);
  const elements = parseSyntax(text, (name) => contentOf(name, registry));
  return new Pipeline(resolver.steps(elements, level), registry, [...resolver.notes]);
}

/** A pass that is given as an object runs with its default options. */
export function stepOf(pass: Pass, level: UnitKind): PassStep {
  const fail = (problem: string): never => {
    throw new PassError(String(pass?.name), `cannot run the pass '${pass?.name}': ${problem}`);
  };
  const problem = problemWith(pass) ?? problemAtLevel(pass, level);
  if (problem !== null) fail(problem);
  const options = parseOptions(pass.name, pass.options, { options: [], text: null }, fail);
  return { kind: "pass", pass, options, nested: [], around: () => pass.name };
}

function contentOf(name: string, registry: PassNames): Content {
  const pass = registry.get(name);
  if (pass?.nested !== undefined) return "passes";
  if (pass !== null) return takesText(pass.options) ? "text" : "options";
  if (name === GROUP) return "passes";
  if (TRANSACTION_STEPS.has(name) || registry.getPipeline(name) !== null) return "options";
  // Whatever follows an unknown name, it is the name that is reported.
  return registry.dialect.names.get(name) ?? "text";
}

class Resolver implements Reporter {
  readonly notes = new Set<string>();

  constructor(
    private readonly text: string,
    private readonly registry: PassNames,
  ) {}

  /** With `keepsGroups`, each element gives at most one step. */
  steps(elements: readonly ElementSyntax[], level: UnitKind, keepsGroups = false): Step[] {
    const open: { before: Step[]; save: ElementSyntax }[] = [];
    let steps: Step[] = [];
    for (const element of elements) {
      const transactionStep = TRANSACTION_STEPS.get(element.name);
      if (transactionStep === undefined) {
        const resolved = this.resolve(element, level);
        if (!keepsGroups || resolved.length < 2) steps.push(...resolved);
        else steps.push({ kind: "group", nested: resolved, around: (inner) => `${GROUP}<${inner}>` });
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
        const around = (inner: string): string => joinSteps("tr-save", inner, heading(element));
        before.push({ kind: "transaction", closer: element.name, threshold, nested: steps, around });
        steps = before;
      }
    }
    const unclosed = open.pop()?.save;
    if (unclosed)
      this.fail("this 'tr-save' needs a 'tr-accept', 'tr-revert' or 'tr-accept-or-revert' in its pipeline", unclosed);
    return steps;
  }

  note(message: string): void {
    this.notes.add(message);
  }

  fail(problem: string, { offset }: { offset: number }): never {
    throw new PipelineError(problem, this.text, offset);
  }

  private resolve(written: ElementSyntax, level: UnitKind): Step[] {
    const { registry } = this;
    // A plug-in may have a name that the dialect uses too.
    const isPlugIn = registry.dialect.names.has(written.name) && registry.get(written.name) !== null;
    const element = isPlugIn ? written : registry.dialect.translate(written, this);
    if (element === null) return [];
    const pass = registry.get(element.name);
    if (pass !== null) return [this.passStep(pass, element, level)];
    const named = registry.getPipeline(element.name);
    if (named === null && element.name !== GROUP) this.failAsUnknown(element);
    this.optionsOf(element, {});
    if (named !== null) return this.namedSteps(named, element, level);
    if (level !== "module") this.fail(`'${written.name}' runs on a module, so it cannot run on a ${level}`, element);
    return this.steps(this.nestedIn(element, "passes"), level);
  }

  private namedSteps(text: string, element: ElementSyntax, level: UnitKind): Step[] {
    try {
      return [...readPipeline(text, this.registry.builtIn ?? this.registry, level).steps];
    } catch (error) {
      if (!(error instanceof PipelineError)) throw error;
      this.fail(`in '${element.name}': ${error.problem}`, element);
    }
  }

  private passStep(pass: Pass, written: ElementSyntax, level: UnitKind): PassStep {
    const misfit = problemAtLevel(pass, level);
    if (misfit !== null) this.fail(misfit, written);
    const element = this.withPresets(written);
    const options = this.optionsOf(element, pass);
    const head = heading(element);
    if (pass.nested === undefined) return { kind: "pass", pass, options, nested: [], around: () => head };
    const wide = level === "module" && "runOnFunction" in pass ? pass.ofModule : undefined;
    const inside = this.nestedIn(element, `${pass.nested} passes`);
    const nested = this.steps(inside, wide === undefined ? pass.nested : level, wide !== undefined);
    const chosen = wide !== undefined && nested.some(needsModule) ? wide : pass;
    return { kind: "pass", pass: chosen, options, nested, around: (inner) => `${head}<${inner}>` };
  }

  private withPresets(element: ElementSyntax): ElementSyntax {
    const given = element.options.map(({ name }) => spelled(name).replace(/^no-/, ""));
    const presets = this.registry.presetsOf(element.name).filter(({ name }) => !given.includes(name));
    return {
      ...element,
      options: [...element.options, ...presets.map((each) => ({ ...each, offset: element.offset }))],
    };
  }

  private nestedIn(element: ElementSyntax, what: string): readonly ElementSyntax[] {
    return element.nested ?? this.fail(`'${element.name}' needs ${what} to run, as in ${element.name}<…>`, element);
  }

  private optionsOf(element: ElementSyntax, { options }: Pick<Pass, "options">): unknown {
    return parseOptions(element.name, options, element, (problem, offset = element.offset) =>
      this.fail(problem, { offset }),
    );
  }

  private failAsUnknown(element: ElementSyntax): never {
    const { names, dialect } = this.registry;
    const nearest = nearestName(element.name, [...names, ...dialect.names.keys()]);
    const guess = nearest === null ? "." : `; did you mean '${nearest}'?`;
    this.fail(`unknown pass '${element.name}'${guess} ${dialect.advice(element)}`, element);
  }
}

/** A function pass fits anywhere: it runs on each function of a module, or on the one around a region. */
function problemAtLevel(pass: Pass, level: UnitKind): string | null {
  const kind = kindOfPass(pass);
  if (kind === level || kind === "function") return null;
  if (kind === "module") return `'${pass.name}' is a module pass, so it cannot run on a ${level}`;
  return `'${pass.name}' is a region pass; put it in regions-from-bbs<…> or regions-from-metadata<…>`;
}

function heading({ name, options, text }: ElementSyntax): string {
  const given = options.map((option) => (option.value === null ? option.name : `${option.name}=${option.value}`));
  const inside = text ?? given.join(",");
  return inside === "" ? name : `${name}(${inside})`;
}
