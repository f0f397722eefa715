// The surroundings of one test run: unknown callees, devices and other threads. What they do is drawn from an input.

import type { Input, InputLane } from "../inputs/input.js";
import type { CallSite } from "../interpreter/code.js";
import { attributeConstraints } from "../interpreter/constraints.js";
import { possibleSelectors, unwind } from "../interpreter/exceptions.js";
import type { Foreign, Machine, Observation, World } from "../interpreter/machine.js";
import type { MemoryObject } from "../interpreter/memory-object.js";
import type { GlobalSymbol } from "../interpreter/program.js";
import { isNaNLane, type LaneType, type Shape, valueFrom } from "../interpreter/shape.js";
import { type Lane, lanesOf, Pointer, type RuntimeValue, Stop, undefinedBehavior } from "../interpreter/values.js";
import { attributesOf, type Effects, effectsOf, mustReturn, observationEffects } from "./callee-effects.js";
import { CallerMemory } from "./caller-memory.js";
import { changesText, type Event, type Image, imageOf } from "./events.js";
import { canBeFreed } from "./freeing.js";
import { isLibraryName } from "./library-names.js";
import { boundedEffects } from "./promises.js";
import { type Labels, Reach } from "./reach.js";

type Description = Pick<Event, "kind" | "key" | "text" | "convention" | "shapes" | "args" | "unmodelled">;

/** Events that copy memory. */
const MAX_CALLS = 256;

const isWritten = ({ alive, loaded }: MemoryObject): boolean => alive && (loaded?.dirtyTo ?? 0) > 0;
const pointersOf = (value: RuntimeValue): Pointer[] =>
  lanesOf(value).filter((lane): lane is Pointer => lane instanceof Pointer && lane.object?.alive === true);

function unmodelledPart(callee: Foreign, site: CallSite): string | null {
  const { symbol, ref } = callee;
  const isAllocator = attributesOf(callee, site).some(({ fn }) => fn.has("allockind"));
  if (symbol?.callee?.isDefined)
    return `the body of ${ref}, which ${symbol.isOpenEnded ? "is noipa or may be replaced by the linker" : "was not entered"}`;
  if (isAllocator || isLibraryName(symbol?.name ?? "")) return `${ref}, which is not modelled`;
  return site.extras === "" ? null : "operand bundles or metadata arguments";
}

export class TestWorld extends CallerMemory implements World {
  readonly isTest = true;
  readonly streams = null;
  readonly events: Event[] = [];
  output = "";
  readonly usedResults = new Map<string, string>();
  private readonly counts = new Map<Event["kind"], number>();
  private readonly reach = new Reach((object) => this.isConfined(object));
  /** What `noalias` results point to. The caller cannot reach these unless it is given a pointer. */
  private readonly fresh = new Set<MemoryObject>();
  /** The title of the last event that may have freed each object. */
  private readonly lastFreeing = new Map<MemoryObject, string>();

  /** `guide` holds the source's events, so that a callee behaves alike where the target's attributes differ. */
  constructor(
    input: Input,
    readonly enters: World["enters"],
    word: LaneType,
    private readonly guide: readonly Event[] | null,
  ) {
    super(input, word);
  }

  write(bytes: string, { memory }: Machine): void {
    memory.charge(bytes.length);
    this.output += bytes;
  }

  lacks({ key, ref }: GlobalSymbol): boolean {
    return this.happens(`${key} is missing`, `whether ${ref} is null`);
  }

  observe(observation: Observation, { doubts }: Machine): RuntimeValue | null {
    const { kind, text, shapes, args, reads } = observation;
    const description = { kind, key: text, text, convention: "", shapes, args, unmodelled: null };
    const event = this.record(description, observationEffects(observation));
    if (observation.mayTrap && this.traps(event)) {
      event.ending = "exits";
      throw new Stop("exited", event.title);
    }
    if (reads !== undefined) this.input.decisions++;
    if (!this.input.flavor.clobbers) return null;
    // A rewrite may move other accesses into a critical section, or know that no other thread has the address.
    if (kind === "atomic operation") doubts.note("what other threads write");
    if (reads === undefined || (args[0] as Pointer).object?.isLocal !== false) return null;
    return this.drawn(event.title, event.title, reads, (type) => this.input.decide(type));
  }

