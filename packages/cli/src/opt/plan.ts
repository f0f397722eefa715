// Turns the flags into a pipeline and a cost model.

import { readFileSync } from "node:fs";
import { CostModel, costModelNamed, PassRegistry, type Pipeline, parsePipeline } from "sandbox-ir/passes";
import { BAD_INPUT, Failure, onFile, WRONG_CALL } from "../failure.js";
import { isModelFile, type OptOptions } from "./options.js";

export interface Plan {
  readonly registry: PassRegistry;
  readonly pipeline: Pipeline;
  readonly costModel: CostModel | undefined;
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

export async function makePlan({ passes = "", loadPassPlugin, costModel }: OptOptions): Promise<Plan> {
  const registry = new PassRegistry();
  if (loadPassPlugin !== undefined) {
    const { loadPlugins } = await import("./plugins.js");
    await loadPlugins(loadPassPlugin, registry);
  }
  return {
    registry,
    pipeline: orFail("-passes", WRONG_CALL, () => parsePipeline(passes, registry)),
    costModel: costModel === undefined ? undefined : readCostModel(costModel),
  };
}
