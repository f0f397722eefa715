// Builds vectors bottom-up: a bundle asks for the bundles of its operands, down to loads, constants
// and packs. It only adds code. `finish` then hands the scalars' users over and erases what is dead.

import {
  type BasicBlock,
  CastInst,
  Constant,
  Fold,
  Instruction,
  IntegerType,
  LoadInst,
  operationFacts,
  PHINode,
  type Type,
  type Value,
} from "sandbox-ir";
import { Refusal } from "../../manager/errors.js";
import { isDeterministic } from "../../utils/index.js";
import { allSame, earliest, floorPowerOfTwo, keyOf, latest, range, widen } from "../shared/lanes.js";
import { canNarrow } from "../shared/narrowing.js";
import { firstPlaceIn } from "../shared/placement.js";
import { Shuffler } from "../shared/shuffles.js";
import { commonFlags, inheritMetadata } from "../shared/widen.js";
import { type LoadedField, loadedField, vectorLike } from "./aggregates.js";
import { Cleanup } from "./cleanup.js";
import type { VectorContext } from "./context.js";
import { Homes } from "./homes.js";
import { type BundleVerdict, judgeBundle, type RefusalReason } from "./legality.js";
import type { LoadRuns } from "./load-runs.js";
import { MemoryOrder } from "./memory-order.js";
import { operandBundles } from "./operand-order.js";
import type { Operation } from "./operations.js";
import { widenOperation } from "./widen.js";

/** The ways in which plans of one width can differ. All are off in the first plan. */
export const TACTICS = [
  "memory-order",
  "keep-repeats",
  "gather-loads",
  "keep-wide",
  "half-narrow",
  "no-rewrite",
  "no-split",
  "whole-tail",
  "no-extracts",
] as const;
export type Tactic = (typeof TACTICS)[number];

const MAX_DEPTH = 160;
/** Lanes that are spread over more bundles than this would need too many shuffles. */
const MAX_SOURCE_BUNDLES = 4;

export class Emitter {
  /** The tactics that would have made a difference, so that the search need not try the others. */
  readonly consulted = new Set<Tactic>();
  /** Why bundles had to be packed. */
  readonly refusals = new Set<RefusalReason>();
  private readonly shuffler: Shuffler;
  private readonly cleanup: Cleanup;
  private readonly homes: Homes;
  private readonly built = new Map<string, Value>();
  private readonly loads: LoadRuns;
  private readonly orders = new Map<number, MemoryOrder>();
  private depth = 0;
  private fuel: number;

  /** `scope` is the scalar code that the plan is about. */
  constructor(
    readonly context: VectorContext,
    scope: ReadonlySet<Instruction>,
    private readonly tactics: readonly Tactic[] = [],
  ) {
    this.shuffler = new Shuffler(context.scheduler);
    this.cleanup = new Cleanup(context.scheduler);
    this.homes = new Homes(this.shuffler, this.cleanup);
    this.loads = context.loadsIn(scope);
    this.fuel = 2 * scope.size + 16;
  }

  uses(tactic: Tactic): boolean {
    this.consulted.add(tactic);
    return this.tactics.includes(tactic);
  }

  judge(lanes: readonly Value[]): BundleVerdict {
    const verdict = judgeBundle(lanes, this.context.dependences);
    if (verdict.kind === "split" && this.uses("no-split")) return { kind: "pack", reason: "different-opcodes" };
    const rewritten = verdict.kind === "widen" && verdict.operation.form === "partial";
    return rewritten && this.uses("no-rewrite") ? judgeBundle(lanes, this.context.dependences, false) : verdict;
  }

  /** Whether a seed's lanes can come from anything better than a pack. */
  isWorthwhile(lanes: readonly Value[]): boolean {
    const verdict = this.homes.holdAll(lanes, lanes[0].type.scalarType) ? null : this.judge(lanes);
    if (verdict?.kind === "pack") this.refusals.add(verdict.reason);
    return verdict?.kind !== "pack" || this.context.force;
  }

  /**
   * A vector of `lanes`, for a user at or after `anchor`. With a narrower integer as `element`, it
   * holds their low bits.
   */
  vectorize(given: readonly Value[], anchor: Instruction, element = given[0].type.scalarType): Value {
    const lanes = given.every((lane) => lane instanceof LoadInst)
      ? given.map((load) => this.loads.originalOf(load))
      : given;
    const known = this.builtFor(lanes, anchor, element);
    if (known !== null) return known;
    this.depth++;
    const vector = this.build(lanes, anchor, element);
    this.cleanup.suspect(vector);
    this.depth--;
    this.built.set(`${element} ${keyOf(lanes)}`, vector);
    return vector;
  }

  /** Erases an instruction without users whose work the new code does. What fed it stays until `finish`. */
  retire(inst: Instruction): void {
    if (this.homes.has(inst) && !isDeterministic(inst)) throw new Refusal("computed-twice");
    this.cleanup.retire(inst);
  }

