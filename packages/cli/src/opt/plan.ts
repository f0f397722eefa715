// Turns the flags into a pipeline and a cost model.

import { readFileSync } from "node:fs";
import {
  type BatchCost,
  CostModel,
  costModelNamed,
  nearestName,
  PassRegistry,
  type Pipeline,
  parsePipeline,
} from "sandbox-ir/passes";
import { BAD_INPUT, Failure, onFile, WRONG_CALL } from "../failure.js";
import { isModelFile, type OptOptions } from "./options.js";

export interface Plan {
  readonly registry: PassRegistry;
  readonly pipeline: Pipeline;
  readonly costModel: CostModel | undefined;
  /** That of real machine code, for the passes that price whole functions. */
  readonly cost: BatchCost | undefined;
}

function orFail<Result>(what: string, status: number, make: () => Result): Result {
  try {
    return make();
  } catch (error) {
    throw new Failure(`${what}: ${(error as Error).message}`, status);
  }
}

function readCostModel(model: string): CostModel {
  if (!isModelFile(model)) return orFail("-cost-model", WRONG_CALL, () => costModelNamed(model));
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
  presetVectorizers(registry, options);
  const pipeline = orFail("-passes", WRONG_CALL, () => parsePipeline(passes, registry));
  checkPassNames("-print-before", options.printBefore, registry);
  checkPassNames("-print-after", options.printAfter, registry);
  return {
    registry,
    pipeline,
    costModel: costModel === undefined ? undefined : readCostModel(costModel),
    cost: undefined,
  };
}
