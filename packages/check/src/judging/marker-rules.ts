// Holds the markers that runs do not enforce to the rules of `interpreter/marker-table.ts`.

import type { GlobalValue } from "sandbox-ir";
import type { Treatment } from "../interpreter/marker-table.js";
import type { BodyMarkers, Marker } from "../interpreter/markers.js";
import type { Callee, GlobalSymbol } from "../interpreter/program.js";
import type { Subject } from "./subject.js";

const MAY_NOT_APPEAR: readonly Treatment[] = ["modelled-on-entry", "inferable", "promise", "convention", "same"];
const MAY_NOT_VANISH: readonly Treatment[] = ["restriction", "convention", "same"];

const has = (markers: readonly Marker[], { text }: Marker): boolean => markers.some((marker) => marker.text === text);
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

  /** The markers of each instruction in all bodies, by the key of its callee or by its opcode. */
  sites(): Map<string, { readonly what: string; readonly all: (readonly Marker[])[] }> {
    const groups: ReturnType<Side["sites"]> = new Map();
    for (const { sites } of this.bodies.values()) {
      for (const [group, all] of sites) {
        const callee = typeof group === "string" ? null : this.subject.program.symbol(group);
        const key = callee === this.functions[0] ? "itself" : (callee?.key ?? `${group}`);
        const what = callee === null ? `an instruction \`${group}\`` : `a call of ${callee.ref}`;
        groups.set(key, { what, all: [...(groups.get(key)?.all ?? []), ...all] });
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
 * Instructions are not paired, so they are counted. A marker may spread only if each instruction of its kind had it in the
 * source, and the same goes for the lack of one.
 */
function siteRule(source: Side, target: Side): string | null {
  const groups = source.sites();
  for (const [key, { what, all: theirs }] of target.sites()) {
    const ours = groups.get(key)?.all ?? [];
    for (const marker of new Map([...ours, ...theirs].flat().map((each) => [each.text, each])).values()) {
      const [before, after] = [ours, theirs].map((sites) => sites.filter((site) => has(site, marker)).length);
      const spreads = after > before && (before === 0 || before < ours.length);
      if (spreads && MAY_NOT_APPEAR.includes(marker.treatment)) return `the target adds ${marker.text} to ${what}`;
      const shrinks = before > 0 && theirs.length - after > ours.length - before;
      if (shrinks && MAY_NOT_VANISH.includes(marker.treatment)) return `the target drops ${marker.text} from ${what}`;
    }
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
  for (const [i, after] of target.functions.entries())
    broken ??= functionRule(i === 0 ? source.functions[0] : namesakes.get(after.key), after, target, byProof);
  broken ??= siteRule(source, target) ?? anywhereRule(source, target);
  return broken && `${broken}, and what that changes is not modelled`;
}
