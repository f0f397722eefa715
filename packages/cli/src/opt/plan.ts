// Turns the flags into a pipeline and a cost model.

import { readFileSync } from "node:fs";
import {
  type BatchCost,
  COST_MODEL_NAMES,
  CostModel,
  costModelNamed,
  nearestName,
  PassRegistry,
  type Pipeline,
  parsePipeline,
} from "sandbox-ir/passes";
import { suggestion } from "#analysis";
import { BAD_INPUT, Failure, onFile, WRONG_CALL } from "../failure.js";
import { report } from "../input.js";
import { writeErr } from "../terminal.js";
import { isModelFile, type OptOptions } from "./options.js";

export interface Plan {
  readonly registry: PassRegistry;
  readonly pipeline: Pipeline;
  readonly costModel?: CostModel;
  /** That of real machine code, for the passes that price whole functions. */
  readonly cost?: BatchCost;
}

function orFail<Result>(what: string, status: number, make: () => Result): Result {
  try {
    return make();
  } catch (error) {
    throw new Failure(`${what}: ${(error as Error).message}`, status);
  }
}

const MACHINE_COSTS = new Map<string, "llcSize" | "llvmMca">([
  ["llc-size", "llcSize"],
  ["llvm-mca", "llvmMca"],
]);

async function costsOf(model: string | undefined): Promise<Pick<Plan, "cost" | "costModel">> {
  if (model === undefined) return {};
  const factory = MACHINE_COSTS.get(model);
  if (factory !== undefined) return { cost: (await import("sandbox-ir/llvm"))[factory]({ onWarning: report }) };
  if (isModelFile(model)) return { costModel: readCostModel(model) };
  if (COST_MODEL_NAMES.includes(model)) return { costModel: costModelNamed(model) };
  const hint = suggestion(model, [...COST_MODEL_NAMES, ...MACHINE_COSTS.keys()]);
  throw new Failure(`-cost-model: unknown cost model '${model}'; ${hint}`, WRONG_CALL);
}

function readCostModel(model: string): CostModel {
  const text = new TextDecoder().decode(onFile("read", model, () => readFileSync(model)));
  if (text.includes("\0")) throw new Failure(`${model} is not UTF-8 text; if it is UTF-16, save it as UTF-8`);
  return orFail(model, BAD_INPUT, () => CostModel.from(JSON.parse(text)));
}

/** LLVM's flags for a pass become that pass's options, wherever the pipeline does not give them. */
function presetVectorizers(registry: PassRegistry, options: OptOptions): void {
  const { forceVectorWidth: lanes, forceVectorInterleave: interleave, slpThreshold: threshold } = options;
  const preset = (flag: string, pass: string, values: Record<string, number | boolean>): unknown =>
    orFail(flag, WRONG_CALL, () => registry.preset(pass, values));
  if (lanes) preset("-force-vector-width", "loop-vectorize", { force: true, lanes });
  if (interleave) preset("-force-vector-interleave", "loop-vectorize", { interleave });
  if (threshold !== undefined) preset("-slp-threshold", "vectorize", { threshold });
}

/** A mistyped name would otherwise look like a pass that never ran. */
function checkPassNames(flag: string, given: readonly string[] | undefined, registry: PassRegistry): void {
  if (given === undefined) return;
  const known = registry.passes.flatMap(({ name }) => registry.spellingsOf(name));
  const unknown = given.find((name) => !known.includes(name));
  if (unknown === undefined) return;
  const nearest = nearestName(unknown, known);
  const hint = nearest === null ? "-print-passes lists them" : `did you mean '${nearest}'?`;
  throw new Failure(`${flag}: there is no pass '${unknown}'; ${hint}`, WRONG_CALL);
}

export async function makePlan(options: OptOptions): Promise<Plan> {
  const { passes = "", loadPassPlugin, costModel } = options;
  const registry = new PassRegistry();
  if (loadPassPlugin !== undefined) {
    const { loadPlugins } = await import("./plugins.js");
    await loadPlugins(loadPassPlugin, registry);
  }
  // A plug-in may run llvm(…) from its own code, or have a pass of that name.
  const mayRunLLVM = /\bllvm\b/.test(passes) || loadPassPlugin !== undefined || options.printPasses;
  if (mayRunLLVM && registry.get("llvm") === null) registry.add((await import("sandbox-ir/llvm")).llvmPass);
  presetVectorizers(registry, options);
  const pipeline = orFail("-passes", WRONG_CALL, () => parsePipeline(passes, registry));
  checkPassNames("-print-before", options.printBefore, registry);
  checkPassNames("-print-after", options.printAfter, registry);
  const costs = await costsOf(costModel);
  if (costs.cost !== undefined && loadPassPlugin === undefined && !/search|speculate|tr-accept-or/.test(passes))
    writeErr(`sandbox-ir: warning: -cost-model=${costModel} prices search<…> and speculate<…>, and there is neither`);
  return { registry, pipeline, ...costs };
}
