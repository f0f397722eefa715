// What both forms of `reduce` do around the library: show progress, keep the best result, and stop on a signal.

import { statSync } from "node:fs";
import { constants } from "node:os";
import { setTimeout } from "node:timers/promises";
import type { Module } from "sandbox-ir";
import { type ReduceTest, reduce } from "sandbox-ir/reduce";
import { onFile } from "../failure.js";
import type { OptOptions } from "../opt/options.js";
import { descriptorNamed, ENDING_SIGNALS } from "../output.js";
import { isInteractive, showStatus, writeErr } from "../terminal.js";
import { writeModule } from "../write-module.js";
import type { ScriptOptions } from "./script.js";
import { SIMPLIFICATIONS } from "./simplifications.js";
import { TimeLimit } from "./time-limit.js";

export interface ReduceOptions extends Omit<OptOptions, "o">, ScriptOptions {
  readonly output?: string;
  readonly test?: string;
  /** In seconds. */
  readonly timeLimit?: number;
}

/** How long a signal may take to get here after it has ended a child. */
const SIGNAL_MILLISECONDS = 200;

const sizeOf = (module: Module): number => module.functions.reduce((sum, fn) => sum + fn.instructions.length, 0);
const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** A pipe or a device can take only one module. A folder counts as a file, so that the first write refuses it. */
function isStream(path: string): boolean {
  if (descriptorNamed(path) !== null) return true;
  const stats = onFile("write", path, () => statSync(path, { throwIfNoEntry: false }));
  return stats !== undefined && !stats.isFile() && !stats.isDirectory();
}

export class Session {
  readonly limit: TimeLimit;
  readonly output: string;
  private readonly stopper = new AbortController();
  private readonly sizeAtFirst: number;
  private tests = 0;
  /** Whether the test is known to hold for the module. */
  private hasResult = false;

  constructor(
    readonly module: Module,
    readonly options: ReduceOptions,
  ) {
    this.limit = new TimeLimit(options.timeLimit);
    this.output = options.output ?? "-";
    this.sizeAtFirst = sizeOf(module);
  }

  get signal(): AbortSignal {
    return this.stopper.signal;
  }

  get isInterrupted(): boolean {
    return this.signal.aborted;
  }

  /** They stay until the command ends, so that a second Ctrl-C cannot cut the last write short. */
  listenForSignals(): void {
    for (const name of ENDING_SIGNALS) {
      process.on(name, () => {
        process.exitCode = 128 + constants.signals[name];
        this.stopper.abort();
      });
    }
  }

  /** For a test outside `shrink`. */
  countTest(subject: string): void {
    this.tests++;
    this.show(sizeOf(this.module), subject);
  }

  /** The caller has seen the test hold. */
  vouch(): void {
    this.hasResult = true;
  }

  /** An error does not cost the best result so far. */
  async shrink(test: ReduceTest): Promise<void> {
    // A file follows each step, so that even a crash loses nothing.
    const isFile = !isStream(this.output);
    try {
      await this.search(test, isFile);
    } catch (error) {
      // Ctrl-C also ends a running `llvm-as`, and that failure may come first.
      await setTimeout(SIGNAL_MILLISECONDS);
      if (this.isInterrupted) return;
      if (this.hasResult && !isFile) await this.write();
      throw error;
    }
  }

  private async search(test: ReduceTest, isFile: boolean): Promise<void> {
    const { module, signal } = this;
    const before = this.tests;
    let written = -1;
    await reduce(module, test, {
      signal,
      simplifications: SIMPLIFICATIONS,
      onProgress: async ({ instructions, tests, steps, reduction }) => {
        this.vouch();
        this.tests = before + tests;
        if (isFile && steps > written) await this.write();
        written = steps;
        this.show(instructions, reduction);
      },
    });
  }

  /** Writes the result, and says what became of the input. */
  async finish(): Promise<void> {
    if (!this.hasResult) return writeErr("sandbox-ir: interrupted during the first test, so nothing was written");
    await this.write();
    const { overruns } = this.limit;
    const sizes = `${counted(this.sizeAtFirst, "instruction")} to ${sizeOf(this.module)}`;
    const tests = counted(this.tests, "test") + (overruns > 0 ? `, of which ${overruns} ran out of time` : "");
    writeErr(`sandbox-ir: ${this.isInterrupted ? "interrupted; " : ""}reduced ${sizes} in ${tests}`);
  }

  private write(): Promise<void> {
    return writeModule(this.module, { ...this.options, o: this.output });
  }

  private show(instructions: number, subject: string): void {
    if (!isInteractive()) return;
    showStatus(`${instructions} of ${this.sizeAtFirst} instructions left, ${counted(this.tests, "test")}: ${subject}`);
  }
}
