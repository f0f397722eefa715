// Gives a script a `Math`, a `Date` and a `performance` whose answers can be given again, so that running it
// again rebuilds the same objects, use lists and undo history.

import type { Luck } from "../protocol.js";

export class Dice {
  private readonly seed: number;
  private draws = 0;
  private readonly times: [time: number, count: number][] = [];

  constructor(private readonly earlier?: Luck) {
    this.seed = earlier?.seed ?? Math.floor(Math.random() * 2 ** 32);
  }

  /** Null if the script has asked for neither. */
  get luck(): Luck | null {
    return this.draws === 0 && this.times.length === 0 ? null : { seed: this.seed, times: this.times };
  }

  get globals(): Record<string, unknown> {
    const now = (): number => this.now();
    return {
      Math: Object.create(Math, { random: { value: () => this.random(), writable: true } }),
      Date: new Proxy(Date, {
        get: (target, name) => (name === "now" ? now : Reflect.get(target, name)),
        apply: () => new Date(now()).toString(),
        construct: (target, args, kind) => Reflect.construct(target, args.length === 0 ? [now()] : args, kind),
      }),
      performance: { now },
    };
  }

  /** A hash of the seed and the number of the draw. */
  private random(): number {
    let bits = this.seed + Math.imul(++this.draws, 0x9e3779b9);
    for (const factor of [0x85ebca6b, 0xc2b2ae35]) bits = Math.imul(bits ^ (bits >>> 15), factor);
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
  }

  /** Gives the earlier readings again, each as often as before, and after them the real time. */
  private now(): number {
    const { times } = this;
    const given = this.earlier?.times ?? [];
    const last = times.at(-1);
    const isRunOver = last === undefined || last[1] >= (given[times.length - 1]?.[1] ?? 0);
    const time = isRunOver ? (given[times.length]?.[0] ?? Date.now()) : last[0];
    if (last?.[0] === time) last[1]++;
    else times.push([time, 1]);
    return time;
  }
}
