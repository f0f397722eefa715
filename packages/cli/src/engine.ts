import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

/** Below this, loading `node:v8` costs more than the flags save. */
const MIN_BYTES = 100_000;

/** From here on, the IR outgrows the room that V8 starts with. */
const LARGE_BYTES = 3_000_000;
const HEAP_PER_BYTE = 12;

/** That of Node 24. A later one may have dropped a flag, and would complain of it. */
const NEWEST_V8 = 13;

const FLAGS = [
  // A run ends before code that took long to compile has paid for itself.
  "--max-inlined-bytecode-size-cumulative=0",
  "--no-turbo-loop-peeling",
  // V8 allocates nodes straight in its old generation only once the young one has grown to its full size.
  "--semi-space-growth-factor=32",
];

/** Sets V8 up for one short pass over a large input. Only the command does this, as the flags hold for the process. */
export function tuneEngine(inputBytes: number): void {
  if (inputBytes < MIN_BYTES || Number.parseInt(process.versions.v8, 10) > NEWEST_V8) return;
  for (const flag of FLAGS) setFlagsFromString(flag);
  if (inputBytes >= LARGE_BYTES) makeRoom(HEAP_PER_BYTE * inputBytes);
}

/** Puts off the next full collection, which would only find that all of the IR is alive. V8 sets its limit after each. */
function makeRoom(bytes: number): void {
  setFlagsFromString("--expose-gc");
  setFlagsFromString(`--heap-growing-percent=${Math.ceil((100 * bytes) / process.memoryUsage().heapUsed)}`);
  runInNewContext("gc()");
  setFlagsFromString("--heap-growing-percent=0");
}
