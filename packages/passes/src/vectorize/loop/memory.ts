// What the vector loop must know of a loop's loads and stores: where they point, which of them need
// a mask, which must keep their order, and which run-time checks make the rest independent.

import { type BasicBlock, type Instruction, type IRFunction, LoadInst, StoreInst, type Type } from "sandbox-ir";
import {
  type Condition,
  type Dependence,
  type Dependences,
  isDereferenceableInLoop,
  type LoopAccess,
  type Recurrence,
  scalarEvolution,
} from "#analysis";
import type { SimpleLoop } from "../../utils/index.js";
import { isDeclaredParallel } from "./hints.js";
import { LoopRefusal } from "./refusal.js";

/** The tactic that asks `LoopMemory.plan` to separate arrays. */
export const SEPARATE_ARRAYS = "separate-arrays";

export interface VectorAccess {
  readonly inst: LoadInst | StoreInst;
  /** Of the value that it loads or stores. */
  readonly type: Type;
  /** In bytes. Null if a vector of the type is not laid out like an array of it. */
  readonly size: number | null;
  /** Null if the address does not move by an invariant step. */
  readonly address: Recurrence | null;
  /** That step in bytes, if it is a constant. */
  readonly stride: number | null;
  /** A load that cannot trap in any iteration, whichever branches and exits are taken. */
  readonly isAlwaysSafe: boolean;
}

/** The order that one plan must keep, once its run-time checks have passed. */
export interface MemoryPlan {
  /** For each access, those before it in the text that a step must also do first. */
  readonly earlier: ReadonlyMap<Instruction, readonly Instruction[]>;
  /** The accesses that some dependence ties to another, despite the checks. */
  readonly dependent: ReadonlySet<Instruction>;
}

interface LoopShape {
  readonly unconditional: ReadonlySet<BasicBlock>;
  readonly exitsAtLatch: boolean;
  readonly exitsEarly: boolean;
}

export class LoopMemory {
  /** In program order. */
  readonly accesses = new Map<Instruction, VectorAccess>();
  /** Stores to one place in every iteration. The vector loop leaves them to the last iteration, which is scalar. */
  readonly overwritten = new Set<Instruction>();
  /** The most lanes that any run-time checks could allow. */
  readonly maxLanes: number;
  /** Whether an iteration may be done twice, as far as memory goes. */
  readonly isIndependent: boolean;
  /** A store's dependence on itself is left out, since its lanes are written in order. */
  private readonly all: readonly Dependence[];
  private readonly isParallel: boolean;

  /** Throws a `LoopRefusal` if not even two lanes can run at once. */
  constructor(
    loop: SimpleLoop,
    private readonly found: Dependences,
    { unconditional, exitsAtLatch, exitsEarly }: LoopShape,
  ) {
    const { snapshot } = loop;
    const evolution = scalarEvolution(loop.header.parent as IRFunction);
    const alwaysRuns = (inst: Instruction): boolean => unconditional.has(inst.parent as BasicBlock);
    const certain = exitsEarly ? [] : found.accesses.filter(({ inst }) => alwaysRuns(inst));
    for (const { inst, address: pointer, size } of found.accesses) {
      const { type } = inst instanceof StoreInst ? inst.valueOperand : inst;
      const address = pointer.recurrenceIn(snapshot);
      const step = address?.step.constant ?? null;
      const stride = step !== null && Number.isSafeInteger(Number(step)) ? Number(step) : null;
      // Only a linear address is computed afresh. Any other may be poison where the access does not run.
      const isAt = (other: LoopAccess): boolean =>
        address === null ? other.inst.pointerOperand === inst.pointerOperand : other.address.equals(pointer);
      const isTouchedAnyway = certain.some(
        (other) => other.size >= size && other.inst.alignment >= inst.alignment && isAt(other),
      );
      // The access sees its address in the light of the branches above it, so that may be wrong where it does not run.
      const isReadable = (): boolean =>
        evolution.of(inst.pointerOperand).equals(pointer) && isDereferenceableInLoop(inst, snapshot);
      const isAlwaysSafe = inst instanceof LoadInst && (isTouchedAnyway || isReadable());
      this.accesses.set(inst, { inst, type, size: packedSize(type, inst), address, stride, isAlwaysSafe });
      if (inst instanceof StoreInst && stride === 0 && exitsAtLatch && alwaysRuns(inst)) this.overwritten.add(inst);
    }
    this.all = found.all.filter(({ source, sink }) => source !== sink);
    this.isIndependent = isRepeatable(loop, found);
    this.isParallel = isDeclaredParallel(loop, [...this.accesses.keys()]);

    let lanes = 64;
    while (lanes > 1 && this.checksFor(lanes, this.all.filter(this.movesFreely)) === null) lanes /= 2;
    if (lanes === 1) throw this.blame();
    this.maxLanes = lanes;
  }

