// What a pass is, and what it is given. Analyses are plain functions such as `dominatorTree(fn)`,
// which check their own freshness, so a pass neither requests nor invalidates them.

import type { Instruction, IRFunction, Module } from "sandbox-ir";
import type { core } from "zod/mini";
import type { CostModel } from "#analysis";
import type { BatchCost } from "./cost.js";
import type { CandidateReport } from "./instrumentation.js";
import type { Price } from "./meters.js";
import type { Region } from "./region.js";

/** What a pass runs on. */
export type Unit = Module | IRFunction | Region;

export interface AttemptOptions {
  /** What is measured before and after. By default, the cost of the unit that the pass runs on. */
  readonly cost?: () => Price;
  /** The cost must fall by more than this. It is 0 by default, and a negative one allows a rise. */
  readonly threshold?: number;
  /** The instruction that the remark points to. */
  readonly at?: Instruction;
}

/** One way to edit the IR, for `pass.bestOf`. */
export interface Candidate<Result = unknown> {
  readonly name: string;
  /** Gives up by returning the reason as a string, or by throwing a `Refusal`. */
  run(): Result;
  /** Gets its cost before the next candidate is asked for, so that a generator can search on from the cheapest. */
  priced?(cost: number): void;
}

/** What `pass.bestOf` found. */
export interface Decision<Result = unknown> {
  /** The candidate that was kept, with what it returned. Null if the IR is as it was. */
  readonly best: {
    readonly index: number;
    readonly name: string;
    readonly cost: number;
    readonly result: Result;
  } | null;
  readonly candidates: readonly CandidateReport[];
}

export interface PassContext<Options = Record<string, never>> {
  /** What the pipeline gave in parentheses, validated and with defaults filled in. */
  readonly options: Options;
  /** The cost model of the function or region that the pass runs on; in a module pass, that of the triple. */
  readonly costModel: CostModel;
  costModelFor(fn: IRFunction): CostModel;
  /** What a whole function costs, which is what an attempt measures by default. It may be that of machine code. */
  readonly cost: BatchCost;
  /** Whether a function may be changed: it has a body and is not `optnone`. A module pass must ask. */
  mayOptimize(fn: IRFunction): boolean;
  /**
   * Runs `body` in a transaction and keeps its edits only if the cost falls. The body gives up by
   * returning the reason as a string, or by throwing a `Refusal`. Returns whether the edits were kept.
   */
  attempt(description: string, body: () => unknown, options?: AttemptOptions): boolean;
  /**
   * Runs each candidate from the present state, and keeps the cheapest if it lowers the cost. The earliest wins
   * a tie. The whole decision is one transaction, and each candidate gets a remark.
   */
  bestOf<Result>(
    description: string,
    candidates: Iterable<Candidate<Result> | (() => Result)>,
    options?: AttemptOptions,
  ): Decision<Exclude<Result, string>>;
  /** Tells the user of `-pass-remarks` something, such as why code was left alone. */
  remark(message: string, at?: Instruction): void;
  /** Adds to a statistic. Counts are reverted, stashed and applied with the edits around them. */
  count(statistic: string, amount?: number): void;
  /** Writes a line of a printing pass's output. */
  print(line: string): void;
  /** Text to print. Unlike `toString`, it does not number the whole module again after each edit. */
  textOf(value: IRFunction | Instruction): string;
  /** Runs other passes, for instance to clean up inside an attempt. Returns whether they changed anything. */
  run(pipeline: string | Pass, unit: Unit): boolean;
  /** Runs the pipeline that this pass was given in angle brackets. Returns whether it changed anything. */
  runNested(unit: Unit): boolean;
  /** The text of that pipeline. */
  readonly nestedText: string;
  /** Its steps one by one, for trying them out. What they edit counts as this pass's own work. */
  readonly nestedSteps: readonly { readonly name: string; run(unit: Unit): boolean }[];
}

interface PassInfo<Options> {
  /** Its name in a pipeline. */
  readonly name: string;
  /** One line for `-print-passes`. */
  readonly description?: string;
  /**
   * A zod object. `name(factor=4,full,no-remainder)` gives `{ factor: 4, full: true, remainder: false }`.
   * With `z.string()`, the pass gets whatever text is in its parentheses.
   */
  readonly options?: core.$ZodType<Options>;
  /** It takes a pipeline in angle brackets, which it runs on units of this kind. */
  readonly nested?: "function" | "region";
  /** It runs on `optnone` functions too, as a printer should. */
  readonly required?: boolean;
}

export interface ModulePass<Options = unknown> extends PassInfo<Options> {
  runOnModule(module: Module, pass: PassContext<Options>): void;
}

/** Runs on each function that has a body. */
export interface FunctionPass<Options = unknown> extends PassInfo<Options> {
  runOnFunction(fn: IRFunction, pass: PassContext<Options>): void;
  /** @internal Runs in its place if a nested pass needs the module, whose edits no one function could take back. */
  readonly ofModule?: ModulePass<Options>;
}

export interface RegionPass<Options = unknown> extends PassInfo<Options> {
  runOnRegion(region: Region, pass: PassContext<Options>): void;
}

/** A pass reports no changes: the log knows. One that throws is rolled back. */
export type Pass<Options = unknown> = ModulePass<Options> | FunctionPass<Options> | RegionPass<Options>;

/** Returns its argument. It is there to infer the types of the parameters and the options. */
export function definePass<Options = Record<string, never>>(pass: FunctionPass<Options>): FunctionPass<Options>;
export function definePass<Options = Record<string, never>>(pass: ModulePass<Options>): ModulePass<Options>;
export function definePass<Options = Record<string, never>>(pass: RegionPass<Options>): RegionPass<Options>;
export function definePass<Options>(pass: Pass<Options>): Pass<Options> {
  return pass;
}

/** A pass that judges its nested passes: on each function, or on the module if one of them is a module pass. */
export function defineJudge<Options>(
  info: Pick<PassInfo<Options>, "name" | "description" | "options">,
  run: (unit: IRFunction | Module, pass: PassContext<Options>) => void,
): FunctionPass<Options> {
  const nested = "function";
  return { ...info, nested, runOnFunction: run, ofModule: { ...info, nested, runOnModule: run } };
}

export type UnitKind = "module" | "function" | "region";

export function kindOfPass(pass: Pass): UnitKind {
  return "runOnModule" in pass ? "module" : "runOnFunction" in pass ? "function" : "region";
}

/** The one method that a pass has. It must be given a unit of the pass's kind. */
export function entryPointOf(pass: Pass): (unit: Unit, context: PassContext<unknown>) => unknown {
  const method =
    "runOnModule" in pass ? pass.runOnModule : "runOnFunction" in pass ? pass.runOnFunction : pass.runOnRegion;
  return method as (unit: Unit, context: PassContext<unknown>) => unknown;
}
