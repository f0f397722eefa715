// The stored form of a cost model. docs/costs.md describes it.

import * as z from "zod/mini";
import { validate } from "../settings/validate.js";
import { GENERIC_MACHINE } from "./machines.js";

/** Costs by key: an operation, then optionally a variant, then optionally element types, as in `shl.const.i8`. */
export type CostTable = Readonly<Record<string, number | null>>;

export interface CostModelData {
  readonly version: 1 | 2;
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
  /** Without it, as in version 1, the model gets that of `generic`. */
  readonly machine?: Machine;
}

/** The data of a model once it is read. */
export interface CompleteCostData extends CostModelData {
  readonly version: 2;
  readonly machine: Machine;
}

export const PORTS = ["load", "store", "vector", "shuffle", "multiply", "divide", "branch", "memory"] as const;
/** A kind of work of which a processor does only so much in a cycle. `memory` is cache lines fetched for little use. */
export type Port = (typeof PORTS)[number];

/** What the price of a loop needs beyond the costs of its instructions. */
export interface Machine {
  /** The units of cost that start in a cycle. */
  readonly issueWidth: number;
  /** The units of cost that may wait for their operands at once. */
  readonly window: number;
  readonly scalarRegisters: number;
  readonly vectorRegisters: number;
  readonly cacheLineBytes: number;
  readonly mispredictCycles: number;
  /** The wait of a load that only partly overlaps a recent store. */
  readonly stallCycles: number;
  /** What each iteration takes beside its instructions. */
  readonly backEdgeCycles: number;
  /** What each run of a loop takes beside its iterations. */
  readonly loopEntryCycles: number;
  /** The units of cost that each kind of port takes in a cycle. */
  readonly ports: Readonly<Record<Port, number>>;
  /** In cycles, keyed like the costs, with the variants `vector` and `const`. */
  readonly latency: Readonly<Record<string, number>>;
}

export class CostModelError extends Error {
  override readonly name = "CostModelError";
}

export function parseCostData(input: unknown): CompleteCostData {
  const cost = z.number().check(z.gte(0));
  const bits = z.int().check(z.refine((n) => n >= 8 && (n & (n - 1)) === 0, "expected a power of two, at least 8"));
  const positive = z.number().check(z.gt(0));
  const machine = z.strictObject({
    issueWidth: positive,
    window: positive,
    scalarRegisters: positive,
    vectorRegisters: positive,
    cacheLineBytes: positive,
    mispredictCycles: cost,
    stallCycles: cost,
    backEdgeCycles: cost,
    loopEntryCycles: cost,
    ports: z.record(z.enum(PORTS), positive),
    latency: z.record(z.string(), cost),
  });
  const schema = z.strictObject({
    version: z.literal([1, 2], "this release reads versions 1 and 2"),
    name: z.string().check(z.minLength(1)),
    scalarBits: bits,
    vectorBits: bits,
    sizeWeight: cost,
    scalar: z.catchall(z.object({ default: cost, call: cost }), cost),
    vector: z.catchall(z.object({ extractelement: cost, insertelement: cost, shufflevector: cost }), z.nullable(cost)),
    machine: z.optional(machine),
  });
  const result = validate(schema, input);
  if (result.success) return { ...result.data, version: 2, machine: result.data.machine ?? GENERIC_MACHINE };
  const problems = result.error.issues.map(({ path, message }) => [...path.map(String), message].join(": "));
  throw new CostModelError(`invalid cost model: ${problems.join("; ")}`);
}
