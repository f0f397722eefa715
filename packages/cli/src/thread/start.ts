// The main thread's part while a worker runs the command.

import { join } from "node:path";
import { getHeapStatistics } from "node:v8";
import { Worker } from "node:worker_threads";
import { errorStatus, errorText } from "../failure.js";
import { isInteractive, showStatus, writeErr } from "../terminal.js";
import { onlyReads } from "./choice.js";
import { forwardSignals } from "./signals.js";

/** What passes allocate is mostly short-lived, and dies for free if there is room. What the parser allocates stays. */
const YOUNG_MEGABYTES = { working: 96, reading: 24 };

/** Node's own flag overrides the limit of a worker too. */
function outOfMemory(): string {
  const more = 2 ** Math.ceil(Math.log2((1.5 * getHeapStatistics().heap_size_limit) / 2 ** 20));
  return `sandbox-ir: error: out of memory; NODE_OPTIONS=--max-old-space-size=${more} raises the limit to ${more} MB`;
}

const argv = process.argv.slice(2);
const signals = forwardSignals();
const worker = new Worker(join(__dirname, "worker.cjs"), {
  argv,
  workerData: signals,
  transferList: [signals.port],
  resourceLimits: { maxYoungGenerationSizeMb: onlyReads(argv) ? YOUNG_MEGABYTES.reading : YOUNG_MEGABYTES.working },
  // The worker writes to the descriptors itself.
  stdout: true,
  stderr: true,
});
worker.on("error", (error: NodeJS.ErrnoException) => {
  // The worker may have left a status line.
  if (isInteractive()) showStatus("");
  writeErr(error.code === "ERR_WORKER_OUT_OF_MEMORY" ? outOfMemory() : errorText(error));
  process.exitCode = errorStatus(error);
});
worker.on("exit", (status) => {
  process.exitCode ??= status;
});
