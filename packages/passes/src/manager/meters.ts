import type { IRFunction, Module } from "sandbox-ir";
import { type BatchCost, priceGroups, samplesOf } from "./cost.js";
import type { Region } from "./region.js";

/** A cost, or the named parts that add up to it, such as `{ "set-up": 3, body: 40, remainder: 9 }`. */
export type Price = number | Readonly<Record<string, number>>;

export interface Reading {
  readonly before: Price;
  readonly after: Price;
}

/** Prices a transaction. */
export interface Meter {
  /** Called before the edits. */
  start(): void;
  /** Called after them. */
  read(): Reading;
}

export function totalOf(price: Price): number {
  const parts = typeof price === "object" && price !== null ? Object.values(price) : [price];
  if (parts.some((part) => typeof part !== "number" || Number.isNaN(part)))
    throw new Error(`a cost must be a number or an object of numbers, but has ${parts.map(String).join(", ")}`);
  return parts.reduce((sum, part) => sum + part, 0);
}

export const partsOf = (price: Price): Exclude<Price, number> | undefined =>
  typeof price === "number" ? undefined : { ...price };

export function meterFrom(cost: () => Price): Meter {
  let before: Price = 0;
  return {
    start() {
      before = cost();
    },
    read: () => ({ before, after: cost() }),
  };
}

/** Prices both states in one batch, and neither if nothing changes. */
export function batchMeter(cost: BatchCost, unit: IRFunction | Module): Meter {
  let samples: unknown[] = [];
  return {
    start() {
      samples = samplesOf(cost, unit);
    },
    read() {
      const [before, after] = priceGroups(cost, [samples, samplesOf(cost, unit)]);
      return { before, after };
    },
  };
}

/** A region learns what its code used to cost only as that is erased, so both costs are read afterwards. */
export function regionMeter(region: Region): Meter {
  let earlierChange = 0;
  return {
    start() {
      earlierChange = region.costAfter - region.costBefore;
    },
    read: () => ({ before: region.costBefore + earlierChange, after: region.costAfter }),
  };
}
