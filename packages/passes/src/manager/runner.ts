// The one loop that runs passes. Guarding, timing, verifying and telling the hooks all happen here.

import { type IRFunction, Module, StablePrinter, verifyFunction, verifyModule } from "sandbox-ir";
import { type CostModel, costModelFor } from "#analysis";
import { locateCalls } from "./call-locations.js";
import { type BatchCost, modelCost } from "./cost.js";
import { decide, type Terms } from "./decision.js";
import { InvalidIR, PassError } from "./errors.js";
import type { Instrumentation, PassRun } from "./instrumentation.js";
import { batchMeter, type Meter, meterFrom, regionMeter } from "./meters.js";
import {
  type AttemptOptions,
  entryPointOf,
  kindOfPass,
  type Pass,
  type PassContext,
  type Unit,
  type UnitKind,
} from "./pass.js";
import { type PassNames, type Pipeline, readPipeline, stepOf } from "./pipeline.js";
import { HookFailure, Recorder, type Statistic, type Timing } from "./recorder.js";
import { Region } from "./region.js";
import { type PassStep, type Step, type TransactionStep, textOf } from "./steps.js";
import { locationOf, runToEnd, Transactions } from "./transactions.js";

export interface RunSettings {
  /** By default, each function gets the model for its triple and attributes. */
  readonly costModel?: CostModel;
  /** Prices whole functions in its place: for `search`, `speculate`, and attempts that have no cost of their own. */
  readonly cost?: BatchCost;
  readonly instrumentation?: readonly Instrumentation[];
  /** Verifies what each pass has changed, and fails at the first that breaks the IR. */
  readonly verifyEach?: boolean;
  /** Keeps no more than this many transactions, and passes that edit outside any. */
  readonly bisectLimit?: number;
  /** Gets each line that a printing pass writes, with its newline. By default it goes to the console. */
  readonly print?: (text: string) => void;
}

export interface RunReport {
  readonly changed: boolean;
  /** How many were begun or skipped: attempts, decisions, `speculate<…>`, `tr-save`, and passes that edit without any. */
  readonly transactions: number;
  readonly statistics: readonly Statistic[];
  readonly timings: readonly Timing[];
  /** What the user should be told, such as that `optnone` functions were skipped. */
  readonly notes: readonly string[];
}

export function runOnUnit(unit: Module | IRFunction, pipeline: Pipeline, settings: RunSettings): RunReport {
  const module = unit instanceof Module ? unit : unit.parent;
  if (!(module instanceof Module)) throw new TypeError(`expected a module or one of its functions, but got ${unit}`);
  try {
    return new Runner(module, pipeline.registry, settings).runAll(pipeline, unit);
  } catch (error) {
    throw error instanceof HookFailure ? error.cause : error;
  }
}

class Runner {
  private readonly recorder: Recorder;
  private readonly transactions: Transactions;
  private readonly cost: BatchCost;
  private readonly printer: StablePrinter;
  private readonly skipped = new Set<IRFunction>();
  private readonly helperPipelines = new Map<string, readonly Step[]>();
  private depth = 0;
  /** Above 0 while a pass runs others as helpers, which may find the IR half-edited. */
  private helping = 0;
  private stepsDone = 0;
  private stepsInAll = 0;

  constructor(
    private readonly module: Module,
    private readonly registry: PassNames,
    private readonly settings: RunSettings,
  ) {
    this.recorder = new Recorder(module.context.tracker, settings.instrumentation ?? []);
    this.transactions = new Transactions(module, this.recorder, settings.bisectLimit);
    this.printer = new StablePrinter(module);
    this.cost = settings.cost ?? modelCost((fn) => this.costModelFor(fn));
  }

  runAll({ steps, notes: reading }: Pipeline, unit: Unit): RunReport {
    this.stepsInAll = countPasses(steps);
    const changed = this.runSteps(steps, unit);
    const { statistics, timings } = this.recorder;
    const notes = this.skipped.size === 0 ? reading : [...reading, optnoneNote([...this.skipped])];
    return { changed, transactions: this.transactions.count, statistics, timings, notes };
  }

