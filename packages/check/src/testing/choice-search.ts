// The other behaviours that a nondeterministic source may have.

import type { Choice, Chooser } from "../interpreter/doubts.js";
import { lanesOf } from "../interpreter/values.js";
import type { Input } from "./input.js";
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

/** Walks the tree of a source's choices depth first, like an odometer whose wheels each run reveals. */
export class ChoiceSearch {
  count = 0;
  isComplete = true;
  private wheels: number[] = [];
  private isAbandoned = false;

  constructor(private readonly candidates: readonly bigint[]) {}

  abandon(): void {
    this.isAbandoned = true;
  }

  /** `made` are the choices of the last run that this gave a chooser for. Null when there is no other. */
  next(made: readonly Choice[] | null): Chooser | null {
    if (made !== null) {
      if (made.some(({ bits }) => bits > MAX_ENUMERATED_BITS)) this.isComplete = false;
      const wheels = made.map((_, i) => this.wheels[i] ?? 0);
      const size = ({ bits }: Choice): number => (bits > MAX_ENUMERATED_BITS ? this.candidates.length : 2 ** bits);
      const turning = wheels.findLastIndex((position, i) => position + 1 < size(made[i]));
      if (turning < 0) return null;
      this.wheels = [...wheels.slice(0, turning), wheels[turning] + 1];
    }
    if (++this.count > MAX_ALTERNATIVES || this.isAbandoned) {
      this.isComplete = false;
      return null;
    }
    const { wheels, candidates } = this;
    return (index, bits) => (bits > MAX_ENUMERATED_BITS ? candidates[wheels[index] ?? 0] : BigInt(wheels[index] ?? 0));
  }
}
