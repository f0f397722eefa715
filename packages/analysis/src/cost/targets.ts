// Chooses among the built-in cost models.

import { AttributeSet, type IRFunction, Module } from "sandbox-ir";
import { suggestion } from "../settings/nearest-name.js";
import { CostModelError } from "./cost-data.js";
import { CostModel } from "./cost-model.js";
import { BUILT_IN_MODELS } from "./tables.js";

const CPUS_WITH_AVX2 =
  /^(x86-64-v[34]|core-avx2|haswell|broadwell|.*lake.*|.*rapids.*|.*forest|znver\d+|bdver4|knl|knm|skx)$/;

export const COST_MODEL_NAMES: readonly string[] = [...BUILT_IN_MODELS.keys()];

const models = new Map<string, CostModel>();
/** Every run of a pass asks, and most functions share their attributes. */
const chosen = new WeakMap<AttributeSet, { readonly triple: string; readonly model: CostModel }>();

/** Throws a `CostModelError` for a name that is not in `COST_MODEL_NAMES`. */
export function costModelNamed(name: string): CostModel {
  const build = BUILT_IN_MODELS.get(name);
  if (build === undefined)
    throw new CostModelError(`unknown cost model '${name}'; ${suggestion(name, COST_MODEL_NAMES)}`);
  const model = models.get(name) ?? new CostModel(build(name));
  models.set(name, model);
  return model;
}

/** The model for the module's triple and the function's `target-features` and `target-cpu`. */
export function costModelFor(unit: IRFunction | Module): CostModel {
  const [module, attributes] = unit instanceof Module ? [unit, AttributeSet.EMPTY] : [unit.parent, unit.attributes.fn];
  const triple = module?.targetTriple ?? "";
  const known = chosen.get(attributes);
  if (known?.triple === triple) return known.model;
  const model = modelFor(triple, attributes);
  chosen.set(attributes, { triple, model });
  return model;
}

function modelFor(triple: string, attributes: AttributeSet): CostModel {
  const features = attributes.getString("target-features")?.split(",") ?? [];
  /** The last mention of any of the names decides. */
  const enabled = (...names: string[]): boolean | undefined =>
    features.findLast((feature) => names.includes(feature) || feature === `-${names[0].slice(1)}`)?.startsWith("+");
  if (/^(aarch64|arm64)/.test(triple)) return costModelNamed((enabled("+neon") ?? true) ? "aarch64-neon" : "generic");
  if (!/^(x86_64|amd64)/.test(triple) || enabled("+sse2") === false) return costModelNamed("generic");
  const byCpu = CPUS_WITH_AVX2.test(attributes.getString("target-cpu") ?? "");
  return costModelNamed((enabled("+avx2", "-avx", "+avx512f") ?? byCpu) ? "x86-64-avx2" : "x86-64-sse2");
}
