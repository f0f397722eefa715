// Swaps the operands of commutative lanes, so that each side makes the best bundle.

import { Constant, Instruction, LoadInst, type Value } from "sandbox-ir";
import { laneOperands, shapeOf } from "../shared/lane-wise.js";
import type { MemoryDependences } from "./dependences.js";
import type { Step } from "./operations.js";

const LOOKAHEAD = 2;
/** The opcodes that often alternate. */
const OPPOSITES: Readonly<Record<string, string>> = { add: "sub", sub: "add", fadd: "fsub", fsub: "fadd" };

/** The bundle for each operand of the steps. `vectorOf` tells which vector already holds a value. */
export function operandBundles(
  steps: readonly Step[],
  dependences: MemoryDependences,
  vectorOf: (value: Value) => Value | undefined,
): Value[][] {
  const rows = steps.map(({ operands }) => [...operands]);
  if (steps.some(({ commutes }) => commutes) && !swapForButterfly(steps, rows)) {
    const likeness = (a: Value, b: Value, gap: number): number =>
      new Likeness(dependences, vectorOf, gap).of(a, b, LOOKAHEAD);
    // A lane that does not commute sets the pattern. From there the others follow their neighbours, outwards.
    const anchor = Math.max(
      0,
      steps.findIndex(({ commutes, source }) => !commutes && source !== null),
    );
    const follow = (lane: number, neighbour: number): void => {
      if (!steps[lane].commutes) return;
      const [left, right] = rows[lane];
      const fit = (a: Value, b: Value): number =>
        likeness(rows[neighbour][0], a, lane - neighbour) + likeness(rows[neighbour][1], b, lane - neighbour);
      if (fit(right, left) > fit(left, right)) rows[lane].splice(0, 2, right, left);
    };
    for (let lane = anchor + 1; lane < rows.length; lane++) follow(lane, lane - 1);
    for (let lane = anchor - 1; lane >= 0; lane--) follow(lane, lane + 1);
  }
  return rows[0].map((_, operand) => rows.map((row) => row[operand]));
}

/** Where `a + b` and `a - b` are both lanes, `b + a` makes each side hold every value once, so one vector serves both. */
function swapForButterfly(steps: readonly Step[], rows: Value[][]): boolean {
  const fixed = new Map(rows.filter((_, lane) => !steps[lane].commutes).map(([left, right]) => [left, right]));
  const swappable = rows.filter((_, lane) => steps[lane].commutes);
  if (fixed.size !== swappable.length || !swappable.every(([a, b]) => fixed.get(a) === b || fixed.get(b) === a))
    return false;
  for (const row of swappable) if (fixed.get(row[0]) === row[1]) row.reverse();
  return true;
}

/** Scores how well two values would sit in one vector, `gap` lanes apart: from 0 for a pack to 4 for a free vector. */
class Likeness {
  constructor(
    private readonly dependences: MemoryDependences,
    private readonly vectorOf: (value: Value) => Value | undefined,
    private readonly gap: number,
  ) {}

  of(first: Value, second: Value, depth: number): number {
    const [a, b] = [withoutSign(first), withoutSign(second)];
    if (a === b) return 3.5;
    if (a instanceof Constant && b instanceof Constant) return 3;
    if (a instanceof LoadInst && b instanceof LoadInst && !a.type.isScalable) {
      const distance = this.dependences.distance(a, b);
      return distance === null ? 0.5 : distance === this.gap ? 4 : 2 + 1 / (1 + Math.abs(distance));
    }
    const vector = this.vectorOf(a);
    if (vector !== undefined && vector === this.vectorOf(b)) return 4;
    if (!(a instanceof Instruction && b instanceof Instruction) || a.parent !== b.parent) return 0;
    if (a.opcode !== b.opcode) return OPPOSITES[a.opcode] === b.opcode ? 1 : 0;
    return depth === 0 || shapeOf(a) === null || shapeOf(a) !== shapeOf(b)
      ? 1.5
      : 1.5 + this.ofOperands(a, b, depth - 1) / 2;
  }

  private ofOperands(a: Instruction, b: Instruction, depth: number): number {
    const [xs, ys] = [laneOperands(a), laneOperands(b)];
    const straight = xs.reduce((sum, x, i) => sum + this.of(x, ys[i], depth), 0);
    const crossed =
      a.isCommutative && xs.length === 2 ? this.of(xs[0], ys[1], depth) + this.of(xs[1], ys[0], depth) : 0;
    return Math.max(straight, crossed) / xs.length;
  }
}

function withoutSign(value: Value): Value {
  return value instanceof Instruction && value.opcode === "fneg" ? value.getOperand(0) : value;
}
