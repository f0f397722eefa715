// Runs several programs at a time, for callers that can wait and for those that cannot.

import { availableParallelism } from "node:os";
import { MessageChannel, receiveMessageOnPort, Worker } from "node:worker_threads";
import { checkFinished, type Job, type Outcome, runJob, runJobAsync, spawnOptions } from "./jobs.js";
import type { MachineCostOptions, ToolOptions } from "./options.js";
import { findTool } from "./tools.js";

/** A computation that yields the jobs that it needs next and is sent their outcomes, so that it suits both callers. */
export type Work<Result> = Generator<readonly Job[], Result, readonly Outcome[]>;

type ParallelOptions = Pick<MachineCostOptions, "jobs" | "timeout">;

export function concurrencyOf({ jobs = availableParallelism() }: ParallelOptions): number {
  if (Number.isInteger(jobs) && jobs >= 1) return jobs;
  throw new RangeError(`jobs must be a whole number of at least 1, but is ${jobs}`);
}

export function finish<Result>(work: Work<Result>, options: ParallelOptions): Result {
  let step = work.next();
  while (!step.done) step = work.next(runAll(step.value, options));
  return step.value;
}

export async function finishAsync<Result>(work: Work<Result>, options: ParallelOptions): Promise<Result> {
  let step = work.next();
  while (!step.done) {
    const lanes = lanesOf(step.value, options).map(async (lane) => {
      const outcomes: Outcome[] = [];
      for (const job of lane) outcomes.push(await runJobAsync(job, options));
      return outcomes;
    });
    step = work.next((await Promise.all(lanes)).flat());
  }
  return step.value;
}

/** Splits the jobs, in their order, into lists that run side by side. */
function lanesOf(jobs: readonly Job[], options: ParallelOptions): Job[][] {
  const length = Math.max(1, Math.ceil(jobs.length / concurrencyOf(options)));
  return Array.from({ length: Math.ceil(jobs.length / length) }, (_, i) => jobs.slice(i * length, (i + 1) * length));
}

/** A thread that is blocked can wait for one child only, so each further lane gets a thread. */
function runAll(jobs: readonly Job[], options: ParallelOptions): Outcome[] {
  const [own = [], ...others] = lanesOf(jobs, options);
  const waits = others.map((lane) => startThread(lane, options));
  return [...own.map((job) => runJob(job, options)), ...waits.flatMap((wait) => wait())];
}

const THREAD = `
const { runs, port, done } = require("node:worker_threads").workerData;
try {
  for (const [path, args, options] of runs) {
    const { status, signal, stdout, stderr, error } = require("node:child_process").spawnSync(path, args, options);
    port.postMessage({ status, signal, stdout, stderr, error: error && { code: error.code, message: error.message } });
  }
} finally {
  Atomics.store(done, 0, 1);
  Atomics.notify(done, 0);
}`;

/** Returns the function that waits for the outcomes. */
function startThread(lane: readonly Job[], options: ToolOptions): () => Outcome[] {
  const runs = lane.map(({ name, args, input }) => [findTool(name).path, args, { input, ...spawnOptions(options) }]);
  const { port1, port2: port } = new MessageChannel();
  const done = new Int32Array(new SharedArrayBuffer(4));
  // With the program's own flags, the thread would load its loaders too.
  const thread = new Worker(THREAD, {
    eval: true,
    execArgv: [],
    workerData: { runs, port, done },
    transferList: [port],
  });
  // A failure shows as a missing outcome.
  thread.on("error", () => {}).unref();
  return () => {
    Atomics.wait(done, 0, 0);
    const sent = lane.map(() => receiveMessageOnPort(port1)?.message as Outcome | undefined);
    port1.close();
    return lane.map(({ name }, i) => {
      const outcome = sent[i] ?? { status: null, signal: null, error: { message: "its thread failed" } };
      // A buffer arrives as plain bytes.
      const [stdout, stderr] = [sent[i]?.stdout, sent[i]?.stderr].map((bytes) => Buffer.from(bytes ?? []));
      return checkFinished(name, { ...outcome, stdout, stderr }, options);
    });
  };
}