  call(callee: Foreign, site: CallSite, args: readonly RuntimeValue[], machine: Machine): RuntimeValue | null {
    const { key, ref } = callee;
    const unmodelled = unmodelledPart(callee, site);
    if (unmodelled !== null) machine.doubts.note(unmodelled);
    if (callee.symbol === null) machine.doubts.reliesOn(key, ref);
    const effects = effectsOf(callee, site, machine.program.llvmVersion);
    if (effects.isPure && this.guide?.[this.events.length]?.key !== key)
      return this.pureResult(callee, site, args, effects);

    const convention = `${site.convention}${site.extras && `, ${site.extras}`}`;
    const shapes = site.argShapes;
    const event = this.record(
      { kind: "call", key, text: `calls ${ref}`, convention, shapes, args, unmodelled },
      effects,
    );
    const name = `${event.title}, of ${ref},`;
    event.ending = this.endingOf(event, callee, site);
    if (event.ending === null) return this.result(`${event.title} ${key}`, name, callee, site, args);
    if (event.ending === "exits") {
      if (site.willReturn) undefinedBehavior("a willreturn call does not return");
      throw new Stop("exited", `a call of ${ref}`);
    }
    const { shapes: all, module } = machine.program;
    const thrown = this.drawn(`${event.title} throws`, `the exception of ${name}`, all.of(module.context.ptr), (type) =>
      this.input.decide(type),
    );
    unwind(machine, site, [thrown as Lane, event.ending]);
    return null;
  }

  /** What the caller can reach once the function has ended with `result`, by label. */
  outliving(result: RuntimeValue, gone: ReadonlySet<string>): Map<string, Image> {
    const roots: Labels = new Map();
    for (const [i, { object }] of pointersOf(result).entries())
      if (object !== null && !roots.has(object)) roots.set(object, Reach.label(object, `result ${i + 1}`));
    for (const object of this.writtenObjects()) if (!this.fresh.has(object)) roots.set(object, object.key);
    for (const object of roots.keys()) if (!object.isLocal && gone.has(object.key)) roots.delete(object);
    const { all } = this.reach.from(roots, "the end");
    for (const object of all.keys()) if (!object.isLocal && gone.has(object.key)) all.delete(object);
    return this.imagesOf(all);
  }

  private writtenObjects(): MemoryObject[] {
    return [...this.objects.values()].filter(isWritten).sort((a, b) => (a.key < b.key ? -1 : 1));
  }

  private imagesOf(objects: Labels): Map<string, Image> {
    const images = new Map<string, Image>();
    for (const [object, label] of objects) {
      if (!object.isLocal && !isWritten(object)) continue;
      this.machine.spend(object.contents.bytes.length);
      images.set(label, imageOf(object));
    }
    return images;
  }

  /** Whether a callee can reach it without being given a pointer. */
  private isShared(object: MemoryObject, { callsBack }: Effects): boolean {
    return !this.isConfined(object) && (callsBack || object.symbol?.isUnexposed !== true);
  }

  /** The objects that the arguments with a true in `include` point to. */
  private passed(args: readonly RuntimeValue[], include: readonly unknown[], moment: string): Labels {
    const objects: Labels = new Map();
    for (const [i, arg] of args.entries()) {
      for (const [lane, { object }] of (include[i] ? pointersOf(arg) : []).entries())
        if (object !== null && !objects.has(object))
          objects.set(object, Reach.label(object, `argument ${i + 1}.${lane} of ${moment}`));
    }
    return objects;
  }

  /** What a callee may read. `found` are the confined objects that it gets to through pointers in memory. */
  private readable(args: readonly RuntimeValue[], effects: Effects, moment: string): { all: Labels; found: Labels } {
    const roots = this.passed(args, effects.readsArgs, moment);
    if (!effects.readsAll) return { all: roots, found: new Map() };
    for (const object of this.writtenObjects()) if (this.isShared(object, effects)) roots.set(object, object.key);
    return this.reach.from(roots, moment);
  }

