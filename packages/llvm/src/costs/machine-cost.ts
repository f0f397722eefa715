import type { IRFunction, Module } from "sandbox-ir";
import { finish, finishAsync, type Work } from "../parallel.js";
import type { CompileOptions } from "./batch.js";
import { type MachineSample, takeSample } from "./sample.js";

export type MachineCostOptions = CompileOptions;

/** A cost for `search`, `searchAsync` and `runPipeline` that compiles functions. It remembers what it has priced. */
export interface MachineCost {
  /** Copies a function as it is now. Edits and reverts do not affect the copy. */
  sample(fn: IRFunction): MachineSample;
  /** Blocks until all are priced. */
  price(samples: readonly MachineSample[]): number[];
  priceAsync(samples: readonly MachineSample[]): Promise<number[]>;
  /** The present cost of a function, or the sum over those of a module. */
  of(subject: IRFunction | Module): number;
}

/** How many prices are remembered. */
const CACHE_SIZE = 100_000;

/** `measure` prices samples that are all different and new. */
export function machineCost(
  measure: (samples: readonly MachineSample[]) => Work<ReadonlyMap<MachineSample, number>>,
  options: MachineCostOptions,
): MachineCost {
  const cache = new Map<string, number>();

  function* priceAll(samples: readonly MachineSample[]): Work<number[]> {
    const prices = new Map(samples.map(({ key }) => [key, cache.get(key)]));
    const fresh = new Map(samples.filter(({ key }) => !cache.has(key)).map((sample) => [sample.key, sample]));
    for (const [{ key }, price] of yield* measure([...fresh.values()])) {
      prices.set(key, price);
      cache.set(key, price);
    }
    for (const oldest of cache.keys()) {
      if (cache.size <= CACHE_SIZE) break;
      cache.delete(oldest);
    }
    return samples.map(({ key }) => prices.get(key) as number);
  }

  const price = (samples: readonly MachineSample[]): number[] => finish(priceAll(samples), options);
  return {
    sample: takeSample,
    price,
    priceAsync: (samples) => finishAsync(priceAll(samples), options),
    of(subject) {
      const functions = subject?.kind === "module" ? subject.functions.filter((fn) => !fn.isDeclaration) : [subject];
      return price(functions.map(takeSample)).reduce((sum, each) => sum + each, 0);
    },
  };
}
