// Holds the markers that runs do not enforce to the rules of `interpreter/marker-table.ts`.

import type { GlobalValue } from "sandbox-ir";
import { MAY_NOT_APPEAR, MAY_NOT_VANISH } from "../interpreter/marker-table.js";
import { type BodyMarkers, has, type LoopMarkers, type Marker, placeOf } from "../interpreter/markers.js";
import type { Callee, GlobalSymbol } from "../interpreter/program.js";
import type { Subject } from "./subject.js";

const hasName = (markers: readonly Marker[], name: string): boolean => markers.some((marker) => marker.name === name);

type FunctionSymbol = GlobalSymbol & { readonly callee: Callee };

/** The functions that a subject reaches. */
class Side {
  readonly functions: readonly FunctionSymbol[];
  readonly bodies: ReadonlyMap<FunctionSymbol, BodyMarkers>;

  constructor(private readonly subject: Subject) {
    const { symbols, program } = subject;
    this.functions = [...symbols.values()].filter((symbol): symbol is FunctionSymbol => symbol.callee !== null);
    this.bodies = new Map(
      this.functions.flatMap((symbol) => {
        const markers = symbol.callee.isDefined ? program.code(symbol.global).markers : null;
        return markers === null ? [] : [[symbol, markers] as const];
      }),
    );
  }

  some(test: (body: BodyMarkers, isEntry: boolean) => boolean): boolean {
    return [...this.bodies].some(([symbol, body]) => test(body, symbol === this.functions[0]));
  }

  /** Whether each function that it may call, and whose body is not known, has one of some attributes. */
  callsOnly(...names: string[]): boolean {
    const isKept = (symbol: FunctionSymbol): boolean =>
      (this.bodies.has(symbol) && (!symbol.isOpenEnded || symbol === this.functions[0])) ||
      names.some((name) => hasName(symbol.callee.markers, name));
    return !this.some(({ callsIndirectly }) => callsIndirectly) && this.functions.every(isKept);
  }

  get mayRecurse(): boolean {
    const { program } = this.subject;
    const left = new Set([...this.bodies.keys()].map(({ global }) => global));
    const isLeaf = (global: GlobalValue): boolean =>
      ![...program.code(global).references].some((next) => left.has(next));
    for (let size = -1; size !== left.size; ) {
      size = left.size;
      for (const global of left) if (isLeaf(global)) left.delete(global);
    }
    return left.size > 0;
  }

  /** The markers of each instruction in some bodies, by the key of its callee or by its opcode. */
  sites(bodies: Iterable<BodyMarkers>): Map<string, { readonly what: string; readonly all: (readonly Marker[])[] }> {
    const groups: ReturnType<Side["sites"]> = new Map();
    for (const { sites } of bodies) {
      for (const [group, all] of sites) {
        const callee = typeof group === "string" ? null : this.subject.program.symbol(group);
        const key = callee === this.functions[0] ? "itself" : (callee?.key ?? `${group}`);
        if (!groups.has(key)) groups.set(key, { what: placeOf(callee ?? key), all: [] });
        for (const markers of all) groups.get(key)?.all.push(markers);
      }
    }
    return groups;
  }
}

/** Whether the code that the target reaches shows an inferable attribute of one of its functions to hold. */
function isInferred({ name, text }: Marker, body: BodyMarkers, before: readonly Marker[], target: Side): boolean {
  const isQuiet = !target.some(({ synchronizes }) => synchronizes);
  const ends = (): boolean => !target.some(({ mayLoop }) => mayLoop) && !target.mayRecurse;
  switch (name) {
    case "captures":
      return body.uncaptured.has(text);
    case "mustprogress":
      return hasName(before, "willreturn") || ends();
    case "willreturn":
      return target.callsOnly(name) && isQuiet && (hasName(before, "mustprogress") || ends());
    case "norecurse":
      return target.callsOnly(name, "nocallback") && !target.mayRecurse;
    case "nosync":
      return target.callsOnly(name) && isQuiet;
    default:
      return target.callsOnly(name);
  }
}

function functionRule(
  before: FunctionSymbol | undefined,
  after: FunctionSymbol,
  target: Side,
  byProof: boolean,
): string | null {
  const body = target.bodies.get(after);
  const isEntry = after === target.functions[0];
  // A declaration that only the target has is called only there, which runs compare.
  if (before === undefined && body === undefined) return null;
  const [ours, theirs] = [before?.callee.markers ?? [], after.callee.markers];
  const isExcused = (marker: Marker): boolean => {
    const { name, text, treatment } = marker;
    if (treatment === "inferable") return body !== undefined && isInferred(marker, body, ours, target);
    if (isEntry)
      return treatment === "modelled-on-entry" || (byProof && name === "noalias" && text.includes("parameter"));
    // A callee with a body has a verdict of its own. Runs check that its calls pass values as it takes them.
    return body !== undefined && MAY_NOT_VANISH.includes(treatment);
  };
  const added = theirs.find((each) => MAY_NOT_APPEAR.includes(each.treatment) && !has(ours, each) && !isExcused(each));
  const lost = ours.find((each) => MAY_NOT_VANISH.includes(each.treatment) && !has(theirs, each) && !isExcused(each));
  const where = isEntry ? "" : ` on ${after.ref}`;
  if (lost !== undefined) return `only the source has ${lost.text}${where}`;
  return added === undefined ? null : `only the target has ${added.text}${where}`;
}