  private record(description: Description, own: Effects): Event {
    // Spreading it into the event would be slow.
    const { kind, key, text, convention, shapes, args, unmodelled } = description;
    const { machine, reach, events } = this;
    const count = (this.counts.get(kind) ?? 0) + 1;
    this.counts.set(kind, count);
    if (kind !== "volatile access" && count > MAX_CALLS)
      throw new Stop("out-of-fuel", `the limit of ${MAX_CALLS} ${kind}s`);
    const title = `${kind} ${count}`;
    const guide = this.guideFor(events.length, description);
    const bounded = boundedEffects(machine, text, args, own);
    const effects = guide?.effects ?? bounded;
    const { all, found } = this.readable(args, effects, title);
    const written = this.passed(args, effects.writesArgs, title);
    const kept = effects.writesAll ? [...reach.escaped.keys()] : [];
    for (const object of [...all.keys(), ...written.keys(), ...kept]) {
      if (!object.isHidden) continue;
      machine.doubts.claim(`it ${text} as a tail call, which may access a slot`, `tail ${key}`);
      all.delete(object);
      written.delete(object);
    }
    const writesLocally =
      !effects.writesAll && !effects.writesHidden && [...written.keys()].every((each) => this.isConfined(each));
    const memory = this.imagesOf(all);
    const mayFree = new Map<MemoryObject, string>();
    const event: Event = {
      kind,
      key,
      text,
      convention,
      shapes,
      args,
      unmodelled,
      title,
      effects,
      memory,
      mayFree,
      step: machine.steps,
      overwritten: new Set(),
      mayBeDead: effects.returns && writesLocally,
      printed: this.output.length,
      ending: null,
    };
    events.push(event);
    if (effects.writesAll || effects.writesHidden)
      for (const [object, label] of found) reach.escape(object, label, true);
    for (const access of ["read", "write"]) {
      const keeps = effects.keepsArgs.map((each) => each === access);
      for (const [object, label] of this.passed(args, keeps, title)) reach.escape(object, label, access === "write");
    }
    for (const [object, label] of this.freeable(args, effects, title)) {
      mayFree.set(object, label);
      this.lastFreeing.set(object, title);
    }
    // The arguments do not decide a run in which something else may write, even if nothing does so this time.
    if (effects.writesAll || written.size > 0) this.input.decisions++;
    if (this.input.flavor.clobbers) this.clobber(event, written, guide);
    return event;
  }

  private freeable(args: readonly RuntimeValue[], effects: Effects, moment: string): [MemoryObject, string][] {
    const objects = [...this.passed(args, effects.freesArgs, moment)];
    if (effects.freesAll || effects.releases) {
      for (const object of this.objects.values()) if (!this.isConfined(object)) objects.push([object, object.key]);
      for (const [object, { label, isWritable }] of this.reach.escaped) if (isWritable) objects.push([object, label]);
    }
    // In LLVM 22, `nofree` on a parameter protects the object, and not only the pointer.
    const protects = this.machine.program.llvmVersion === 22 && !effects.releases;
    const spared = this.passed(args, protects ? effects.sparesArgs : [], moment);
    return objects.filter(([object]) => canBeFreed(object) && !spared.has(object));
  }

  private guideFor(index: number, { key, args }: Description): Event | null {
    const guide = this.guide?.[index];
    return guide?.key === key && guide.args.length === args.length ? guide : null;
  }

  private clobber({ effects, title, overwritten }: Event, passed: Labels, guide: Event | null): void {
    const era = ` after ${title}`;
    if (effects.writesAll) {
      this.era = era;
      if (effects.callsBack) this.privateEra = era;
      for (const object of this.objects.values()) if (this.isShared(object, effects)) this.overwrite(object, "", era);
      for (const [object, { label, isWritable }] of this.reach.escaped) {
        const isWrittenToo = guide === null || guide.overwritten.has(label);
        if (!isWritable || object.isHidden || !object.alive || !isWrittenToo) continue;
        overwritten.add(label);
        this.overwrite(object, label, era);
      }
    }
    for (const [object, label] of passed) this.overwrite(object, label, era);
  }

  private endingOf(event: Event, callee: Foreign, site: CallSite): Event["ending"] {
    const { machine } = this;
    const neverReturns = attributesOf(callee, site).some(({ fn }) => fn.has("noreturn"));
    const guide = this.guideFor(this.events.length - 1, event);
    if (guide !== null) return guide.ending;
    const name = `${event.title}, of ${callee.ref},`;
    const selectors = possibleSelectors(machine, site);
    if (selectors.length > 0 && this.happens(`${event.title} unwinds`, `whether ${name} unwinds`)) {
      const picks = (selector: bigint): boolean => this.happens(`${event.title} throws ${selector}`, null, 1);
      return selectors.slice(0, -1).find(picks) ?? selectors[selectors.length - 1];
    }
    if (neverReturns) return "exits";
    const mayExit = !site.willReturn && !mustReturn(machine.frame);
    return mayExit && this.happens(`${event.title} exits`, `whether ${name} ends the program`) ? "exits" : null;
  }

