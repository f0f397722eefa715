// Sets up the second look at an input whose runs may differ only in how relaxed arithmetic rounds.

import { Constant, type FloatFormat } from "sandbox-ir";
import { foldedLiterals, Unrounded } from "../interpreter/unrounded.js";
import { lanesOf } from "../interpreter/values.js";
import type { Run } from "./run.js";
import { reachedCodes, type Subject } from "./subject.js";

function literalsOf(subject: Subject, format: FloatFormat): Set<bigint> {
  const literals = new Set<bigint>();
  for (const { slots, registers } of reachedCodes(subject)) {
    for (const [value, slot] of slots) {
      if (!(value instanceof Constant) || value.type.scalarType.floatFormat !== format) continue;
      for (const lane of lanesOf(registers[slot])) if (typeof lane === "bigint") literals.add(lane);
    }
  }
  return literals;
}

export class Regrouping {
  private readonly folded = new Map<FloatFormat, ReadonlyMap<bigint, bigint>>();

  constructor(
    private readonly source: Subject,
    private readonly target: Subject,
  ) {}

  /** The exact values for both sides to share, when they run again on the input of these runs. */
  tablesFor(runs: readonly Run[]): Map<FloatFormat, Unrounded> {
    const met = runs.flatMap(({ machine }) => machine.rounding?.met ?? []);
    const tables = new Map<FloatFormat, Unrounded>();
    for (const format of new Set(met.flatMap((each) => [...each.keys()]))) {
      const plain = met.flatMap((each) => [...(each.get(format) ?? [])]);
      const folded =
        this.folded.get(format) ??
        foldedLiterals(format, literalsOf(this.source, format), literalsOf(this.target, format));
      this.folded.set(format, folded);
      tables.set(format, new Unrounded(format, plain, folded));
    }
    return tables;
  }
}
