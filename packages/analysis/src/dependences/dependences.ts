import {
  type BasicBlock,
  type Instruction,
  IRError,
  type IRFunction,
  MDNode,
  type Metadata,
  MetadataAsValue,
  type PointerType,
} from "sandbox-ir";
import { Assumptions } from "../evolution/assumptions.js";
import type { Condition } from "../evolution/conditions.js";
import { type Tables, tablesAround } from "../evolution/tables.js";
import type { Loop } from "../loops/loops.js";
import { aliasAnalysis } from "../memory/alias.js";
import { scopesAreDisjoint } from "../memory/alias-metadata.js";
import { intrinsicOf } from "../values/inspect.js";
import { type LoopAccess, memoryInstructions, plainAddress, type Site, siteOf } from "./accesses.js";
import { type Footprint, groupOf, isCheckable, laneChecks, type Pair, rangeChecks } from "./checks.js";
import { commonLoops, type Direction, everyOverlap, type Overlap, PairTest } from "./directions.js";
import { extentOf } from "./extents.js";

/** Past this many proofs in one nest, only constant distances are still found. */
const MAX_PROOFS = 400;
const REVERSED: Record<Direction, Direction> = { "<": ">", "=": "=", ">": "<", "*": "*" };

/** Two accesses that may touch the same byte, at least one of which writes it. The source runs first. */
export interface Dependence {
  readonly source: LoopAccess;
  readonly sink: LoopAccess;
  readonly kind: "flow" | "anti" | "output";
  /** The source's iteration against the sink's, for each loop around both, from the outside in. */
  readonly directions: readonly Direction[];
  /** The sink's iteration less the source's, for the same loops. Null where that is no constant. */
  readonly distances: readonly (bigint | null)[];
  /** They are at least so many iterations of the outermost loop apart. It is 0 if that does not carry the dependence. */
  readonly minDistance: bigint;
  /** Whether the source comes before the sink in the loop's body. */
  readonly isForward: boolean;
  /** `may-alias` means that they have different base pointers, and that nothing is known. */
  readonly cause: "same-object" | "may-alias";
  /** Whether a run-time check could show that it does not limit the lanes. */
  readonly isCheckable: boolean;
}

export interface DependenceOptions {
  /** Whether the answers may assume that counters do not wrap. */
  readonly assume?: boolean;
  /** Whether they may assume that variable strides are 1. */
  readonly unitStrides?: boolean;
}

/** The dependences between the memory accesses of a loop or a nest, as they were when it was asked for. */
export class Dependences {
  /** @internal */
  constructor(
    /** In program order. */
    readonly accesses: readonly LoopAccess[],
    /** The other instructions that touch memory, such as calls. They may depend on anything. */
    readonly unanalyzed: readonly Instruction[],
    /** Two accesses that are in none of these are independent. */
    readonly all: readonly Dependence[],
    /** What must hold on entry to the loop for any of the answers to be right. */
    readonly assumptions: readonly Condition[],
    private readonly footprints: ReadonlyMap<LoopAccess, Footprint>,
  ) {}

  accessOf(inst: Instruction): LoopAccess | null {
    return this.accesses.find((access) => access.inst === inst) ?? null;
  }

  /** With either of the two as the source. */
  between(a: Instruction, b: Instruction): Dependence[] {
    return this.all.filter(
      ({ source: { inst: from }, sink: { inst: to } }) => (from === a && to === b) || (from === b && to === a),
    );
  }

  /**
   * How many iterations may run in lockstep, where each instruction runs for all of them before the next one does.
   * It is at least 1, and may be Infinity.
   */
  get maxSafeLanes(): number {
    if (this.unanalyzed.length > 0) return 1;
    return this.blockers(Number.POSITIVE_INFINITY).reduce(
      (most, { minDistance }) => Math.min(most, Number(minDistance)),
      Number.POSITIVE_INFINITY,
    );
  }

