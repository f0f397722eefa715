// Splits a loop into several, so that the work which must run one iteration at a time stops holding back the rest.
// A *root* is a store or a live-out, and its *slice* is all that it is computed from, with the loop's branches.
// Each new loop is a copy that keeps the slices of some roots. Loads and arithmetic may be in several.

import { eraseTogether, Instruction, StoreInst, type Value } from "sandbox-ir";
import { type Dependence, type Recurrences, recurrences } from "#analysis";
import { isDeterministic } from "../expressions.js";
import { conditionalAt, flattenConditional } from "../flatten.js";
import { mergeSuccessor } from "../terminators.js";
import { cloneLoopBefore, type LoopCopy } from "./copies.js";
import {
  behindChecks,
  dependencesOf,
  instructionsOf,
  type LoopRewrite,
  rewriteObstacle,
  sortDependences,
} from "./rewrite.js";
import type { SimpleLoop } from "./simple-loop.js";
import { restoreForm } from "./simplify.js";

const MAX_ROOTS = 32;
/** A dependence over fewer iterations leaves too few lanes. */
const MIN_DISTANCE = 4;

/** Some roots that will be in one loop. */
interface Part {
  readonly roots: readonly Instruction[];
  readonly slice: ReadonlySet<Instruction>;
}

function partOf(loop: SimpleLoop, roots: readonly Instruction[]): Part {
  const slice = new Set([...roots, ...loop.blocks.map((block) => block.terminator as Instruction)]);
  for (const { operands } of slice) {
    for (const operand of operands) if (operand instanceof Instruction && loop.contains(operand)) slice.add(operand);
  }
  return { roots, slice };
}

const leads = ({ source, sink }: Dependence, from: Part, to: Part): boolean =>
  from.slice.has(source.inst) && to.slice.has(sink.inst);

/** The parts, those of each cycle joined into one, in an order that keeps the dependences. */
function inOrder(loop: SimpleLoop, parts: readonly Part[], certain: readonly Dependence[]): Part[] {
  // Two copies of a value such as a NaN could differ, so its users must stay together.
  const shareChoice = (a: Part, b: Part): boolean =>
    [...a.slice].some((inst) => b.slice.has(inst) && !isDeterministic(inst));
  const before = new Map(
    parts.map((to) => [
      to,
      parts.filter((from) => shareChoice(from, to) || certain.some((each) => leads(each, from, to))),
    ]),
  );
  const ancestors = new Map<Part, Set<Part>>();
  for (const part of parts) {
    const reached = new Set([part]);
    for (const each of reached) for (const earlier of before.get(each) ?? []) reached.add(earlier);
    ancestors.set(part, reached);
  }

  // A part has more ancestors than any that must precede it, unless the two are in one cycle.
  const countOf = (part: Part): number => ancestors.get(part)?.size ?? 0;
  const open = new Set(parts.toSorted((a, b) => countOf(a) - countOf(b)));
  const ordered: Part[] = [];
  for (const part of open) {
    const cycle = [...open].filter((other) => ancestors.get(part)?.has(other));
    for (const other of cycle) open.delete(other);
    ordered.push(
      partOf(
        loop,
        cycle.flatMap(({ roots }) => roots),
      ),
    );
  }
  return ordered;
}

/** Whether a part must run one iteration at a time. */
function isSequential(part: Part, phis: Recurrences, blockers: readonly Dependence[]): boolean {
  const ordered = [...phis.unknown, ...phis.reductions.filter(({ isOrdered }) => isOrdered).map(({ phi }) => phi)];
  return ordered.some((phi) => part.slice.has(phi)) || blockers.some((each) => leads(each, part, part));
}

/** Erases all but one part from a copy of the loop, and the branches that are then left with nothing to do. */
function keepOnly({ loop, copyOf }: LoopCopy, { slice }: Part, all: readonly Instruction[]): void {
  eraseTogether(all.filter((inst) => !slice.has(inst)).map(copyOf));
  for (const block of loop.blocks.toReversed()) {
    const conditional = block.isErased ? null : conditionalAt(block);
    if (conditional?.body.length !== 0 || !loop.contains(conditional.join) || conditional.join === loop.header)
      continue;
    flattenConditional(conditional);
    mergeSuccessor(block);
  }
}

function distribute(loop: SimpleLoop, parts: readonly Part[]): SimpleLoop[] {
  const all = instructionsOf(restoreForm(loop));
  const exitPhis = new Set<Value>(loop.exitBlocks.flatMap(({ phis }) => phis));
  const copies = parts.slice(0, -1).map((_, i) => cloneLoopBefore(loop, `.part${i}`));
  for (const [i, { copyOf }] of copies.entries()) {
    for (const root of parts[i].roots) root.replaceUsesWithIf(copyOf(root), ({ user }) => exitPhis.has(user));
  }
  const loops = [...copies, { loop, copyOf: (value) => value } satisfies LoopCopy];
  for (const [i, copy] of loops.entries()) keepOnly(copy, parts[i], all);
  return loops.map((copy) => restoreForm(copy.loop));
}

/** Plans to split the sequential work off a loop, perhaps behind run-time checks. Returns the reason if it cannot. */
export function planDistribution(loop: SimpleLoop): LoopRewrite | string {
  const reason = loop.exitingBlocks.length === 1 ? rewriteObstacle(loop) : "it has several exits, or none";
  if (reason !== null) return reason;
  const liveOuts = new Set(loop.liveOuts);
  const roots = instructionsOf(loop).filter((inst) => inst instanceof StoreInst || liveOuts.has(inst));
  if (roots.length < 2 || roots.length > MAX_ROOTS)
    return `it does not have from 2 to ${MAX_ROOTS} stores and live-outs`;
  const { snapshot } = loop;
  const found = dependencesOf(loop);
  if (typeof found === "string") return found;

  const { certain, suspected } = sortDependences(found.all);
  const blockers = found.blockers(MIN_DISTANCE, certain);
  const phis = recurrences(snapshot);
  const parts: Part[] = [];
  let lastKind: boolean | null = null;
  for (const part of inOrder(
    loop,
    roots.map((root) => partOf(loop, [root])),
    certain,
  )) {
    const kind = isSequential(part, phis, blockers);
    const joined = kind === lastKind ? (parts.pop() as Part).roots : [];
    parts.push(partOf(loop, [...joined, ...part.roots]));
    lastKind = kind;
  }
  if (parts.length === 1) return lastKind ? "all of its work is sequential" : "none of its work is sequential";

  const isReversed = (each: Dependence): boolean =>
    parts.some((late, i) => parts.slice(0, i).some((early) => leads(each, late, early)));
  const checks = found.checksToSeparate(suspected.filter(isReversed));
  if (checks === null) return "no run-time check can separate the parts";
  return () => behindChecks(loop, [...found.assumptions, ...checks], () => distribute(loop, parts));
}