  private runSteps(steps: readonly Step[], unit: Unit): boolean {
    const { tracker } = this.module.context;
    const { version } = tracker;
    for (const step of steps) {
      if (step.kind === "pass") this.runOnEach(step, unit);
      else if (step.kind === "group") this.runSteps(step.nested, unit);
      else this.runTransaction(step, unit);
    }
    return tracker.version !== version;
  }

  private runTransaction({ closer, threshold, nested }: TransactionStep, unit: Unit): void {
    const body = (): string | undefined => {
      this.runSteps(nested, unit);
      return closer === "tr-revert" ? "as the pipeline asks" : undefined;
    };
    const meter = closer === "tr-accept" || closer === "tr-revert" ? null : this.meterOf(unit);
    this.transactions.attempt(
      { pass: closer, function: functionOf(unit) },
      { description: textOf(nested), body, meter, threshold },
    );
  }

  private runOnEach(step: PassStep, around: Unit): void {
    const { pass } = step;
    const units = kindOfPass(pass) === "function" ? functionsOf(around) : [around];
    units.forEach((unit, index) => {
      const fn = functionOf(unit);
      if (fn !== null && (fn.parent === null || fn.isDeclaration || !(pass.required || this.mayOptimize(fn)))) return;
      const run: PassRun = { pass: pass.name, unit, module: this.module, function: fn, depth: this.depth };
      const fraction = (this.stepsDone + index / units.length) / this.stepsInAll;
      if (this.depth === 0) this.recorder.notify((hook) => hook.progress?.(fraction, run));
      this.transactions.limitPass(run, pass.required ?? false, () => this.runPass(step, run));
    });
    if (this.depth === 0) this.stepsDone++;
  }

  private runPass(step: PassStep, run: PassRun): void {
    const { recorder } = this;
    const { tracker } = this.module.context;
    const { version } = tracker;
    recorder.notify((hook) => hook.beforePass?.(run));
    let milliseconds: number;
    this.depth++;
    try {
      milliseconds = recorder.time(run.pass, () =>
        tracker.atomically(() => this.transactions.reviewPass(run, () => this.invoke(step, run))),
      );
    } catch (cause) {
      if (cause instanceof PassError || cause instanceof HookFailure) throw cause;
      const problem = cause instanceof Error ? cause.message : String(cause);
      const where = run.function === null ? "" : ` on ${run.function.ref}`;
      const message = `the pass '${run.pass}' failed${where} and was rolled back: ${problem}`;
      const kind = cause instanceof InvalidIR ? "invalid-ir" : "threw";
      throw new PassError(run.pass, message, { cause, kind, function: run.function });
    } finally {
      this.depth--;
    }
    recorder.notify((hook) => hook.afterPass?.({ ...run, changed: tracker.version !== version, milliseconds }));
  }

  private invoke(step: PassStep, run: PassRun): void {
    const { pass } = step;
    const { context } = this.module;
    const { version } = context.tracker;
    const given = this.contextFor(step, run);
    runToEnd(context, entryPointOf(pass).bind(pass, run.unit, given));
    if (context.tracker.version === version) return;
    if (!(run.unit instanceof Region)) for (const fn of functionsOf(run.unit)) locateCalls(fn);
    if (!this.settings.verifyEach || this.helping > 0) return;
    this.recorder.apart(() => {
      const problems = run.function?.parent ? verifyFunction(run.function) : verifyModule(this.module);
      if (problems.length > 0)
        throw new InvalidIR(`it left invalid IR: ${problems.map(({ message }) => message).join("\n")}`);
    });
  }