  /** The dependences that would be broken if so many iterations ran in lockstep. */
  blockers(lanes: number, among: readonly Dependence[] = this.all): Dependence[] {
    return among.filter(({ minDistance, directions, isForward }) => {
      const inner = directions.slice(1).find((direction) => direction !== "=");
      const keepsOrder = inner === undefined ? isForward : inner === "<";
      return minDistance > 0n && minDistance < lanes && !keepsOrder;
    });
  }

  /** The checks under which so many iterations may run in lockstep, besides the assumptions. Null if there are none. */
  checksFor(lanes: number, among: readonly Dependence[] = this.all): Condition[] | null {
    if (!Number.isSafeInteger(lanes) || lanes < 1)
      throw new IRError(`the number of lanes must be a whole number from 1, but is ${lanes}`);
    if (this.unanalyzed.length > 0 && lanes > 1) return null;
    const pairs = this.pairsOf(this.blockers(lanes, among));
    return pairs && laneChecks(pairs, lanes);
  }

  /** The checks under which the two accesses of each dependence never overlap. Null if there are none. */
  checksToSeparate(dependences: readonly Dependence[]): Condition[] | null {
    const pairs = this.pairsOf(dependences);
    return pairs && rangeChecks(pairs);
  }

  private pairsOf(dependences: readonly Dependence[]): Pair[] | null {
    if (!dependences.every((dependence) => dependence.isCheckable)) return null;
    const footprintOf = (access: LoopAccess): Footprint => {
      const footprint = this.footprints.get(access);
      if (footprint === undefined)
        throw new IRError(`the dependence of ${access.inst} is from another result of dependences()`);
      return footprint;
    };
    return dependences.map(({ source, sink }) => [footprintOf(source), footprintOf(sink)]);
  }
}

/** The alias scopes that begin anew in each iteration, and so say nothing about two iterations. */
function scopesDeclaredIn(loop: Loop): Set<Metadata | null> {
  const scopes = new Set<Metadata | null>();
  for (const inst of loop.blocks.flatMap((block) => block.instructions)) {
    const list = intrinsicOf(inst) === "experimental.noalias.scope.decl" ? inst.getOperand(0) : null;
    if (list instanceof MetadataAsValue && list.metadata instanceof MDNode)
      for (const scope of list.metadata.operands) scopes.add(scope);
  }
  return scopes;
}

function footprintOf(site: Site, tables: Tables, assumptions: Assumptions): Footprint {
  const { address, size } = site.access;
  if (tables.layout.isNonIntegralAddressSpace((address.type as PointerType).addressSpace))
    return { size, extent: null, group: null, walk: null };
  const recurrence = site.loops.length === 1 ? address.recurrenceIn(site.loops[0]) : null;
  const stride = recurrence?.step.constant ?? null;
  const walk = recurrence === null || stride === null ? null : { start: recurrence.start.integer(), stride };
  const extent = extentOf(site, tables, assumptions);
  return { size, extent, group: extent && groupOf(extent), walk };
}

function dependenceOf(
  first: Site,
  second: Site,
  { directions, gaps }: Overlap,
): Omit<Dependence, "cause" | "isCheckable"> {
  const isReversed = directions.find((direction) => direction !== "=") === ">";
  const [from, to] = isReversed ? [second, first] : [first, second];
  const oriented = isReversed ? directions.map((direction) => REVERSED[direction]) : directions;
  const distances = oriented.map((direction, level) => {
    const gap = gaps[level];
    if (direction === "=") return 0n;
    return gap !== null && gap.min === gap.max ? gap.min * (direction === "<" ? 1n : -1n) : null;
  });
  const [source, sink] = [from.access, to.access];
  const kind = !source.isWrite ? "anti" : sink.isWrite ? "output" : "flow";
  const minDistance = oriented[0] === "=" ? 0n : (gaps[0]?.min ?? 1n);
  return { source, sink, kind, directions: oriented, distances, minDistance, isForward: from.order < to.order };
}

