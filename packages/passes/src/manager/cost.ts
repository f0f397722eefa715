// Costs that are slow to take, such as the size of machine code. Reading a candidate and pricing it are two steps,
// so that the candidate can be taken back in between, and many can be priced at once.

import { type IRFunction, Module } from "sandbox-ir";
import type { CostModel } from "#analysis";

export interface BatchCost<Sample = unknown> {
  /** Copies what the price depends on, such as the function's text. The edits are taken back afterwards. */
  sample(fn: IRFunction): Sample;
  /** One cost for each sample, in their order. */
  price(samples: readonly Sample[]): readonly number[];
}

/** A `BatchCost` for `searchAsync`. One object may be both. */
export interface AsyncBatchCost<Sample = unknown> {
  sample(fn: IRFunction): Sample;
  priceAsync(samples: readonly Sample[]): Promise<readonly number[]>;
}

/** A cost model is quick, so a sample is its own price. */
export function modelCost(modelFor: (fn: IRFunction) => CostModel): BatchCost<number> {
  return { sample: (fn) => modelFor(fn).functionCost(fn), price: (costs) => costs };
}

/** A module costs what its functions cost together. */
export function samplesOf(cost: Pick<BatchCost, "sample">, unit: IRFunction | Module): unknown[] {
  const functions = unit instanceof Module ? unit.functions : [unit];
  return functions.filter((fn) => !fn.isDeclaration).map((fn) => cost.sample(fn));
}

/** The cost of each group of samples, given the prices of them all. */
export function sumsOf(groups: readonly (readonly unknown[])[], prices: readonly number[]): number[] {
  const count = groups.reduce((sum, group) => sum + group.length, 0);
  if (prices?.length !== count) throw new Error(`a cost must give an array of ${count} prices, one for each sample`);
  let next = 0;
  return groups.map((group) => group.reduce((sum: number) => sum + checkedCost(prices[next++]), 0));
}

export function checkedCost(cost: unknown): number {
  if (typeof cost === "number" && !Number.isNaN(cost)) return cost;
  throw new Error(`a cost must be a number, but is ${String(cost)}`);
}

export function priceGroups(cost: BatchCost, groups: readonly (readonly unknown[])[]): number[] {
  return sumsOf(groups, cost.price(groups.flat()));
}
