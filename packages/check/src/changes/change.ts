// What differs between a source and a target, as goals that tests must meet before they may say `tested`.

import type { AttributeSet, GlobalValue, IRFunction } from "sandbox-ir";
import type { Code } from "../interpreter/code.js";
import type { GlobalSymbol } from "../interpreter/program.js";
import type { Subject } from "../judging/subject.js";
import { Matching } from "./matching.js";
import { type Block, type Outline, outlineOf, successorsOf } from "./outline.js";

/** One side of one function. */
export interface Version {
  readonly role: "source" | "target";
  readonly global: GlobalValue;
  readonly subject: Subject;
  readonly outline: Outline;
}

/** An edge, or with `to` null the end of a block. */
export interface Point {
  readonly from: Block;
  readonly to: Block | null;
}

/** It is met when a run on which both sides agree passes any of its points. */
export interface Goal {
  readonly version: Version;
  readonly points: readonly Point[];
  readonly kind: "block" | "edge" | "iteration" | "exit";
  /** Such as `%loop` or `a second iteration of %loop`. */
  readonly text: string;
}

/** The tested function, or a callee that differs. */
export interface Change {
  /** Null for a callee that only the target reaches, or whose type has changed. */
  readonly source: Version | null;
  readonly target: Version;
  readonly matching: Matching | null;
  /** False if only whole calls can show the change to be right, as for a new attribute. */
  readonly isLocal: boolean;
  readonly goals: readonly Goal[];
}

export const blockGoal = (version: Version, from: Block): Goal => ({
  version,
  points: [{ from, to: null }],
  kind: "block",
  text: from.ref,
});

function edgeGoals(version: Version, matching: Matching | null, needs: (block: Block) => boolean): Goal[] {
  const goals: Goal[] = [];
  for (const to of version.outline.blocks.filter(needs)) {
    // Edges that do the same are one goal, such as those from several run-time checks to the scalar loop.
    const groups = new Map<string, Point[]>();
    for (const from of to.predecessors.filter(needs)) {
      // A changed assumption may rule out an edge that is itself the same.
      const mayBeCutOff =
        from.body.some(({ operation }) => operation === "llvm.assume") && !matching?.isSameBlock(from);
      if (matching?.isSameEdge(from, to) && !mayBeCutOff) continue;
      const moves = matching?.moves(from, to) ?? "";
      groups.set(moves, [...(groups.get(moves) ?? []), { from, to }]);
    }
    for (const points of groups.values())
      goals.push({ version, points, kind: "edge", text: `the edge from ${points[0].from.ref} to ${to.ref}` });
  }
  return goals;
}

function loopGoals(version: Version, others: readonly Goal[]): Goal[] {
  const changed = others.flatMap(({ points }) => points);
  return version.outline.loops.flatMap(({ header, blocks }) => {
    if (!changed.some(({ from, to }) => blocks.has(from) && (to === null || blocks.has(to)))) return [];
    const edges = [...blocks].flatMap((from) => successorsOf(from).map((to) => ({ from, to })));
    const backedges = edges.filter(({ to }) => to === header);
    const exits = edges.filter(({ to }) => !blocks.has(to) && to.last !== null);
    const goals: Goal[] = [
      { version, points: backedges, kind: "iteration", text: `a second iteration of ${header.ref}` },
      { version, points: exits, kind: "exit", text: `the exit of the loop ${header.ref}` },
    ];
    return goals.filter(({ points }) => points.length > 0);
  });
}

/** Without a matching, all of the function counts as changed. */
function goalsOf(version: Version, matching: Matching | null, excusesUndefined: boolean): Goal[] {
  const needs = (block: Block): boolean => block.last !== null || !excusesUndefined;
  const blocks = version.outline.blocks
    .filter((block) => needs(block) && !matching?.isSameBlock(block))
    .map((block) => blockGoal(version, block));
  const goals = [...blocks, ...edgeGoals(version, matching, needs)];
  return [...goals, ...loopGoals(version, goals)];
}

