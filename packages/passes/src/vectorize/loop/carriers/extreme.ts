// `if (x < least) least = x, at = i`: an extreme, with any values that are taken along with it. Each lane finds
// its own, and the positions break ties between the lanes as the scalar loop's order would. That also makes
// a float maximum exact, with its NaNs and the signs of its zeros.

import {
  type BasicBlock,
  FCmpInst,
  FloatPredicate,
  ICmpInst,
  Instruction,
  IntPredicate,
  type IRBuilder,
  type PHINode,
  type Predicate,
  SelectInst,
  type Value,
} from "sandbox-ir";
import type { Loop } from "#analysis";
import { range } from "../../shared/lanes.js";
import { foldLanes } from "../../shared/reductions.js";
import type { CarrierCode, CarrierRule } from "../carrier.js";
import type { VectorStage } from "../stage.js";
import { mostPositions, Positions, positionType } from "./positions.js";

interface Extreme {
  /** The extreme first, and then the phis that change along with it. */
  readonly phis: readonly PHINode[];
  /** What each phi takes when a new extreme is found. */
  readonly values: readonly Value[];
  /** Holds of a new extreme and the old one. */
  readonly predicate: Predicate;
}

export const carryExtreme: CarrierRule = (phi, _, loop) => {
  const extreme = matchExtreme(phi, loop);
  if (extreme === null) return null;
  const { phis, values, predicate } = extreme;
  const [candidate] = values;
  const hasOneZero = candidate instanceof Instruction && candidate.facts.name === "llvm.fabs";
  const tiesAreEqual = phi.type.isInteger || (hasOneZero && FloatPredicate.isStrict(predicate as FloatPredicate));
  if (phis.length === 1 && tiesAreEqual)
    return { phis, allowsMask: true, begin: (...given) => valueOnly(extreme, ...given) };
  const maxTripCount = mostPositions(positionType(phi.type));
  return { phis, allowsMask: true, maxTripCount, begin: (...given) => withPositions(extreme, ...given) };
};

function matchExtreme(phi: PHINode, loop: Loop): Extreme | null {
  const usersOf = (value: Value): Instruction[] => (value.users as Instruction[]).filter((user) => loop.contains(user));
  const nextOf = (each: PHINode): Value => each.getIncomingValueForBlock(loop.latch as BasicBlock) as Value;
  const feedsOnly = (value: Value, ...users: Value[]): boolean => usersOf(value).every((user) => users.includes(user));
  const test = usersOf(phi).find((user) => user instanceof ICmpInst || user instanceof FCmpInst);
  const update = nextOf(phi);
  if (test === undefined || phi.type.isPointer || !feedsOnly(phi, test, update) || !feedsOnly(update, phi)) return null;
  const candidate = test.operands.find((operand) => operand !== phi);
  if (candidate === undefined || !(update instanceof Instruction)) return null;

  // All the selects on the test must keep their phis on the same outcome.
  const selects = usersOf(test);
  const taken = new Map<PHINode, Value>();
  const outcomes = new Set<boolean>();
  for (const select of selects) {
    const owner = loop.header.phis.find((each) => nextOf(each) === select);
    if (!(select instanceof SelectInst) || owner === undefined || select.condition !== test) return null;
    const others = [select.trueValue, select.falseValue].filter((value) => value !== owner);
    if (others.length !== 1 || others[0] === test || !feedsOnly(select, owner)) return null;
    if (owner !== phi && !feedsOnly(owner, select)) return null;
    taken.set(owner, others[0]);
    outcomes.add(select.falseValue === owner);
  }
  if (outcomes.size !== 1) return null;
  const asWritten = test.getOperand(0) === candidate ? test.predicate : test.swappedPredicate;
  const predicate = outcomes.has(true) ? asWritten : inverseOf(asWritten, phi);
  const isOwnSelect = taken.get(phi) === candidate;
  const isIntrinsic = update.facts.name === extremeIntrinsic(predicate, phi) && update.operands.includes(candidate);
  if (!isOrdering(predicate, phi) || !(isOwnSelect || (isIntrinsic && update.operands.includes(phi)))) return null;
  taken.delete(phi);
  return { phis: [phi, ...taken.keys()], values: [candidate, ...taken.values()], predicate };
}

function inverseOf(predicate: Predicate, { type }: Value): Predicate {
  return type.isInteger
    ? IntPredicate.inverse(predicate as IntPredicate)
    : FloatPredicate.inverse(predicate as FloatPredicate);
}

/** A test that a NaN passes would make the result depend on what follows the last NaN. */
function isOrdering(predicate: Predicate, { type }: Value): boolean {
  return type.isInteger
    ? !IntPredicate.isEquality(predicate as IntPredicate)
    : ["olt", "ole", "ogt", "oge"].includes(predicate);
}

