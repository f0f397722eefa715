// Joining vectors.

import type { IRBuilder, Value } from "sandbox-ir";
import { elementsOf, range } from "../shared/lanes.js";

/** Joins two or more vectors of one type into two of one type. The second is padded with poison. */
export function halvesOf(b: IRBuilder, vectors: readonly Value[]): readonly Value[] {
  if (vectors.length <= 2) return vectors;
  const mask = range(2 * elementsOf(vectors[0].type));
  const pairs = range(Math.ceil(vectors.length / 2)).map((pair) => vectors.slice(2 * pair, 2 * pair + 2));
  const joined = pairs.map(([first, second]) => b.shuffleVector(first, second ?? null, mask));
  return halvesOf(b, joined);
}

/** Joins vectors of one type, whose number is a power of two. */
export function concatenate(b: IRBuilder, vectors: readonly Value[]): Value {
  const [low, high] = halvesOf(b, vectors);
  return high === undefined ? low : b.shuffleVector(low, high, range(2 * elementsOf(low.type)));
}
