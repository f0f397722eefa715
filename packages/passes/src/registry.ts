// Hands the built-in passes to the manager, which knows none of them.

import type { IRFunction, Module } from "sandbox-ir";
import { BUILT_IN_PASSES, DEFAULT_PIPELINE } from "./built-in.js";
import { LLVM_DIALECT, llvmNamesOf } from "./llvm-dialect.js";
import { problemWith } from "./manager/check-pass.js";
import { TRANSACTION_STEPS } from "./manager/control-passes.js";
import { PassError } from "./manager/errors.js";
import { describeOptions, parseOptions, spelled } from "./manager/options.js";
import { kindOfPass, type Pass, type UnitKind } from "./manager/pass.js";
import { type Dialect, type PassNames, Pipeline, readPipeline, stepOf } from "./manager/pipeline.js";
import type { OptionSyntax } from "./manager/pipeline-syntax.js";
import { levelOf, type RunReport, type RunSettings, runOnUnit } from "./manager/runner.js";
import { needsModule } from "./manager/steps.js";
import { CLEAN_UP_PIPELINE } from "./utils/index.js";

/** The names that a pipeline may use. A new registry has the built-in ones. */
export class PassRegistry {
  private readonly byName = new Map<string, Pass>();
  private readonly pipelines = new Map([["default", DEFAULT_PIPELINE]]);
  private readonly presets = new Map<Pass | null, readonly OptionSyntax[]>();
  /** @internal */
  readonly dialect: Dialect = LLVM_DIALECT;

  constructor() {
    for (const pass of BUILT_IN_PASSES) this.byName.set(pass.name, pass);
  }

  get passes(): Pass[] {
    return [...this.byName.values()];
  }

  /** The names of passes, of named pipelines and of the `tr-*` steps. */
  get names(): string[] {
    return [...this.byName.keys(), ...this.pipelines.keys(), ...TRANSACTION_STEPS.keys()];
  }

  get(name: string): Pass | null {
    return this.byName.get(name) ?? null;
  }

  /** A pass's name, and those that LLVM has for it, such as `slp-vectorizer` for `vectorize`. */
  spellingsOf(name: string): string[] {
    return [name, ...llvmNamesOf(name).filter((other) => !this.byName.has(other))];
  }

  /** The text that a name such as `default` stands for. */
  getPipeline(name: string): string | null {
    return this.pipelines.get(name) ?? null;
  }

  /**
   * Throws a `PassError` if the object is no pass, or if its name is taken. A built-in pass gives up its name, except
   * inside `default`, unless it is `function` or one of the clean-up passes, which other passes run by name.
   */
  add<Options>(pass: Pass<Options>): this {
    const problem = problemWith(pass) ?? (this.isTaken(pass.name) ? "its name is taken" : null);
    if (problem !== null) {
      const name = typeof pass?.name === "string" ? pass.name : "";
      throw new PassError(name, `cannot add the pass${name === "" ? "" : ` '${name}'`}: ${problem}`);
    }
    this.byName.set(pass.name, pass);
    return this;
  }

  /** Gives a pass these options wherever a pipeline does not, inside `default` too. Throws a `PassError` for bad ones. */
  preset(name: string, options: Readonly<Record<string, string | number | boolean>>): this {
    const fail = (problem: string): never => {
      throw new PassError(name, problem);
    };
    const pass = this.get(name) ?? fail(`there is no pass '${name}'`);
    const given = Object.entries(options).map(([key, value]) => ({
      name: spelled(key),
      value: value === true ? null : String(value),
      offset: 0,
    }));
    const all = [...this.presetsOf(name).filter((old) => !given.some((each) => each.name === old.name)), ...given];
    parseOptions(name, pass.options, { options: all, text: null }, fail);
    this.presets.set(pass, all);
    return this;
  }

  /** @internal */
  presetsOf(name: string): readonly OptionSyntax[] {
    return this.presets.get(this.get(name)) ?? [];
  }

  /** @internal */
  get builtIn(): PassNames {
    const get = (name: string): Pass | null => BUILT_IN_PASSES.find((pass) => pass.name === name) ?? null;
    return {
      names: this.names,
      dialect: this.dialect,
      get,
      getPipeline: (name) => this.getPipeline(name),
      presetsOf: (name) => this.presets.get(get(name)) ?? [],
    };
  }

  private isTaken(name: string): boolean {
    const holder = this.get(name);
    if (holder === null) return this.names.includes(name);
    return !BUILT_IN_PASSES.includes(holder) || ["function", ...CLEAN_UP_PIPELINE.split(",")].includes(name);
  }

  /** A listing of all that a pipeline may name, with options and their defaults. */
  describe(): string {
    const sorted = this.passes.sort((a, b) => (a.name < b.name ? -1 : 1));
    const ofKind = (kind: UnitKind): Pass[] => sorted.filter((pass) => kindOfPass(pass) === kind);
    const sections: Record<string, Entry[]> = {
      Pipelines: Array.from(this.pipelines, ([name, description]) => ({ name, description })),
      "Module passes": ofKind("module"),
      "Function passes": ofKind("function"),
      "Region passes": ofKind("region"),
      "Transaction steps": Array.from(TRANSACTION_STEPS, ([name, step]) => ({ name, ...step })),
    };
    return Object.entries(sections)
      .map(([title, entries]) => `${title}:\n${entries.map(describeEntry).join("")}`)
      .join("\n");
  }
}

type Entry = Pick<Pass, "name" | "description" | "options" | "nested">;

function describeEntry({ name, description, options, nested }: Entry): string {
  const heading = `  ${name}${describeOptions(options)}${nested ? `<${nested} passes>` : ""}\n`;
  return description ? `${heading}      ${description}\n` : heading;
}

/** Reads `a,b(option)<c,d>`, or LLVM's `a,b<option>(c,d)`. Throws a `PipelineError` that points at the mistake. */
export function parsePipeline(text: string, registry: PassRegistry = new PassRegistry()): Pipeline {
  return readPipeline(text, registry, "module");
}

export interface RunOptions extends RunSettings {
  /** Resolves the names in a pipeline that is given as text. By default, the built-in passes. */
  readonly registry?: PassRegistry;
}

/** The steps that run on a unit. A function cannot take a pipeline with a module pass. */
export function pipelineFor(
  unit: Module | IRFunction,
  pipeline: Pipeline | string | Pass,
  registry?: PassRegistry,
): Pipeline {
  const level = levelOf(unit);
  if (pipeline instanceof Pipeline) {
    // Reading it again for a function points at the pass that does not fit.
    const fits = level === "module" || !pipeline.steps.some(needsModule);
    return fits ? pipeline : readPipeline(`${pipeline}`, pipeline.registry, level);
  }
  const names = registry ?? new PassRegistry();
  return typeof pipeline === "string"
    ? readPipeline(pipeline, names, level)
    : new Pipeline([stepOf(pipeline, level)], names);
}

/**
 * Runs a pipeline or one pass, on a module or on one of its functions. A pass that fails is rolled back, with any
 * open `tr-save`, and a `PassError` is thrown.
 */
export function runPipeline(
  unit: Module | IRFunction,
  pipeline: Pipeline | string | Pass,
  options: RunOptions = {},
): RunReport {
  return runOnUnit(unit, pipelineFor(unit, pipeline, options.registry), options);
}
