// Whether one run of the target does what one complete run of the source does.

import { BLANK, Contents, NAN, POINTER, POISON, UNDEF } from "../interpreter/contents.js";
import { INTEGER_POINTER, LOCAL_ADDRESS, NAN_BITS, UNDEF_USED } from "../interpreter/doubts.js";
import type { MemoryObject } from "../interpreter/memory-object.js";
import { isNaNLane, type LaneType, type Shape } from "../interpreter/shape.js";
import { type Lane, lanesOf, NOTHING, Pointer, type RuntimeValue } from "../interpreter/values.js";
import { memoryText, readableValue } from "../testing/readable.js";
import type { Event, Image } from "./events.js";
import { useAfterFree } from "./freeing.js";
import type { Run } from "./run.js";

export interface Difference {
  readonly reason: string;
  /** What each side does. They are made on demand, since most differences are never shown. */
  readonly source: () => string;
  readonly target: () => string;
  /** What it may rest on, if it need not be the target's fault. */
  readonly doubt: string | null;
  /** The target is poison or undefined, so no other defined result of the source could match it. */
  readonly isUndefined: boolean;
}

/** Null if the target's refines the source's. Otherwise `value`, `poison`, or a doubt. */
type Mismatch = "value" | "poison" | { readonly doubt: string } | null;

const REORDERING = "calls or atomic operations that may be moved, merged or dropped";

function endingText({ machine, subject }: Run, other: Run): string {
  const { stop, stoppedAt, result } = machine;
  if (machine.hasUnwound) return "unwinds";
  if (stop === null)
    return `returns ${readableValue(subject.program.shapes.of(subject.code.type.returnType), result, other.machine.result)}`;
  if (stop.kind === "exited") return stop.reason === "exit" ? `exits with ${stop.status}` : `ends in ${stop.reason}`;
  if (stop.kind === "trapped") return `ends in ${stop.reason}`;
  const where = stoppedAt === null || stoppedAt.isErased ? "" : `, at \`${`${stoppedAt}`.trim()}\``;
  return `has undefined behaviour: ${stop.reason}${where}`;
}

function eventText({ text, shapes, args, kind }: Event): string {
  const values = args.map((arg, i) => readableValue(shapes[i], arg)).join(", ");
  return kind === "call" ? `${text}(${values})` : `${text}${values && `: ${values}`}`;
}

/** Whether a right rewrite may have moved, merged or dropped an event that the other side does not have in its place. */
function mayBeMissing(event: Event | undefined, others: readonly Event[]): boolean {
  if (event === undefined || !event.effects.isRestricted) return false;
  // A call that did not return may have come before it.
  if (others.some(({ ending }) => ending !== null)) return true;
  return event.kind !== "call" || event.mayBeDead || others.some(({ key }) => key === event.key);
}

function objectMismatch(
  a: MemoryObject | null,
  b: MemoryObject | null,
  sameAddress: boolean,
  sameOffset: boolean,
): Mismatch {
  if (a === null || b === null) {
    if (sameAddress) return a === null ? null : { doubt: INTEGER_POINTER };
    return (a ?? b)?.isLocal ? { doubt: LOCAL_ADDRESS } : "value";
  }
  if (a.isLocal || b.isLocal) {
    const alike = a.kind === b.kind && a.size === b.size;
    return alike && sameOffset ? null : { doubt: LOCAL_ADDRESS };
  }
  if (a.key === b.key) return sameAddress ? null : "value";
  return a.symbol?.isConstant && b.symbol?.isConstant && (a.symbol.isPrivate || b.symbol.isPrivate || a.size > 0)
    ? { doubt: `whether ${a.name} and ${b.name} are alike` }
    : "value";
}

/** Lets the target leave anything in a part of one of the source's objects. */
function poisonBytes({ contents, size, alive }: MemoryObject, from: number, count: number): void {
  const length = Math.min(count, size - from);
  if (!alive || from < 0 || length <= 0) return;
  contents.fill(from, length, POISON);
  contents.markDirty(from, length);
}

class Comparison {
  /** The first certain difference, or else the first doubtful one. */
  found: Difference | null = null;

  constructor(
    private readonly source: Run,
    private readonly target: Run,
  ) {}

  report(mismatch: Mismatch, reason: string, source: () => string, target: () => string): void {
    if (mismatch === null || this.found?.doubt === null) return;
    const doubt = typeof mismatch === "object" ? mismatch.doubt : null;
    if (this.found === null || doubt === null)
      this.found = { reason, source, target, doubt, isUndefined: mismatch === "poison" };
  }

