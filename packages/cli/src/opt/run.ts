// Runs a pipeline under the watchers that the flags ask for.

import type { Module } from "sandbox-ir";
import { type Instrumentation, PassError, type RunReport, runPipeline } from "sandbox-ir/passes";
import { PassesFailed } from "../failure.js";
import { isInteractive, writeErr, writeOut } from "../terminal.js";
import type { OptOptions } from "./options.js";
import type { Plan } from "./plan.js";
import { progressLine } from "./progress.js";
import { remarkPrinter } from "./remarks.js";
import { statisticsTable, timingTable } from "./tables.js";

async function watchersFor(module: Module, { registry }: Plan, options: OptOptions): Promise<Instrumentation[]> {
  const watchers: Instrumentation[] = [];
  const { printChanged, printBefore, printAfter, printBeforeAll, printAfterAll } = options;
  if (printChanged || printBefore || printAfter || printBeforeAll || printAfterAll)
    watchers.push((await import("./print-ir.js")).irPrinter(module, registry, options));
  const remarks = remarkPrinter(registry, options);
  if (remarks !== null) watchers.push(remarks);
  if (isInteractive()) watchers.push(progressLine());
  return watchers;
}

export interface Outcome {
  readonly changed: boolean;
  /** The exit status that the verdicts of `-check-each` call for. */
  readonly status: number;
}

export async function runPlan(module: Module, plan: Plan, options: OptOptions): Promise<Outcome> {
  const instrumentation = await watchersFor(module, plan, options);
  const checking = options.checkEach ? (await import("../check-each.js")).checkEach(options) : null;
  if (checking !== null) instrumentation.push(checking.checker);
  const trace = options.trace === undefined ? null : (await import("./trace.js")).traceTo(options.trace, module);
  if (trace !== null) instrumentation.push(trace.recording);
  let report: RunReport;
  try {
    report = runPipeline(module, plan.pipeline, {
      instrumentation,
      costModel: plan.costModel,
      cost: plan.cost,
      verifyEach: options.verifyEach,
      bisectLimit: options.optBisectLimit,
      // What a printing pass says is the result, unless it would run into the module's text.
      print: options.disableOutput || (options.o ?? "-") !== "-" ? writeOut : writeErr,
    });
  } catch (error) {
    if (!(error instanceof PassError)) throw error;
    const place = options.loadPassPlugin === undefined ? "" : (await import("./place.js")).placeOf(error.cause);
    throw new PassesFailed(error.message + place);
  } finally {
    // The trace of a failed run is the one most worth having.
    await trace?.finish();
  }
  for (const note of report.notes) writeErr(`sandbox-ir: note: ${note}`);
  if (options.stats) writeErr(statisticsTable(report));
  if (options.timePasses) writeErr(timingTable(report));
  return { changed: report.changed, status: (await checking?.finish()) ?? 0 };
}