/** The first half of the analysis, whose time is in step with the number of accesses. */
interface Survey {
  readonly sites: readonly Site[];
  readonly others: readonly Instruction[];
  readonly assumptions: Assumptions;
  /** The second half, once it has been asked for. */
  dependences?: Dependences;
}

function survey(loop: Loop, tables: Tables, { assume = false, unitStrides = false }: DependenceOptions): Survey {
  const { plain, others } = memoryInstructions(loop, tables);
  const assumptions = new Assumptions(tables, loop, assume);
  if (unitStrides)
    for (const inst of plain) assumptions.assumeUnitStride(plainAddress(inst, tables), inst.parent as BasicBlock);
  const sites = plain.map((inst, order) => siteOf(inst, order, loop, tables, assumptions));
  return { sites, others, assumptions };
}

function analyze(loop: Loop, tables: Tables, { sites, others, assumptions }: Survey, assume: boolean): Dependences {
  // Only the accesses of a dependence need one.
  const footprints = new Map<LoopAccess, Footprint>();
  const footprint = (site: Site): Footprint => {
    if (!footprints.has(site.access)) footprints.set(site.access, footprintOf(site, tables, assumptions));
    return footprints.get(site.access) as Footprint;
  };
  if (assume) assumptions.lastIteration(loop);

  const alias = aliasAnalysis(loop.header.parent as IRFunction);
  const shortLived = scopesDeclaredIn(loop);
  const budget = { proofs: MAX_PROOFS };
  const between = (first: Site, second: Site): Dependence[] => {
    const [a, b] = [first.access, second.access];
    if ((!a.isWrite && !b.isWrite) || a.size === 0 || b.size === 0 || scopesAreDisjoint(a.inst, b.inst, shortLived))
      return [];
    const isSameObject = a.address.base === b.address.base;
    if (!isSameObject && alias.alias(a.inst, b.inst, { acrossIterations: true }) === "no") return [];
    const overlaps = isSameObject
      ? new PairTest(first, second, budget).overlaps()
      : everyOverlap(commonLoops(first, second).length);
    if (overlaps.length === 0) return [];
    const canCheck = a.address.type === b.address.type && isCheckable([footprint(first), footprint(second)]);
    const cause = isSameObject ? "same-object" : "may-alias";
    return overlaps.map((overlap) => {
      const dependence = dependenceOf(first, second, overlap);
      // Fixed distances are real unless a loop is too short for them, so a check would be wasted.
      const isFixed = !dependence.distances.includes(null) && dependence.distances.some((distance) => distance !== 0n);
      return { ...dependence, cause, isCheckable: canCheck && !isFixed };
    });
  };
  const all = sites.flatMap((first, i) => sites.slice(i).flatMap((second) => between(first, second)));
  const accesses = sites.map(({ access }) => access);
  return new Dependences(accesses, others, all, assumptions.conditions, footprints);
}

const surveys = new WeakMap<Tables, Map<string, Survey>>();

function surveyOf(loop: Loop, tables: Tables, options: DependenceOptions): Survey {
  const known = surveys.get(tables) ?? new Map<string, Survey>();
  const key = `${loop.header.id} ${Boolean(options.assume)} ${Boolean(options.unitStrides)}`;
  const found = known.get(key) ?? survey(tables.current(loop), tables, options);
  surveys.set(tables, known.set(key, found));
  return found;
}

/** Cached under the function's stamps. A loop from before an edit is looked up again by its header. */
export function dependences(loop: Loop, options: DependenceOptions = {}): Dependences {
  const tables = tablesAround(loop);
  const found = surveyOf(loop, tables, options);
  found.dependences ??= analyze(tables.current(loop), tables, found, Boolean(options.assume));
  return found.dependences;
}

/** The `accesses` of `dependences`, without the time that testing each pair of them takes. */
export function loopAccesses(loop: Loop, options: DependenceOptions = {}): LoopAccess[] {
  return surveyOf(loop, tablesAround(loop), options).sites.map(({ access }) => access);
}
