// A pattern is a test on a node that calls on to the rest of the match, so it can backtrack. Captures
// of the running attempt are a stack, from which backtracking pops.

import { handleOf, type Node } from "../core/node.js";
import { fail } from "../values/checks.js";
import type { Value } from "../values/value.js";

const names: string[] = [];
const bound: unknown[] = [];
let top = 0;
/** Where the innermost attempt's captures start. A user's test may start another attempt. */
let base = 0;

/** What must still match once a pattern has. It lets a commutative pattern try its other order. */
export type Rest = () => boolean;

export type Test = (node: Node, rest: Rest) => boolean;

/** Captures a value, and goes on. A name that is taken already must get the same value again. */
export function bind(name: string, value: unknown, rest: Rest): boolean {
  for (let i = base; i < top; i++) if (names[i] === name) return bound[i] === value && rest();
  names[top] = name;
  bound[top++] = value;
  if (rest()) return true;
  bound[--top] = undefined;
  return false;
}

const done: Rest = () => true;

/** A shape of IR, made with `m`. `Captures` is what a match gives, and `Matched` the class of its root. */
export class Pattern<Captures = unknown, Matched extends Value = Value> {
  /** @internal */
  constructor(/** @internal */ readonly test: Test) {}

  /** The captures by name, or null if the value has another shape. */
  match(value: Value): Captures | null {
    const node = value?.node ?? fail(`expected a value to match, but got ${value}`);
    const outer = base;
    base = top;
    try {
      if (!this.test(node, done)) return null;
      const captures: Record<string, unknown> = {};
      for (let i = base; i < top; i++) captures[names[i]] = bound[i];
      return captures as Captures;
    } finally {
      while (top > base) bound[--top] = undefined;
      base = outer;
    }
  }

  /** Also captures the value itself. */
  as<Name extends string>(name: Name): Pattern<Captures & Record<Name, Matched>, Matched> {
    return new Pattern(both(this.test, (node, rest) => bind(name, handleOf(node), rest)));
  }

  /** Matches only if `test` accepts the value. */
  where(test: (value: Matched) => boolean): Pattern<Captures, Matched> {
    return new Pattern(both(this.test, (node, rest) => test(handleOf(node)) && rest()));
  }

  /** Matches only a value with exactly one use. */
  oneUse(): Pattern<Captures, Matched> {
    return new Pattern((node, rest) => node.firstUse?.nextUse === null && this.test(node, rest));
  }
}

export function both(first: Test, second: Test): Test {
  return (node, rest) => first(node, () => second(node, rest));
}
