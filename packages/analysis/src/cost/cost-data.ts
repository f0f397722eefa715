// The stored form of a cost model. docs/costs.md describes it.

import * as z from "zod/mini";
import { validate } from "../settings/validate.js";

/** Costs by key: an operation, then optionally a variant, then optionally element types, as in `shl.const.i8`. */
export type CostTable = Readonly<Record<string, number | null>>;

export interface CostModelData {
  readonly version: 1;
  readonly name: string;
  /** The width of a general register. A wider integer costs one operation for each part. */
  readonly scalarBits: number;
  /** The width of a vector register. A wider vector is split. */
  readonly vectorBits: number;
  /** What `functionCost` adds for each instruction, however rarely it runs. */
  readonly sizeWeight: number;
  /** An operation that is not listed costs `default`, and an intrinsic that is not listed costs a `call`. */
  readonly scalar: CostTable;
  /** For each register. An operation that is not listed, or is null, is done lane by lane. */
  readonly vector: CostTable;
}

export class CostModelError extends Error {
  override readonly name = "CostModelError";
}

export function parseCostData(input: unknown): CostModelData {
  const cost = z.number().check(z.gte(0));
  const bits = z.int().check(z.refine((n) => n >= 8 && (n & (n - 1)) === 0, "expected a power of two, at least 8"));
  const schema = z.strictObject({
    version: z.literal(1, "this release reads version 1"),
    name: z.string().check(z.minLength(1)),
    scalarBits: bits,
    vectorBits: bits,
    sizeWeight: cost,
    scalar: z.catchall(z.object({ default: cost, call: cost }), cost),
    vector: z.catchall(z.object({ extractelement: cost, insertelement: cost, shufflevector: cost }), z.nullable(cost)),
  });
  const result = validate(schema, input);
  if (result.success) return result.data;
  const problems = result.error.issues.map(({ path, message }) => [...path.map(String), message].join(": "));
  throw new CostModelError(`invalid cost model: ${problems.join("; ")}`);
}
