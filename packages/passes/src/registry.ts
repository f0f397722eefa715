// Hands the built-in passes to the manager, which knows none of them.

import type { Module } from "sandbox-ir";
import { BUILT_IN_PASSES, DEFAULT_PIPELINE } from "./built-in.js";
import { problemWith } from "./manager/check-pass.js";
import { TRANSACTION_STEPS } from "./manager/control-passes.js";
import { PassError } from "./manager/errors.js";
import { describeOptions } from "./manager/options.js";
import { kindOfPass, type Pass, type UnitKind } from "./manager/pass.js";
import { Pipeline, parseSteps, stepOf } from "./manager/pipeline.js";
import { type RunReport, type RunSettings, runOnModule } from "./manager/runner.js";

/** The names that a pipeline may use. A new registry has the built-in ones. */
export class PassRegistry {
  private readonly byName = new Map<string, Pass>();
  private readonly pipelines = new Map([["default", DEFAULT_PIPELINE]]);

  constructor() {
    for (const pass of BUILT_IN_PASSES) this.add(pass);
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

  /** The text that a name such as `default` stands for. */
  getPipeline(name: string): string | null {
    return this.pipelines.get(name) ?? null;
  }

  /** Throws a `PassError` if the object is no pass, or if its name is taken. */
  add<Options>(pass: Pass<Options>): this {
    const problem = problemWith(pass) ?? (this.names.includes(pass.name) ? "its name is taken" : null);
    if (problem !== null) {
      const name = typeof pass?.name === "string" ? pass.name : "";
      throw new PassError(name, `cannot add the pass${name === "" ? "" : ` '${name}'`}: ${problem}`);
    }
    this.byName.set(pass.name, pass);
    return this;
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

/** Reads `a,b(option)<c,d>`. Throws a `PipelineError` that points at the mistake. */
export function parsePipeline(text: string, registry: PassRegistry = new PassRegistry()): Pipeline {
  return new Pipeline(parseSteps(text, registry, "module"), registry);
}

export interface RunOptions extends RunSettings {
  /** Resolves the names in a pipeline that is given as text. By default, the built-in passes. */
  readonly registry?: PassRegistry;
}

/** Runs a pipeline or one pass. A pass that fails is rolled back, with any open `tr-save`, and a `PassError` is thrown. */
export function runPipeline(module: Module, pipeline: Pipeline | string | Pass, options: RunOptions = {}): RunReport {
  if (pipeline instanceof Pipeline) return runOnModule(module, pipeline, options);
  const { registry = new PassRegistry() } = options;
  const steps = typeof pipeline === "string" ? parseSteps(pipeline, registry, "module") : [stepOf(pipeline, "module")];
  return runOnModule(module, new Pipeline(steps, registry), options);
}