  all(): void {
    const { source, target } = this;
    const endings = [() => endingText(source, target), () => endingText(target, source)] as const;
    const [ours, theirs] = [source.machine.stop, target.machine.stop];
    if (theirs?.kind === "unsupported") {
      this.report({ doubt: `${theirs.reason}, which is not modelled` }, "the target cannot be run", ...endings);
      return;
    }
    if (theirs?.kind === "out-of-fuel") {
      this.report({ doubt: theirs.reason }, "the target does not finish", ...endings);
      return;
    }
    if (theirs?.kind === "undefined-behavior") {
      this.report("poison", "the target has undefined behaviour where the source has none", ...endings);
      return;
    }
    this.events();
    // What follows a doubtful event may differ because of it.
    if (this.found !== null) return;
    this.freeing();
    const printed =
      ({ world }: Run) =>
      () =>
        `prints ${JSON.stringify(world.output.slice(-200))}`;
    if (source.world.output !== target.world.output)
      this.report("value", "the output differs", printed(source), printed(target));
    const { hasUnwound } = source.machine;
    if (ours?.kind !== theirs?.kind || ours?.status !== theirs?.status || hasUnwound !== target.machine.hasUnwound) {
      this.report("value", "they end differently", ...endings);
      return;
    }
    // Handlers that `exit` runs may read memory. A callee that ends the program has been shown what it can read.
    if (ours !== null && ours.reason !== "exit") return;
    const { shapes } = source.subject.program;
    if (hasUnwound) {
      const { ptr, i32 } = source.subject.program.module.context;
      for (const [i, type] of [ptr, i32].entries())
        this.values(
          shapes.of(type),
          source.machine.exception[i],
          target.machine.exception[i],
          "the exception",
          ...endings,
        );
    } else if (ours === null) {
      const shape = shapes.of(source.subject.code.type.returnType);
      this.values(shape, source.machine.result, target.machine.result, "the result", ...endings);
    }
    this.finalMemory();
  }

  private values(
    shape: Shape,
    a: RuntimeValue,
    b: RuntimeValue,
    what: string,
    ...texts: [() => string, () => string]
  ): void {
    const [ours, theirs] = [lanesOf(a), lanesOf(b)];
    if (ours.length !== theirs.length) {
      this.report({ doubt: "types that differ" }, `${what} differs`, ...texts);
      return;
    }
    for (const [i, type] of shape.lanes.entries()) {
      const mismatch = this.lanes(type, ours[i], theirs[i]);
      this.report(
        mismatch,
        mismatch === "poison" ? `${what} is poison only in the target` : `${what} differs`,
        ...texts,
      );
    }
  }

  private lanes(type: LaneType, a: Lane, b: Lane): Mismatch {
    if (a === b || a === "poison" || (a === "undef" && b !== "poison")) return null;
    if (a === "undef" || b === "undef") return { doubt: UNDEF_USED };
    if (b === "poison") return "poison";
    if (typeof a === "object" && typeof b === "object") {
      const sameOffset = a.address - (a.object?.base ?? 0n) === b.address - (b.object?.base ?? 0n);
      return objectMismatch(a.object, b.object, a.address === b.address, sameOffset);
    }
    return this.source.machine.doubts.madeNaN && isNaNLane(type, a) && isNaNLane(type, b) ? null : "value";
  }

  private events(): void {
    const [ours, theirs] = [this.source.world.events, this.target.world.events];
    for (let i = 0; i < Math.max(ours.length, theirs.length) && this.found === null; i++) {
      const [a, b] = [ours.at(i), theirs.at(i)];
      const { title, kind } = a ?? (b as Event);
      const text = (event: Event | undefined, run: Run) => () =>
        event === undefined ? `makes no such ${kind}, and ${endingText(run, run)}` : eventText(event);
      const texts = [text(a, this.source), text(b, this.target)] as const;
      if (!a || !b || a.key !== b.key || a.args.length !== b.args.length || a.printed !== b.printed) {
        const mayMove = mayBeMissing(a, theirs) || mayBeMissing(b, ours);
        const doubt = a?.unmodelled ?? b?.unmodelled ?? (mayMove ? REORDERING : null);
        this.report(doubt === null ? "value" : { doubt }, `${title} differs`, ...texts);
        return;
      }
      if (a.convention !== b.convention)
        this.report(
          { doubt: `whether "${a.convention}" and "${b.convention}" are alike` },
          `${title} is made in another way`,
          ...texts,
        );
      for (const [j, shape] of a.shapes.entries())
        this.values(
          shape,
          a.args[j],
          b.args[j],
          `${kind === "call" ? "argument" : "operand"} ${j + 1} of ${title}`,
          ...texts,
        );
      this.memories(a.memory, b.memory, `the memory that ${title} can read differs`);
      const found = this.found as Difference | null;
      const hasTwin = [ours, theirs].some((events) => events.some(({ key }, j) => j !== i && key === a.key));
      if (found !== null && a.effects.isRestricted && (hasTwin || a.mayBeDead || kind !== "call"))
        this.found = { ...found, doubt: found.doubt ?? REORDERING };
    }
  }

