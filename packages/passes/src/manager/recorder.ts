// Gathers the times and statistics of a run, and calls its hooks.

import type { ChangeKind, Tracker } from "sandbox-ir/tracker";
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

/** Wraps what a hook throws, so that the pass that is running is not blamed for it. */
export class HookFailure extends Error {}

type Counter = { -readonly [Key in keyof Statistic]: Statistic[Key] };

/** Its state is an amount to add, so a stash can be applied whatever has been counted since it was made. */
const ADD: ChangeKind<Counter, number> = {
  swap(counter, amount) {
    counter.value += amount;
    return -amount;
  },
};

export class Recorder {
  /** By pass, and then by name. */
  private readonly counters = new Map<string, Map<string, Counter>>();
  private readonly totals = new Map<string, Timing>();
  private running = { milliseconds: 0 };
  private since = performance.now();

  constructor(
    private readonly tracker: Tracker,
    readonly hooks: readonly Instrumentation[],
  ) {}

  get statistics(): Statistic[] {
    const counters = [...this.counters.values()].flatMap((ofPass) => [...ofPass.values()]);
    const keyOf = ({ pass, name }: Counter): string => `${pass} ${name}`;
    const counted = counters.filter(({ value }) => value !== 0).map((counter) => ({ ...counter }));
    return counted.sort((a, b) => (keyOf(a) < keyOf(b) ? -1 : 1));
  }

  /** The slowest first. */
  get timings(): Timing[] {
    return [...this.totals.values()].sort((a, b) => b.milliseconds - a.milliseconds);
  }

  /** The count goes into the change log, so it follows every revert, stash and apply. It is no change to the IR. */
  count(pass: string, name: string, amount: number): void {
    const ofPass = this.counters.get(pass) ?? new Map<string, Counter>();
    let counter = ofPass.get(name);
    if (counter === undefined) {
      counter = { pass, name, value: 0 };
      this.counters.set(pass, ofPass.set(name, counter));
    }
    this.tracker.performAside(ADD, counter, amount);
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

  /** Runs `body` and returns its time, which does not count towards the pass that is running. */
  apart(body: () => void): number {
    const outer = this.running;
    const inner = { milliseconds: 0 };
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