  private contextFor({ pass, options, nested }: PassStep, run: PassRun): PassContext<unknown> {
    const { transactions, settings } = this;
    const trialOf = (description: string, { cost, threshold = 0, at }: AttemptOptions = {}): Terms => {
      return { description, meter: cost === undefined ? this.meterOf(run.unit) : meterFrom(cost), threshold, at };
    };
    const asMove = (step: Step): PassContext["nestedSteps"][number] => ({
      name: textOf([step]),
      run: (unit) => transactions.enclose(() => this.runSteps([step], checked(unit))),
    });
    const checked = (unit: Unit): Unit => {
      if (levelOf(unit) === pass.nested || (pass.nested === "function" && unit === run.unit && unit === this.module))
        return unit;
      throw new Error(`runNested needs nested: "${levelOf(unit)}" in the pass`);
    };
    return {
      options,
      nestedText: textOf(nested),
      nestedSteps: nested.map(asMove),
      cost: this.cost,
      costModel: this.costModelFor(run.function ?? this.module),
      costModelFor: (fn) => this.costModelFor(fn),
      mayOptimize: (fn) => this.mayOptimize(fn),
      attempt: (description, body, given) => transactions.attempt(run, { ...trialOf(description, given), body }),
      bestOf: (description, candidates, given) => decide(transactions, run, trialOf(description, given), candidates),
      remark: (message, at) => {
        if (this.recorder.hooks.length === 0) return;
        const fn = run.function ?? at?.function ?? null;
        transactions.remark({ pass: pass.name, function: fn, kind: "note", message, at, location: locationOf(at) });
      },
      count: (name, amount = 1) => this.recorder.count(pass.name, name, amount),
      print: (line) => (settings.print ? settings.print(`${line}\n`) : console.log(line)),
      textOf: (value) => this.printer.print(value),
      run: (pipeline, unit) => this.runHelper(pipeline, unit),
      runNested: (unit) => this.runSteps(nested, checked(unit)),
    };
  }

  private runHelper(pipeline: string | Pass, unit: Unit): boolean {
    const level = levelOf(unit);
    let steps: readonly Step[];
    if (typeof pipeline === "string") {
      const key = `${level} ${pipeline}`;
      steps = this.helperPipelines.get(key) ?? readPipeline(pipeline, this.registry, level).steps;
      this.helperPipelines.set(key, steps);
    } else steps = [stepOf(pipeline, level)];
    this.helping++;
    try {
      return this.transactions.enclose(() => this.runSteps(steps, unit));
    } finally {
      this.helping--;
    }
  }

  private mayOptimize(fn: IRFunction): boolean {
    if (fn.isDeclaration) return false;
    const skips = fn.hasFnAttr("optnone");
    if (skips) this.skipped.add(fn);
    return !skips;
  }

  private costModelFor(unit: IRFunction | Module): CostModel {
    return this.settings.costModel ?? costModelFor(unit);
  }

  private meterOf(unit: Unit): Meter {
    return unit instanceof Region ? regionMeter(unit) : batchMeter(this.cost, unit);
  }
}

export function levelOf(unit: Unit): UnitKind {
  if (unit instanceof Module) return "module";
  return unit instanceof Region ? "region" : "function";
}

function functionOf(unit: Unit): IRFunction | null {
  if (unit instanceof Module) return null;
  return unit instanceof Region ? unit.function : unit;
}

const functionsOf = (unit: Unit): IRFunction[] =>
  unit instanceof Module ? unit.functions : [functionOf(unit) as IRFunction];
const countPasses = (steps: readonly Step[]): number =>
  steps.reduce((sum, step) => sum + (step.kind === "pass" ? 1 : countPasses(step.nested)), 0);

function optnoneNote(functions: readonly IRFunction[]): string {
  const shown = functions.slice(0, 3).map((fn) => fn.ref);
  const names = shown.join(", ") + (functions.length > shown.length ? ", …" : "");
  const count = functions.length === 1 ? "1 function" : `${functions.length} functions`;
  return (
    `skipped ${count} marked optnone (${names}). clang -O0 marks every function so; ` +
    "compile with -Xclang -disable-O0-optnone, or start the pipeline with strip-optnone"
  );
}
