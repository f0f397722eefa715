import type { IRFunction } from "sandbox-ir";
import type { Code } from "../interpreter/code.js";
import type { GlobalSymbol, Program } from "../interpreter/program.js";

/** A function with all that it can reach, as `program` captured them. Later edits do not affect it. */
export interface Subject {
  readonly program: Program;
  /** The function's code, or that of a region of it. */
  readonly code: Code;
  /** By key, with the function itself first. */
  readonly symbols: ReadonlyMap<string, GlobalSymbol>;
}

export function subjectOf(fn: IRFunction, program: Program): Subject {
  const symbols = new Map(program.capture([fn]).map((symbol) => [symbol.key, symbol]));
  return { program, code: program.code(fn), symbols };
}

export function reachedCodes({ symbols, program }: Subject): Code[] {
  return [...symbols.values()].filter(({ callee }) => callee?.isDefined).map(({ global }) => program.code(global));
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
