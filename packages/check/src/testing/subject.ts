import type { IRFunction } from "sandbox-ir";
import type { Code } from "../interpreter/code.js";
import type { GlobalSymbol, Program } from "../interpreter/program.js";

/** A function with all that it can reach, as `program` captured them. Later edits do not affect it. */
export class Subject {
  readonly code: Code;
  readonly symbols: ReadonlyMap<string, GlobalSymbol>;

  constructor(
    fn: IRFunction,
    readonly program: Program,
  ) {
    this.symbols = new Map(this.program.capture([fn]).map((symbol) => [symbol.key, symbol]));
    this.code = this.program.code(fn);
  }
}

/** Why the two cannot be given the same inputs, or null. */
export function mismatch(source: Subject, target: Subject): string | null {
  const problem = source.code.problem ?? target.code.problem;
  if (problem !== null) return `not modelled: ${problem.reason}`;
  if (source.program.shapes.layout.text !== target.program.shapes.layout.text) return "the data layouts differ";
  // Named structs of two modules may share a name and differ.
  const signature = ({ code }: Subject): string =>
    `${code.type} ${code.parameters.map(({ shape }) => shape.lanes.map(({ type }) => type))}`;
  if (signature(source) === signature(target)) return null;
  return `the types differ: ${source.code.type} and ${target.code.type}`;
}
