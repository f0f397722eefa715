import { setFlagsFromString } from "node:v8";

/** Below this, loading `node:v8` costs more than the flags save. */
const MIN_BYTES = 100_000;

const FLAGS = [
  // A run ends before code that took long to compile has paid for itself.
  "--max-inlined-bytecode-size-cumulative=0",
  "--no-turbo-loop-peeling",
  // V8 allocates nodes straight in its old generation only once the young one has grown to its full size.
  "--semi-space-growth-factor=32",
];

/** Sets V8 up for one short pass over a large input. Only the command does this, as the flags hold for the process. */
export function tuneEngine(inputBytes: number): void {
  if (inputBytes >= MIN_BYTES) for (const flag of FLAGS) setFlagsFromString(flag);
}
