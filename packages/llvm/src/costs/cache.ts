import type { MachineCostOptions } from "../options.js";
import { finish, finishAsync, type Work } from "../parallel.js";
import type { MachineCost } from "./machine-cost.js";
import { type MachineSample, takeSample } from "./sample.js";

/** How many prices are remembered. */
const CACHE_SIZE = 100_000;

/** `measure` prices samples that are all different and new. */
export function cachedCost(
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