  /** Whether accesses through different pointers may overlap, for all that is known. */
  get mayOverlap(): boolean {
    return this.all.some(({ cause }) => cause === "may-alias");
  }

  /**
   * `separate` asks for checks after which different arrays do not overlap at all, so that their accesses may
   * pass each other. Otherwise the checks are cheaper, and also admit an array that is rewritten in place.
   */
  checks(lanes: number, separate: boolean): Condition[] {
    const separated = this.all.filter((dependence) => this.isSeparated(dependence, separate));
    const checks = this.checksFor(lanes, separated);
    if (checks === null) throw new LoopRefusal("dependence", undefined, `at most ${this.maxLanes} lanes are safe`);
    return checks;
  }

  /** What is left of the dependences behind the `checks` for the same arguments. */
  plan(lanes: number, separate: boolean): MemoryPlan {
    const earlier = new Map<Instruction, Instruction[]>();
    const dependent = new Set<Instruction>();
    for (const dependence of this.all.filter((each) => !this.isSeparated(each, separate))) {
      const { source, sink, isForward, minDistance } = dependence;
      const [first, second] = isForward ? [source.inst, sink.inst] : [sink.inst, source.inst];
      dependent.add(first).add(second);
      if (minDistance < lanes) earlier.set(second, [...(earlier.get(second) ?? []), first]);
    }
    return { earlier, dependent };
  }

  private isSeparated(dependence: Dependence, separate: boolean): boolean {
    return this.movesFreely(dependence) || (separate && dependence.cause === "may-alias" && dependence.isCheckable);
  }

  /** Whether the dependence has an access that the vector loop hoists or omits. Such a one must be ruled out. */
  private readonly movesFreely = ({ source, sink }: Dependence): boolean =>
    [source.inst, sink.inst].some(
      (inst) => this.overwritten.has(inst) || (inst instanceof LoadInst && this.accesses.get(inst)?.stride === 0),
    );

  private checksFor(lanes: number, separated: readonly Dependence[]): Condition[] | null {
    const apart = this.found.checksToSeparate(separated);
    const settled = new Set(separated);
    const others = this.isParallel ? [] : this.all.filter((dependence) => !settled.has(dependence));
    const inStep = this.found.checksFor(lanes, others);
    return apart && inStep && [...apart, ...inStep];
  }

  private blame(): LoopRefusal {
    const inTheWay = new Set([...this.found.blockers(2), ...this.all.filter(this.movesFreely)]);
    const culprit = this.all.find((dependence) => inTheWay.has(dependence) && !dependence.isCheckable);
    return new LoopRefusal(culprit?.cause === "same-object" ? "dependence" : "uncheckable-overlap", culprit?.sink.inst);
  }
}

/**
 * Whether doing an iteration twice leaves what doing it once could. No access may touch what another writes. And if a
 * branch might go the other way the second time, as one on a `freeze` may, the stores of both ways would stay.
 */
export function isRepeatable(loop: SimpleLoop, { all, accesses }: Dependences): boolean {
  if (all.length > 0) return false;
  if (accesses.filter(({ isWrite }) => isWrite).length < 2) return true;
  const deciding = new Set(loop.blocks.map((block) => block.terminator as Instruction));
  for (const inst of deciding) {
    if (inst.opcode === "freeze" || inst.fastMathFlags.some((flag) => flag !== "nnan" && flag !== "ninf")) return false;
    for (const operand of inst.operands) if (!loop.isInvariant(operand)) deciding.add(operand as Instruction);
  }
  return true;
}

/** A type's size in bytes, if a vector of it is laid out like an array of it. */
export function packedSize(type: Type, { dataLayout }: Instruction): number | null {
  const bytes = dataLayout.knownStoreSize(type);
  // An i24 fills its three bytes, but the back end spreads the lanes of a masked access as in an array, by four.
  const isRegular = bytes !== null && Number.isInteger(Math.log2(bytes));
  return isRegular && dataLayout.getTypeSizeInBits(type) === 8 * bytes ? bytes : null;
}
