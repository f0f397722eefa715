import type { Region } from "./region.js";

/** Prices a transaction. */
export interface Meter {
  /** Called before the edits. */
  start(): void;
  /** Called after them. */
  read(): { readonly costBefore: number; readonly costAfter: number };
}

export function meterFrom(cost: () => number): Meter {
  let costBefore = 0;
  return {
    start() {
      costBefore = cost();
    },
    read: () => ({ costBefore, costAfter: cost() }),
  };
}

/** A region learns what its code used to cost only as that is erased, so both costs are read afterwards. */
export function regionMeter(region: Region): Meter {
  let earlierChange = 0;
  return {
    start() {
      earlierChange = region.costAfter - region.costBefore;
    },
    read: () => ({ costBefore: region.costBefore + earlierChange, costAfter: region.costAfter }),
  };
}
