// The other behaviours that a nondeterministic source may have.

import type { Input } from "../inputs/input.js";
import type { Choice, Chooser } from "../interpreter/doubts.js";
import { lanesOf } from "../interpreter/values.js";
import type { Run } from "./run.js";

/** The most runs of the source, with different choices, for one input. */
const MAX_ALTERNATIVES = 300;
/** A choice of more bits than this is sampled. */
const MAX_ENUMERATED_BITS = 8;

/** The values that a wide choice is most likely to need. */
export function candidatesFrom(input: Input, { machine, world }: Run): bigint[] {
  const shown = [machine.result, ...world.events.flatMap(({ args }) => args)].flatMap(lanesOf);
  const values = [...machine.doubts.choices.map(({ value }) => value), ...shown, ...input.args.flat()];
  const numbers = values.filter((value) => typeof value === "bigint");
  return [...new Set([0n, ...numbers, ...numbers.map((value) => -value), 1n, -1n])].slice(0, 16);
}

/** Enumerates a source's choices depth first. Which choices there are shows only as each run makes them. */
export class ChoiceSearch {
  count = 0;
  isComplete = true;
  /** For each choice of a run, the index of the value that it takes. */
  private picks: number[] = [];
  private isAbandoned = false;

  constructor(private readonly candidates: readonly bigint[]) {}

  abandon(): void {
    this.isAbandoned = true;
  }

  /** The chooser for the next run, or null at the end. `made` holds the previous run's choices, or null at first. */
  next(made: readonly Choice[] | null): Chooser | null {
    if (made !== null) {
      if (made.some(({ bits }) => bits > MAX_ENUMERATED_BITS)) this.isComplete = false;
      const picks = made.map((_, i) => this.picks[i] ?? 0);
      const size = ({ bits }: Choice): number => (bits > MAX_ENUMERATED_BITS ? this.candidates.length : 2 ** bits);
      const advancing = picks.findLastIndex((position, i) => position + 1 < size(made[i]));
      if (advancing < 0) return null;
      this.picks = [...picks.slice(0, advancing), picks[advancing] + 1];
    }
    if (++this.count > MAX_ALTERNATIVES || this.isAbandoned) {
      this.isComplete = false;
      return null;
    }
    const { picks, candidates } = this;
    return (index, bits) => (bits > MAX_ENUMERATED_BITS ? candidates[picks[index] ?? 0] : BigInt(picks[index] ?? 0));
  }
}
