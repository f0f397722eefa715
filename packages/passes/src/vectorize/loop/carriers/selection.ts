// Reductions that replace their value whenever a condition holds: by one invariant (any-of), or by
// a value of that iteration, so that the last such iteration decides (find-last).

import { CmpInst, ConstantInt, IntegerType, type PHINode, PoisonValue, SelectInst, type Value } from "sandbox-ir";
import { choicesOf, type Reduction } from "#analysis";
import { widen } from "../../shared/lanes.js";
import type { CarrierRule } from "../carrier.js";
import { choose } from "../rules/operations.js";
import type { VectorStep } from "../step.js";
import { mostPositions, Positions, positionType } from "./positions.js";

export const carryAnyOf: CarrierRule = (phi, reduction) => {
  if (reduction?.kind !== "reduction" || reduction.operation !== "any-of") return null;
  const [replacement] = replacementsOf(reduction);
  return {
    phis: [phi],
    stores: reduction.stores,
    allowsMask: true,
    begin({ lanes }, [initial]) {
      // A vector of i1 would be packed and unpacked in every iteration.
      const type = widen(IntegerType.get(phi.context, comparedBits(reduction)), lanes);
      return {
        state: [ConstantInt.get(type, 0)],
        enter() {},
        leave: (step, [seen]) => [step.b.or(seen, step.b.sext(lanesReplaced(reduction, step), type))],
        finish: (b, [seen]) => [b.select(b.reduce("or", b.icmp("slt", seen, 0)), replacement, initial)],
      };
    },
  };
};

export const carryFindLast: CarrierRule = (phi, reduction) => {
  if (reduction?.kind !== "reduction" || reduction.operation !== "find-last") return null;
  const type = positionType(phi.type);
  const [replacement, another] = replacementsOf(reduction);
  return {
    phis: [phi],
    stores: reduction.stores,
    allowsMask: true,
    maxTripCount: mostPositions(type),
    begin(stage, [initial]) {
      const { interleave, lanes } = stage;
      const positions = new Positions(stage, type);
      const linear = another === undefined ? stage.emission.legal.linear.get(replacement) : undefined;
      const empty = PoisonValue.get(widen(phi.type, lanes));
      return {
        state: [...positions.none, ...(linear ? [] : positions.none.map(() => empty))],
        enter() {},
        leave(step, state) {
          const { b, part } = step;
          const replaced = lanesReplaced(reduction, step);
          const next = state.with(part, b.select(replaced, positions.of(step), state[part]));
          if (linear) return next;
          const kept = state[interleave + part];
          return next.with(interleave + part, b.select(replaced, newValues(reduction, step), kept));
        },
        finish(b, state) {
          const latest = state.slice(0, interleave).reduce((x, y) => b.intrinsic("llvm.smax", [x, y]));
          const last = b.reduce("llvm.smax", latest);
          if (linear) return [positions.compute(b, last, linear, initial)];
          return [positions.pick(b, last, state.slice(interleave), initial)];
        },
      };
    },
  };
};

const linksOf = ({ chain }: Reduction): readonly (PHINode | SelectInst)[] => chain as (PHINode | SelectInst)[];

function replacementsOf(reduction: Reduction): Value[] {
  const links = linksOf(reduction);
  const running = new Set<Value>([reduction.phi, ...links]);
  return [...new Set(links.flatMap(choicesOf))].filter((value) => !running.has(value));
}

/** Follows the chain's choices in each lane, down to the phi or to a replacement. */
function chosen(reduction: Reduction, step: VectorStep, vectorOf: (leaf: Value) => Value): Value {
  const vectors = new Map<Value, Value>();
  for (const link of linksOf(reduction))
    vectors.set(
      link,
      choose(link, step, (choice) => vectors.get(choice) ?? vectorOf(choice)),
    );
  return vectors.get(reduction.update) as Value;
}

function lanesReplaced(reduction: Reduction, step: VectorStep): Value {
  const { phi, update, chain } = reduction;
  const constant = (isOn: boolean): Value => step.vector(ConstantInt.getBool(phi.context, isOn));
  let mask: Value;
  if (chain.length === 1 && update instanceof SelectInst) {
    const condition = step.vector(update.condition);
    mask = update.falseValue === phi ? condition : step.b.not(condition);
  } else mask = chosen(reduction, step, (leaf) => constant(leaf !== phi));
  // A poison condition spoils the scalar result only until the next replacement, which may be in another lane.
  return step.masks.both(step.masks.active, step.b.freeze(mask));
}

/** What the lanes that replace the value put in its place. */
function newValues(reduction: Reduction, step: VectorStep): Value {
  const [first, another] = replacementsOf(reduction);
  if (another === undefined) return step.vector(first);
  return chosen(reduction, step, (leaf) => step.vector(leaf === reduction.phi ? first : leaf));
}

/** The width of the lanes in which the machine is likely to hold the condition. */
function comparedBits({ chain }: Reduction): number {
  const condition = chain.find((link) => link instanceof SelectInst)?.condition;
  return Math.max(8, (condition instanceof CmpInst && condition.getOperand(0).type.scalarSizeInBits) || 32);
}
