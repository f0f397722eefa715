// Chooses among the built-in cost models.

import { type IRFunction, Module } from "sandbox-ir";
import { suggestion } from "../manager/nearest-name.js";
import { CostModelError } from "./cost-data.js";
import { CostModel } from "./cost-model.js";
import { AVX2, GENERIC, NEON, SSE2 } from "./tables.js";

const BUILT_IN = [GENERIC, SSE2, AVX2, NEON];
const CPUS_WITH_AVX2 =
  /^(x86-64-v[34]|core-avx2|haswell|broadwell|.*lake.*|.*rapids.*|.*forest|znver\d+|bdver4|knl|knm|skx)$/;

export const COST_MODEL_NAMES: readonly string[] = BUILT_IN.map(({ name }) => name);

const models = new Map<string, CostModel>();

/** Throws a `CostModelError` for a name that is not in `COST_MODEL_NAMES`. */
export function costModelNamed(name: string): CostModel {
  const data = BUILT_IN.find((model) => model.name === name);
  if (data === undefined)
    throw new CostModelError(`unknown cost model '${name}'; ${suggestion(name, COST_MODEL_NAMES)}`);
  const model = models.get(name) ?? new CostModel(data);
  models.set(name, model);
  return model;
}

/** The model for the module's triple and the function's `target-features` and `target-cpu`. */
export function costModelFor(unit: IRFunction | Module): CostModel {
  const [module, attributes] = unit instanceof Module ? [unit, null] : [unit.parent, unit.attributes.fn];
  const triple = module?.targetTriple ?? "";
  const features = attributes?.getString("target-features")?.split(",") ?? [];
  /** The last mention of any of the names decides. */
  const enabled = (...names: string[]): boolean | undefined =>
    features.findLast((feature) => names.includes(feature) || feature === `-${names[0].slice(1)}`)?.startsWith("+");
  if (/^(aarch64|arm64)/.test(triple)) return costModelNamed((enabled("+neon") ?? true) ? NEON.name : GENERIC.name);
  if (!/^(x86_64|amd64)/.test(triple) || enabled("+sse2") === false) return costModelNamed(GENERIC.name);
  const byCpu = CPUS_WITH_AVX2.test(attributes?.getString("target-cpu") ?? "");
  return costModelNamed((enabled("+avx2", "-avx", "+avx512f") ?? byCpu) ? AVX2.name : SSE2.name);
}