/**
 * Where the instructions of one kind differ in their markers, runs pair them (`interpreter/marked-steps.ts`), and a proof
 * cannot. This rule covers the rest: a kind that has a marker in a function of one side only.
 */
function siteRule(
  before: ReturnType<Side["sites"]>,
  after: ReturnType<Side["sites"]>,
  byProof: boolean,
): string | null {
  for (const [key, { what, all: theirs }] of after) {
    const ours = before.get(key)?.all ?? [];
    for (const marker of new Map([...ours, ...theirs].flat().map((each) => [each.text, each])).values()) {
      const [had, keeps] = [ours, theirs].map((sites) => sites.filter((site) => has(site, marker)).length);
      const mayAdd = keeps > 0 && (had === 0 || (byProof && had < ours.length));
      if (mayAdd && MAY_NOT_APPEAR.includes(marker.treatment))
        return `the target ${had === 0 ? "adds" : "may move"} ${marker.text} to ${what}`;
      const mayDrop =
        had > 0 && (byProof ? keeps < theirs.length : theirs.length - keeps > ours.length - had || keeps === 0);
      if (mayDrop && MAY_NOT_VANISH.includes(marker.treatment)) return `the target drops ${marker.text} from ${what}`;
    }
  }
  return null;
}

/** A loop may not gain a promise, though a new loop may copy one. */
function loopRule(
  before: readonly LoopMarkers[],
  after: readonly LoopMarkers[],
  isProgressing: boolean,
): string | null {
  for (const [i, { header, name, markers }] of after.entries()) {
    const namesake = before.find((loop) => loop.header === header || (name !== "" && loop.name === name));
    const original = namesake ?? (before.length === after.length ? before[i] : undefined);
    const added = markers.find(
      (each) => original && !has(original.markers, each) && !(isProgressing && each.name === "llvm.loop.mustprogress"),
    );
    if (added !== undefined) return `the target adds ${added.text} to a loop`;
  }
  return null;
}

function anywhereRule(source: Side, target: Side): string | null {
  const isProgressing = source.functions[0].callee.markers.some(({ name }) => name === "mustprogress");
  for (const [symbol, { anywhere }] of target.bodies) {
    for (const { name, text, treatment } of anywhere.values()) {
      if (treatment === "modelled-on-entry" && symbol === target.functions[0]) continue;
      if (name === "llvm.loop.mustprogress" && isProgressing) continue;
      if (!source.some((body) => body.anywhere.has(text))) return `only the target has ${text}`;
    }
  }
  const personality = target.bodies.get(target.functions[0])?.personality ?? null;
  const others = [...source.bodies.values()].flatMap((body) => body.personality ?? []);
  return personality === null || others.length === 0 || others.includes(personality)
    ? null
    : `only the target has the personality ${personality}`;
}

function unsupportedMarker({ functions, bodies }: Side): Marker | undefined {
  const ofSites = [...bodies.values()].flatMap(({ sites }) => [...sites.values()].flat(2));
  const all = [...functions.flatMap(({ callee }) => callee.markers), ...ofSites];
  return all.find(({ treatment }) => treatment === "unsupported");
}

/** Why agreement on every input would not show the target to be right, or null. A proof models a little more. */
export function unmetRule(sourceSubject: Subject, targetSubject: Subject, byProof = false): string | null {
  const [source, target] = [new Side(sourceSubject), new Side(targetSubject)];
  const unsupported = unsupportedMarker(source) ?? unsupportedMarker(target);
  if (unsupported !== undefined) return `not modelled: ${unsupported.text}`;
  const namesakes = new Map(source.functions.map((symbol) => [symbol.key, symbol]));
  let broken: string | null = null;
  const originalOf = (after: FunctionSymbol): FunctionSymbol | undefined =>
    after === target.functions[0] ? source.functions[0] : namesakes.get(after.key);
  for (const after of target.functions) broken ??= functionRule(originalOf(after), after, target, byProof);
  const allSites = source.sites(source.bodies.values());
  for (const [after, body] of target.bodies) {
    const before = originalOf(after);
    const original = before && source.bodies.get(before);
    if (original === body) continue;
    // A kind that is new in a function may have been inlined.
    const sites = new Map([...allSites, ...source.sites(original ? [original] : [])]);
    const isProgressing = hasName(before?.callee.markers ?? [], "mustprogress");
    broken ??=
      siteRule(sites, target.sites([body]), byProof) ?? loopRule(original?.loops ?? [], body.loops, isProgressing);
  }
  broken ??= anywhereRule(source, target);
  return broken && `${broken}, and what that changes is not modelled`;
}