  /** Gives the users of the scalars their lanes, and erases all that is dead. */
  finish(): void {
    this.cleanup.run(() => !this.uses("no-extracts"));
  }

  private builtFor(lanes: readonly Value[], anchor: Instruction, element: Type): Value | null {
    const known = this.built.get(`${element} ${keyOf(lanes)}`);
    return known !== undefined && this.context.scheduler.reaches(known, anchor.parent as BasicBlock) ? known : null;
  }

  private build(lanes: readonly Value[], anchor: Instruction, element: Type): Value {
    if (this.homes.holdAll(lanes, element)) return this.homes.assemble(lanes, anchor, element);
    const verdict: BundleVerdict =
      this.depth > MAX_DEPTH || this.fuel-- < 0 ? { kind: "pack", reason: "too-large" } : this.judge(lanes);
    const narrow = element !== lanes[0].type.scalarType;
    if (verdict.kind === "pack") this.refusals.add(verdict.reason);
    if (verdict.kind === "widen" || verdict.kind === "pack") {
      if (this.buildElsewhere(lanes, anchor, element)) return this.homes.assemble(lanes, anchor, element);
    }
    if (verdict.kind === "widen") {
      const vector = this.buildOperation(lanes, verdict.operation, element);
      if (vector !== null) return vector;
    }
    if (narrow) return this.truncate(lanes, anchor, element);
    if (verdict.kind === "load") this.buildLoads(verdict.loads);
    if (verdict.kind === "fields") this.buildFields(lanes, verdict.fields);
    if (verdict.kind === "split") for (const part of verdict.parts) this.vectorize(part, anchor);
    if (verdict.kind === "phi") this.buildPhi([...new Set(verdict.phis)]);
    return this.homes.assemble(lanes, anchor, element);
  }

  /** Computes the lanes in other bundles, from which a shuffle can take them. Returns whether it did. */
  private buildElsewhere(lanes: readonly Value[], anchor: Instruction, element: Type): boolean {
    const distinct = [...new Set(lanes)];
    const inMemoryOrder = this.bundlesInMemoryOrder(lanes);
    if (inMemoryOrder !== null && this.uses("memory-order")) {
      for (const bundle of inMemoryOrder) this.vectorize(bundle, anchor, element);
    } else if (distinct.length < lanes.length && distinct.length > 1 && this.judge(distinct).kind === "widen") {
      if (distinct.length === floorPowerOfTwo(distinct.length) && !this.uses("keep-repeats"))
        this.vectorize(distinct, anchor, element);
    }
    return this.homes.holdAll(lanes, element);
  }

  /** A few other bundles that hold all the lanes, each in the order of its loads. Null if there are none. */
  private bundlesInMemoryOrder(lanes: readonly Value[]): (readonly Value[])[] | null {
    if (lanes.length <= 2) return null;
    const order = this.orders.get(lanes.length) ?? new MemoryOrder(this.loads, lanes.length);
    this.orders.set(lanes.length, order);
    const bundles = [...new Set([...new Set(lanes)].map((lane) => order.bundleOf(lane)))];
    const isOther = (bundle: readonly Value[] | null): bundle is readonly Value[] =>
      bundle !== null && keyOf(bundle) !== keyOf(lanes);
    return bundles.length <= MAX_SOURCE_BUNDLES && bundles.every(isOther) ? bundles : null;
  }

  /** Null if the operation cannot be done in the narrower type. */
  private buildOperation(lanes: readonly Value[], operation: Operation, element: Type): Value | null {
    const sources = operation.steps.map(({ source }) => source);
    const members = sources.filter((source) => source !== null);
    const { opcode } = operation.steps[0];
    // A division may trap, so it waits until every lane would have been computed.
    const anchor = operationFacts(opcode).mayTrap ? latest(members) : earliest(members);
    const bundles = operandBundles(
      operation.steps,
      this.context.dependences,
      (value) => this.homes.of(value, element)?.vector,
    );
    const narrow = element !== lanes[0].type.scalarType;
    const resizes = operation.form === "same" && (opcode === "trunc" || opcode === "sext" || opcode === "zext");
    let vector = resizes ? this.buildNarrowCast(opcode, bundles[0], anchor, element, narrow) : null;
    if (vector === null) {
      const bits = element.scalarSizeInBits;
      if (narrow && !operation.steps.every((step) => canNarrow(step.opcode, step.operands, bits))) return null;
      // Of alternating opcodes, the right operand is built first: in a butterfly its lanes are in their own order.
      const order = range(bundles.length);
      if (operation.form === "alternate") order.reverse();
      const operands: Value[] = [];
      for (const index of order) {
        const isCondition = opcode === "select" && index === 0;
        operands[index] = this.vectorize(bundles[index], anchor, narrow && !isCondition ? element : undefined);
      }
      // Around a loop, the operands lead through a phi back to these very lanes.
      const known = this.builtFor(lanes, anchor, element);
      if (known !== null) return known;
      const type = widen(lanes[0].type, lanes.length).withScalarType(element);
      vector = widenOperation(operation, operands, type, this.context.scheduler.place(operands, anchor), this.shuffler);
    }
    this.homes.settle(sources, vector);
    return this.homes.withFirstCopies(sources, vector, anchor);
  }