  private freeing(): void {
    const late = useAfterFree(this.source, this.target);
    if (late === null) return;
    const { event, object } = late;
    const { writesAll, freesArgs, releases } = event.effects;
    const isCertain = writesAll || releases || freesArgs.includes(true);
    this.report(
      isCertain ? "poison" : { doubt: "whether a callee can free memory that it cannot access" },
      `the target accesses memory that may have been freed at ${event.title}`,
      () => `${eventText(event)}, and does not access ${object.name} after that`,
      () => `has undefined behaviour if ${object.name} is freed by then`,
    );
  }

  private finalMemory(): void {
    const { source, target } = this;
    const gone = new Set<string>();
    for (const [i, { attributes }] of source.subject.code.parameters.entries()) {
      const arg = source.args[i];
      if (!(arg instanceof Pointer) || arg.object === null) continue;
      const dead = attributes.get("dead_on_return");
      if (dead !== null && "bytes" in dead) poisonBytes(arg.object, arg.offset, Number(dead.bytes));
      if ((dead !== null && !("bytes" in dead)) || (source.machine.hasUnwound && attributes.has("dead_on_unwind")))
        gone.add(arg.object.key);
    }
    for (const key of new Set([...source.world.objects.keys(), ...target.world.objects.keys()])) {
      const [kept, stays] = [source, target].map(({ world }) => world.objects.get(key)?.alive ?? true);
      if (!kept) gone.add(key);
      const text = (alive: boolean) => () => `${alive ? "keeps" : "frees"} ${key}`;
      if (kept !== stays)
        this.report(
          kept ? "value" : { doubt: "a block that only the source frees" },
          "what is freed differs",
          text(kept),
          text(stays),
        );
    }
    const [ours, theirs] = [source, target].map(({ world, machine }) =>
      world.outliving(machine.hasUnwound ? NOTHING : machine.result, gone),
    );
    this.memories(ours, theirs, "memory differs on return");
  }

  private memories(ours: ReadonlyMap<string, Image>, theirs: ReadonlyMap<string, Image>, reason: string): void {
    for (const [key, either] of new Map([...ours, ...theirs])) {
      const { object, untouched, contents } = either;
      if (object.isLocal && !ours.has(key)) continue;
      const unwritten = object.isLocal ? () => new Contents(contents.littleEndian) : untouched;
      const [a, b] = [ours, theirs].map((side) => side.get(key) ?? { ...either, contents: unwritten() });
      this.images(a, b, reason);
    }
  }

  private images({ object, contents: a }: Image, { contents: b }: Image, reason: string): void {
    const end = Math.max(a.dirtyTo, b.dirtyTo);
    a.reserve(end);
    b.reserve(end);
    for (let at = Math.min(a.dirtyFrom, b.dirtyFrom); at < end && this.found?.doubt !== null; at++) {
      if (a.states[at] === BLANK && b.states[at] === BLANK) continue;
      a.settle(at, 1, null);
      b.settle(at, 1, null);
      const here = at;
      let mismatch: Mismatch;
      if (this.holdsLocalPointer(a, at) && this.holdsLocalPointer(b, at)) {
        mismatch = this.lanes(this.word, a.readPointer(at, this.word.bits / 8), b.readPointer(at, this.word.bits / 8));
        at += this.word.bits / 8 - 1;
      } else mismatch = this.bytes(a, b, at);
      if (mismatch === null) continue;
      this.report(
        mismatch,
        reason,
        () => memoryText(object, a, b, here),
        () => memoryText(object, b, a, here),
      );
    }
  }

  private get word(): LaneType {
    const { shapes, module } = this.source.subject.program;
    return shapes.of(module.context.ptr).lanes[0];
  }

  private holdsLocalPointer(contents: Contents, at: number): boolean {
    return contents.objectAt(at)?.isLocal === true && contents.readPointer(at, this.word.bits / 8).object !== null;
  }

  private bytes(a: Contents, b: Contents, at: number): Mismatch {
    const [ours, theirs] = [a.states[at] || UNDEF, b.states[at] || UNDEF];
    if (ours === POISON || (ours === UNDEF && theirs !== POISON)) return null;
    if (ours === UNDEF || theirs === UNDEF) return { doubt: UNDEF_USED };
    if (theirs === POISON) return "poison";
    const same = a.bytes[at] === b.bytes[at];
    // One byte does not give the offset into a local object.
    if (ours === POINTER || theirs === POINTER) return objectMismatch(a.objectAt(at), b.objectAt(at), same, true);
    if (same) return null;
    if (ours !== NAN || !this.source.machine.doubts.madeNaN) return "value";
    return theirs === NAN ? null : { doubt: NAN_BITS };
  }
}

/** Null if the target's run refines the source's. */
export function compare(source: Run, target: Run): Difference | null {
  const comparison = new Comparison(source, target);
  comparison.all();
  return comparison.found;
}