  private traps(event: Event): boolean {
    const guide = this.guideFor(this.events.length - 1, event);
    if (guide !== null) return guide.ending === "exits";
    return !mustReturn(this.machine.frame) && this.happens(`${event.title} exits`, `whether ${event.title} traps`);
  }

  /** Something that cuts most runs short, so few inputs start out with it: each of its `draws` must give true. */
  private happens(key: string, label: string | null, draws = 3): boolean {
    const { input, machine } = this;
    const { shapes, module } = machine.program;
    const mayHappen = draws === 1 || input.flavor.spread === "edges";
    const decide = (type: LaneType): InputLane =>
      mayHappen && Array.from({ length: draws }).every(() => input.decide(type) === 1n) ? 1n : 0n;
    // The input must know that a run asked, even when it is not drawn.
    input.decisions++;
    return this.drawn(key, label, shapes.of(module.context.i1), decide) === 1n;
  }

  /** A pure callee depends on its arguments, and on the memory that it may read. */
  private pureResult(callee: Foreign, site: CallSite, args: readonly RuntimeValue[], effects: Effects): RuntimeValue {
    const { key, ref } = callee;
    const { machine } = this;
    const { doubts } = machine;
    const parts = args.flatMap((arg, i) =>
      lanesOf(arg).map((lane, j) => {
        if (typeof lane === "string") doubts.note(`what ${ref} makes of ${lane}`);
        if (isNaNLane(site.argShapes[i].lanes[j], lane)) doubts.sawNaNBits();
        if (typeof lane !== "object") return lane;
        return lane.object?.isLocal ? `local+${lane.offset}` : lane.address;
      }),
    );
    const call = `${key}(${parts}) ${site.convention} ${site.extras}`;
    if (!attributesOf(callee, site).some(({ fn }) => fn.has("speculatable"))) {
      doubts.claim(`it calls ${ref}, which is not speculatable, with other arguments`, call);
      for (const object of this.passed(args, effects.readsArgs, ref).keys()) {
        const title = object.isPinned ? undefined : this.lastFreeing.get(object);
        if (title !== undefined) doubts.claim(`it calls ${ref} on memory that ${title} may have freed`, call + title);
      }
    }
    boundedEffects(machine, `calls ${ref}`, args, effects);
    const readable = [...this.readable(args, effects, ref).all];
    const states = readable.map(([object, label]) => {
      const changes = isWritten(object) ? changesText(object) : "";
      machine.spend(8 * changes.length);
      const era = this.eras.get(object) ?? "";
      return changes === "" && era === (effects.readsAll ? this.era : "") ? "" : `;${label}${era}${changes}`;
    });
    const state = `${effects.readsAll ? this.era : ""}${states.join("")}`;
    // A rewrite may change the bytes that are undefined, or drop stores to those that the callee cannot need.
    if (state.includes("?") || readable.some(([{ isLocal }]) => isLocal))
      doubts.reliesOn(call + state, `what ${ref} reads`);
    return this.result(call + state, `${ref}(${args.flat().join(", ")})`, callee, site, args);
  }

  private result(
    key: string,
    label: string,
    callee: Foreign,
    site: CallSite,
    args: readonly RuntimeValue[],
  ): RuntimeValue {
    const lists = attributesOf(callee, site);
    const returned = args.findIndex((_, i) => lists.some((list) => list.param(i).has("returned")));
    if (returned >= 0) return args[returned];
    if (site.resultShape.lanes.length === 0) return [];
    const isFresh = lists.some(({ ret }) => ret.has("noalias"));
    const promises = lists.map(({ ret }) => attributeConstraints(ret));
    const value = this.drawn(key, label, site.resultShape, (type) => this.input.decide(type, promises, isFresh));
    for (const { object } of isFresh ? pointersOf(value) : []) if (object !== null) this.fresh.add(object);
    return value;
  }

  /** The value that the input has under a key. `label` names it in a counterexample. */
  private drawn(key: string, label: string | null, shape: Shape, decide: (type: LaneType) => InputLane): RuntimeValue {
    const typedKey = `${key} ${shape.type}`;
    const result = this.input.results.get(typedKey) ?? { shape, lanes: shape.lanes.map((type) => decide(type)) };
    this.input.results.set(typedKey, result);
    if (label !== null) this.usedResults.set(typedKey, label);
    return valueFrom(shape, (type, i) => this.lane(type, result.lanes[i]));
  }
}
