// The text of one function, in time that does not grow with the rest of its module.

import { checkModule } from "../history/check-module.js";
import type { Instruction } from "../instructions/instruction.js";
import { fail } from "../values/checks.js";
import { IRFunction } from "../values/function.js";
import type { Module } from "../values/module.js";
import { putFunction } from "./printer/layout.js";
import { FingerprintWriter, LastingNumbers, StableWriter } from "./printer/part-writers.js";

/**
 * Prints functions and instructions between edits. Metadata, attribute groups and unnamed globals keep the numbers
 * that they had when first printed, so two texts differ only where the IR does. `toString` numbers the module anew.
 */
export class StablePrinter {
  private readonly numbers: LastingNumbers;
  private last: { version: number; writer: StableWriter } | null = null;

  constructor(private readonly module: Module) {
    this.numbers = new LastingNumbers(checkModule(module));
  }

  print(subject: IRFunction | Instruction): string {
    const { node } = subject;
    const { version } = this.module.context.tracker;
    if (this.last?.version !== version) this.last = { version, writer: new StableWriter(this.numbers) };
    const { writer } = this.last;
    return node.kind === "function" ? writer.textOf(() => putFunction(writer, node)) : writer.ownText(node);
  }
}

/**
 * Text that is equal for two states of a function if they differ only in local names and the order of uses.
 * It is for recognising a state within one context. What the function refers to is not part of it.
 */
export function fingerprintOf(fn: IRFunction): string {
  if (!(fn instanceof IRFunction)) fail(`expected a function, but got ${fn}`);
  const writer = new FingerprintWriter(fn.parent?.node ?? null);
  return writer.textOf(() => putFunction(writer, fn.node)) + writer.freshBodies();
}
