// Records which edges and blocks a run passes, by wrapping the ops of a copy of the compiled code.

import type { Code, Op } from "../interpreter/code.js";
import type { RuntimeValue } from "../interpreter/values.js";
import type { Point, Version } from "./change.js";
import type { Block } from "./outline.js";

/** What one version of a function did on one input. */
export interface Trace {
  /** The numbers of the points that it passed. */
  readonly points: number[];
  /** The last value of each register, which includes the operands of each comparison. Null if it was not called. */
  registers: readonly RuntimeValue[] | null;
}

export class Probe {
  readonly points: Point[] = [];
  trace: Trace = { points: [], registers: null };
  private readonly numbers = new Map<Block, Map<Block | null, number>>();
  /** For each point, the last trace that passed it. */
  private readonly passedBy: (Trace | null)[] = [];

  /** `blocks` are those that can run. */
  constructor(
    readonly version: Version,
    readonly blocks: readonly Block[],
  ) {
    for (const from of blocks) {
      const numbers = new Map<Block | null, number>();
      for (const to of new Set([null, ...from.successors])) {
        numbers.set(to, this.points.push({ from, to }) - 1);
        this.passedBy.push(null);
      }
      this.numbers.set(from, numbers);
    }
  }

  numberOf({ from, to }: Point): number | undefined {
    return this.numbers.get(from)?.get(to);
  }

  reset(): void {
    this.trace = { points: [], registers: null };
  }

  /** `code` is that of the version, or of a region of it. `exits` replace the ops at which a region ends. */
  instrumented(code: Code, exits: ReadonlyMap<number, Op> = new Map()): Code {
    const ops = [...code.ops];
    // The register past the end holds a mark of the block that the frame has left. Only its identity counts.
    const previous = code.slots.size;
    const entries = new Map<Block, Map<RuntimeValue, number>>();
    for (const from of this.blocks) {
      const mark: RuntimeValue = [];
      for (const [to, number] of this.numbers.get(from) ?? [])
        if (to !== null) entries.set(to, (entries.get(to) ?? new Map()).set(mark, number));
      const terminator = from.body[from.body.length - 1];
      ops[terminator.op] = before(ops[terminator.op], (registers) => {
        registers[previous] = mark;
      });
      const end = this.numberOf({ from, to: null }) as number;
      if (from.last !== null) ops[from.last.op] = before(ops[from.last.op], (registers) => this.pass(end, registers));
    }
    for (const [index, op] of exits) ops[index] = op;
    for (const [{ body }, edges] of entries) {
      ops[body[0].op] = before(ops[body[0].op], (registers) => {
        const edge = edges.get(registers[previous]);
        if (edge !== undefined) this.pass(edge, registers);
      });
    }
    return { ...code, ops, registers: [...code.registers, "undef"] };
  }

  private pass(point: number, registers: readonly RuntimeValue[]): void {
    const { trace } = this;
    if (this.passedBy[point] === trace) return;
    this.passedBy[point] = trace;
    trace.points.push(point);
    trace.registers = registers;
  }
}

function before(op: Op, action: (registers: RuntimeValue[]) => void): Op {
  return (machine, registers, frame) => {
    action(registers);
    op(machine, registers, frame);
  };
}