/** Whether the target's attributes promise anything that the source's do not. */
function promisesMore(source: Code, target: Code): boolean {
  const adds = (before: AttributeSet, after: AttributeSet): boolean =>
    `${before.with(...after.filter(({ kind }) => kind !== "string"))}` !== `${before}`;
  const [ours, theirs] = [source.attributes, target.attributes];
  return (
    adds(ours.fn, theirs.fn) || adds(ours.ret, theirs.ret) || theirs.params.some((set, i) => adds(ours.param(i), set))
  );
}

function versionOf(role: Version["role"], { global }: GlobalSymbol, { program, symbols }: Subject): Version {
  return {
    role,
    global,
    subject: { program, symbols, code: program.code(global) },
    outline: outlineOf(global, program),
  };
}

const hasBody = ({ callee, global }: GlobalSymbol, { program }: Subject): boolean =>
  callee?.isDefined === true && program.code(global).problem === null;

/** Whether a goal is the second iteration of a source loop that may never end. */
export function mayNeverEnd({ version, kind, points }: Goal): boolean {
  if (kind !== "iteration" || version.role !== "source") return false;
  return version.outline.loops.some(({ header, mayBeEndless }) => header === points[0].to && mayBeEndless);
}

/** Whether a goal is a block whose accesses or calls were added, dropped or moved, which only aliases may show. */
export const changesEffects = ({ kind, points }: Goal, { matching }: Change): boolean =>
  kind === "block" && matching?.keepsEffects(points[0].from) === false;

export const isDead = ({ version, points }: Goal): boolean =>
  points.every(({ from, to }) => version.outline.isDead(from, to));

/** Looking for dead code in advance would slow every check of a larger function. */
const MAX_ANALYSED_BLOCKS = 60;

/** Takes now what the tester will need of functions that are about to be edited, and of all that they reach. */
export function rememberOutlines(functions: readonly IRFunction[], program: Subject["program"]): void {
  const watched = new Set<GlobalValue>(functions);
  for (const { callee, global } of program.capture(functions)) {
    if (!callee?.isDefined || program.code(global).problem !== null) continue;
    const outline = outlineOf(global, program);
    if (watched.has(global) && outline.blocks.length <= MAX_ANALYSED_BLOCKS) outline.isDead(outline.blocks[0], null);
  }
}

/** The tested function comes first. */
export function changesBetween(source: Subject, target: Subject): Change[] {
  const [sourceEntry] = source.symbols.values();
  const [targetEntry, ...reached] = target.symbols.values();
  // No agreeing run reaches `unreachable`. In the target it is excused only if it may come from the source.
  const sourceHasUndefined = [...source.symbols.values()].some(
    (symbol) =>
      hasBody(symbol, source) && outlineOf(symbol.global, source.program).blocks.some(({ last }) => last === null),
  );
  const changeOf = (before: Version | null, after: Version, isLocal: boolean): Change => {
    const matching = before === null || !isLocal ? null : new Matching(before.outline, after.outline);
    const sourceGoals = before === null ? [] : goalsOf(before, matching, true);
    const goals = [...sourceGoals, ...goalsOf(after, matching, sourceHasUndefined)];
    return { source: before, target: after, matching, isLocal, goals };
  };
  const isLocal = !promisesMore(source.code, target.code);
  const changes = [
    changeOf(versionOf("source", sourceEntry, source), versionOf("target", targetEntry, target), isLocal),
  ];
  for (const symbol of reached.filter((each) => hasBody(each, target))) {
    const namesake = source.symbols.get(symbol.key);
    const before = namesake !== undefined && hasBody(namesake, source) ? versionOf("source", namesake, source) : null;
    const after = versionOf("target", symbol, target);
    if (before?.outline === after.outline) continue;
    const change = changeOf(
      `${before?.subject.code.type}` === `${after.subject.code.type}` ? before : null,
      after,
      true,
    );
    if (change.goals.length > 0) changes.push(change);
  }
  return changes;
}
