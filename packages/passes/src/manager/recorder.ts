// Gathers the times and statistics of a run, and calls its hooks.

import type { Instrumentation } from "./instrumentation.js";

export interface Statistic {
  readonly pass: string;
  readonly name: string;
  readonly value: number;
}

export interface Timing {
  readonly pass: string;
  readonly runs: number;
  /** Without the time of the passes that it ran, and of hooks. */
  readonly milliseconds: number;
}

/** What a hook throws is not the fault of the pass that is running, so it travels in this. */
export class HookFailure extends Error {}

export class Recorder {
  /** A journal, so that a revert can take counts back by cutting it short. */
  readonly counts: Statistic[] = [];
  private readonly totals = new Map<string, Timing>();
  private running = { milliseconds: 0 };
  private since = performance.now();

  constructor(readonly hooks: readonly Instrumentation[]) {}

  get statistics(): Statistic[] {
    const passes = new Map<string, Map<string, number>>();
    for (const { pass, name, value } of this.counts) {
      const sums = passes.get(pass) ?? new Map<string, number>();
      passes.set(pass, sums.set(name, value + (sums.get(name) ?? 0)));
    }
    const all = [...passes].flatMap(([pass, sums]) => Array.from(sums, ([name, value]) => ({ pass, name, value })));
    return all.sort((a, b) => (`${a.pass} ${a.name}` < `${b.pass} ${b.name}` ? -1 : 1));
  }

  /** The slowest first. */
  get timings(): Timing[] {
    return [...this.totals.values()].sort((a, b) => b.milliseconds - a.milliseconds);
  }

  /** Runs one pass and returns its own time. */
  time(pass: string, body: () => void): number {
    const own = this.apart(body);
    const { runs = 0, milliseconds = 0 } = this.totals.get(pass) ?? {};
    this.totals.set(pass, { pass, runs: runs + 1, milliseconds: milliseconds + own });
    return own;
  }

  notify(call: (hook: Instrumentation) => void): void {
    if (this.hooks.length === 0) return;
    try {
      this.apart(() => this.hooks.forEach(call));
    } catch (cause) {
      throw new HookFailure("an instrumentation hook failed", { cause });
    }
  }

  /** Runs `body` with the clock of whatever is running stopped. */
  apart(body: () => void): number {
    const [outer, inner] = [this.running, { milliseconds: 0 }];
    this.switchTo(inner);
    try {
      body();
    } finally {
      this.switchTo(outer);
    }
    return inner.milliseconds;
  }

  private switchTo(account: { milliseconds: number }): void {
    const now = performance.now();
    this.running.milliseconds += now - this.since;
    this.running = account;
    this.since = now;
  }
}