function extremeIntrinsic(predicate: Predicate, { type }: Value): string | null {
  if (!type.isIntOrIntVector) return null;
  const ordering = predicate as IntPredicate;
  return `llvm.${IntPredicate.isSigned(ordering) ? "s" : "u"}${IntPredicate.isLess(ordering) ? "min" : "max"}`;
}

function beats(b: IRBuilder, predicate: Predicate, challenger: Value, holder: Value): Value {
  if (holder.type.isIntOrIntVector) return b.icmp(predicate as IntPredicate, challenger, holder);
  return b.fcmp(predicate as FloatPredicate, challenger, holder);
}

function better(b: IRBuilder, predicate: Predicate, challenger: Value, holder: Value): Value {
  const intrinsic = extremeIntrinsic(predicate, holder);
  if (intrinsic !== null) return b.intrinsic(intrinsic, [challenger, holder]);
  return b.select(beats(b, predicate, challenger, holder), challenger, holder);
}

/** Every lane starts from the initial value, so either all of them are NaN or none is. */
function bestOfAll(b: IRBuilder, predicate: Predicate, vectors: readonly Value[]): Value {
  const combine = (x: Value, y: Value): Value => better(b, predicate, x, y);
  const vector = vectors.reduce(combine);
  const intrinsic = extremeIntrinsic(predicate, vector);
  return intrinsic === null ? foldLanes(b, vector, combine) : b.reduce(intrinsic, vector);
}

function valueOnly({ values, predicate }: Extreme, stage: VectorStage, [initial]: readonly Value[]): CarrierCode {
  return {
    state: range(stage.interleave).map(() => stage.splat(initial)),
    enter() {},
    leave(step, state) {
      const best = state[step.part];
      return state.with(step.part, step.whereActive(better(step.b, predicate, step.vector(values[0]), best), best));
    },
    finish: (b, state) => [bestOfAll(b, predicate, state)],
  };
}

function withPositions(
  { phis, values, predicate }: Extreme,
  stage: VectorStage,
  initial: readonly Value[],
): CarrierCode {
  const { interleave, lanes } = stage;
  const { type } = phis[0];
  const positions = new Positions(stage, positionType(type));
  const linearOf = (i: number) => (i === 0 ? undefined : stage.emission.legal.linear.get(values[i]));
  // The state has a row of vectors for the positions, and one for each phi whose value cannot be computed from them.
  const rows = range(phis.length).filter((i) => linearOf(i) === undefined);
  const rowOf = (state: readonly Value[], row: number): Value[] =>
    state.slice(row * interleave, (row + 1) * interleave);
  return {
    state: [...positions.none, ...rows.flatMap((i) => positions.none.map(() => stage.splat(initial[i])))],
    enter() {},
    leave(step, state) {
      const { b, part } = step;
      const news = [positions.of(step), ...rows.map((i) => step.vector(values[i]))];
      const best = state[interleave + part];
      const wins = step.masks.both(step.masks.active, beats(b, predicate, news[1], best));
      const next = [...state];
      for (const [row, value] of news.entries())
        next[row * interleave + part] = b.select(wins, value, rowOf(state, row)[part]);
      // This form keeps the mask out of the chain from one iteration to the next.
      if (step.masks.active === null) next[interleave + part] = better(b, predicate, news[1], best);
      return next;
    },
    finish(b, state) {
      const best = bestOfAll(b, predicate, rowOf(state, 1));
      const bests = b.splat(best, lanes);
      // Under a strict test the first of equal values wins. -1 loses both as the unsigned least and as the signed greatest.
      const isStrict = type.isInteger
        ? IntPredicate.isStrict(predicate as IntPredicate)
        : FloatPredicate.isStrict(predicate as FloatPredicate);
      const tieBreak = isStrict ? "llvm.umin" : "llvm.smax";
      const tied = rowOf(state, 1).map((vector, part) => {
        const isTied = type.isInteger ? b.icmp("eq", vector, bests) : b.fcmp("oeq", vector, bests);
        return b.select(isTied, state[part], positions.none[part]);
      });
      const position = b.reduce(
        tieBreak,
        tied.reduce((x, y) => b.intrinsic(tieBreak, [x, y])),
      );
      return phis.map((_, i) => {
        const linear = linearOf(i);
        if (linear !== undefined) return positions.compute(b, position, linear, initial[i]);
        return i === 0 && type.isInteger
          ? best
          : positions.pick(b, position, rowOf(state, rows.indexOf(i) + 1), initial[i]);
      });
    },
  };
}