  /** Does the work above a `trunc` in a narrower type, and skips the part of an extension that no one reads. */
  private buildNarrowCast(
    opcode: "trunc" | "sext" | "zext",
    inputs: readonly Value[],
    anchor: Instruction,
    element: Type,
    narrow: boolean,
  ): Value | null {
    const [from, to] = [inputs[0].type.scalarSizeInBits, element.scalarSizeInBits];
    if (!narrow && (opcode !== "trunc" || to < 8 || this.judge(inputs).kind !== "widen" || this.uses("keep-wide")))
      return null;
    const working = 2 * to < from && this.uses("half-narrow") ? 2 * to : Math.min(from, to);
    const vector = this.vectorize(inputs, anchor, IntegerType.get(element.context, working));
    return this.cast(working > to ? "trunc" : opcode, vector, element, anchor);
  }

  private truncate(lanes: readonly Value[], anchor: Instruction, element: Type): Value {
    const [first] = lanes;
    if (allSame(lanes) && !(first instanceof Constant)) {
      const scalar = this.cast("trunc", first, element, anchor);
      return this.homes.assemble(Array(lanes.length).fill(scalar), anchor, element);
    }
    const vector = this.cast("trunc", this.vectorize(lanes, anchor), element, anchor);
    const wereInVectors = lanes.every((lane) => this.homes.has(lane));
    if (wereInVectors && vector instanceof Instruction && vector.parent === (first as Instruction).parent)
      this.homes.settle(lanes, vector);
    return vector;
  }

  private cast(opcode: "trunc" | "sext" | "zext", value: Value, element: Type, anchor: Instruction): Value {
    if (value.type.scalarType === element) return value;
    const type = value.type.withScalarType(element);
    const folded = value instanceof Constant ? Fold.cast(opcode, value, type) : null;
    return folded ?? CastInst.create(opcode, value, type, this.context.scheduler.placeHoisted([value], anchor));
  }

  /** Finds vectors for as many of the loads as it can. The others stay scalar. */
  private buildLoads(lanes: readonly LoadInst[]): void {
    const { dependences } = this.context;
    const sorted = [...new Set(lanes)].sort((a, b) => dependences.extentOf(a).offset - dependences.extentOf(b).offset);
    const dense = sorted.every((load, i) => dependences.distance(sorted[0], load) === i);
    if (dense && this.mergeLoads(sorted)) return;
    const windows = sorted.map((load) => (this.homes.has(load) ? [] : this.loads.windowOf(load, lanes.length)));
    if (!dense) this.refusals.add("not-consecutive");
    if (windows.every(({ length }) => length < 2) || this.uses("gather-loads")) return;
    for (const [i, window] of windows.entries())
      if (window.length > 1 && !this.homes.has(sorted[i])) this.mergeLoads(window);
  }

  /** Loads each aggregate again as a vector, which then holds all the fields that are extracted from it. */
  private buildFields(lanes: readonly Value[], fields: readonly LoadedField[]): void {
    for (const [lane, { load }] of fields.entries()) {
      if (this.homes.has(lanes[lane])) continue;
      const type = vectorLike(load.type) as Type;
      const vector = LoadInst.create(type, load.pointerOperand, { before: load, align: load.alignment });
      inheritMetadata(vector, [load]);
      for (const user of load.users) {
        const position = loadedField(user)?.position;
        if (position !== undefined) this.homes.settle([user], vector, position);
      }
    }
  }

  private mergeLoads(loads: readonly LoadInst[]): boolean {
    const vector = this.context.merger.load(loads);
    if (vector === null) this.refusals.add("memory-dependence");
    else this.homes.settle(loads, vector);
    return vector !== null;
  }

  /** The vector is settled before its inputs are built, since a loop leads back to it. */
  private buildPhi(phis: readonly PHINode[]): void {
    const [first] = phis;
    if (phis.some((phi) => this.homes.has(phi)) || firstPlaceIn(first.parent as BasicBlock) === null) return;
    const vector = PHINode.create(widen(first.type, phis.length), [], { before: first });
    vector.setFlags(commonFlags(phis.map(({ flags }) => flags)));
    this.homes.settle(phis, vector);
    const incoming = phis.map((phi) => new Map(phi.incomingBlocks.map((block, i) => [block, phi.getIncomingValue(i)])));
    // A predecessor that is listed twice must bring the very same value.
    const inputs = new Map<BasicBlock, Value>();
    for (const block of new Set(first.incomingBlocks)) {
      const end = block.terminator as Instruction;
      if (!this.context.scheduler.isReachable(block)) throw new Refusal("no-place");
      const lanes = incoming.map((values) => values.get(block) as Value);
      inputs.set(block, this.vectorize(lanes, end));
    }
    for (const block of first.incomingBlocks) vector.addIncoming(inputs.get(block) as Value, block);
  }
}
