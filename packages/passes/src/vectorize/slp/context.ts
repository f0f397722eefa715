import type { Instruction, IRFunction } from "sandbox-ir";
import { AccessMerger } from "./accesses.js";
import { MemoryDependences } from "./dependences.js";
import { LoadRuns } from "./load-runs.js";
import { Scheduler } from "./scheduler.js";

/** What every plan for one function shares. It is good for as long as the function's CFG stays as it is. */
export class VectorContext {
  readonly dependences: MemoryDependences;
  readonly scheduler: Scheduler;
  readonly merger: AccessMerger;
  private readonly runs = new WeakMap<object, LoadRuns>();

  /** With `force`, seeds are vectorized even where their lanes can only be packed. */
  constructor(
    fn: IRFunction,
    readonly force = false,
  ) {
    this.dependences = new MemoryDependences(fn);
    this.scheduler = new Scheduler(fn, this.dependences);
    this.merger = new AccessMerger(this.dependences, this.scheduler);
  }

  /** @internal Found once for all the plans of a group. */
  loadsIn(scope: ReadonlySet<Instruction>): LoadRuns {
    const runs = this.runs.get(scope) ?? new LoadRuns(scope, this.dependences, this.scheduler);
    this.runs.set(scope, runs);
    return runs;
  }
}
