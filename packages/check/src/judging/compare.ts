// Whether one run of the target does what one complete run of the source does.

import { BLANK, type Contents, NAN, POINTER, POISON, UNDEF } from "../interpreter/contents.js";
import { INTEGER_POINTER, LOCAL_ADDRESS, NAN_BITS, UNDEF_USED } from "../interpreter/doubts.js";
import type { MemoryObject } from "../interpreter/memory-object.js";
import { isNaNLane, type LaneType, type Shape } from "../interpreter/shape.js";
import { valueText } from "../interpreter/value-text.js";
import { type Lane, lanesOf, Pointer, type RuntimeValue } from "../interpreter/values.js";
import { memoryText } from "../testing/memory-text.js";
import type { Run } from "./run.js";
import { type CallEvent, type Image, imageOf } from "./test-world.js";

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

const REORDERING = "the order of calls whose attributes may allow another";

function endingText({ machine, subject }: Run): string {
  const { stop, stoppedAt, result } = machine;
  if (stop === null) return `returns ${valueText(subject.program.shapes.of(subject.code.type.returnType), result)}`;
  if (stop.kind === "exited") return stop.reason === "exit" ? `exits with ${stop.status}` : `ends in ${stop.reason}`;
  if (stop.kind === "trapped") return `ends in ${stop.reason}`;
  const where = stoppedAt === null || stoppedAt.isErased ? "" : `, at \`${`${stoppedAt}`.trim()}\``;
  return `has undefined behaviour: ${stop.reason}${where}`;
}

function callText({ callee, shapes, args }: CallEvent): string {
  return `calls ${callee.ref}(${args.map((arg, i) => valueText(shapes[i], arg)).join(", ")})`;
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

class Comparison {
  /** The first certain difference, or else the first doubtful one. */
  found: Difference | null = null;
  /** The heap blocks of both sides that the caller can reach in the same way. */
  private readonly blocks = new Map<MemoryObject, MemoryObject>();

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
    const endings = [() => endingText(source), () => endingText(target)] as const;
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
    this.calls();
    // What follows a doubtful call may differ because of it.
    if (this.found !== null) return;
    const printed =
      ({ world }: Run) =>
      () =>
        `prints ${JSON.stringify(world.output.slice(-200))}`;
    if (source.world.output !== target.world.output)
      this.report("value", "the output differs", printed(source), printed(target));
    if (ours?.kind !== theirs?.kind || ours?.status !== theirs?.status) {
      this.report("value", "they end differently", ...endings);
      return;
    }
    this.volatiles();
    this.blocks.clear();
    if (ours !== null) return;
    const shape = source.subject.program.shapes.of(source.subject.code.type.returnType);
    const [a, b] = [source.machine.result, target.machine.result];
    this.values(shape, a, b, "the result", ...endings);
    this.finalMemory();
    // Comparing a block may find more of them.
    for (const [block, other] of this.blocks)
      if (block.alive && other.alive)
        this.images(imageOf(block), imageOf(other), "a heap block that outlives the call differs");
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

  private objects(a: MemoryObject | null, b: MemoryObject | null, sameAddress: boolean, sameOffset: boolean): Mismatch {
    const mismatch = objectMismatch(a, b, sameAddress, sameOffset);
    if (mismatch === null && a?.kind === "heap" && b !== null && !this.blocks.has(a)) this.blocks.set(a, b);
    return mismatch;
  }

  private lanes(type: LaneType, a: Lane, b: Lane): Mismatch {
    if (a === b || a === "poison" || (a === "undef" && b !== "poison")) return null;
    if (a === "undef" || b === "undef") return { doubt: UNDEF_USED };
    if (b === "poison") return "poison";
    if (typeof a === "object" && typeof b === "object") {
      const sameOffset = a.address - (a.object?.base ?? 0n) === b.address - (b.object?.base ?? 0n);
      return this.objects(a.object, b.object, a.address === b.address, sameOffset);
    }
    return this.source.machine.doubts.madeNaN && isNaNLane(type, a) && isNaNLane(type, b) ? null : "value";
  }

  private calls(): void {
    const [ours, theirs] = [this.source.world.events, this.target.world.events];
    const mayMove = [...ours, ...theirs].some(({ effects }) => effects.isRestricted);
    const moved: Mismatch = mayMove ? { doubt: REORDERING } : "value";
    for (let i = 0; i < Math.max(ours.length, theirs.length) && this.found === null; i++) {
      const [a, b] = [ours.at(i), theirs.at(i)];
      const text = (event: CallEvent | undefined, run: Run) => () =>
        event === undefined ? `makes no such call, and ${endingText(run)}` : callText(event);
      const texts = [text(a, this.source), text(b, this.target)] as const;
      if (!a || !b || a.callee.key !== b.callee.key || a.args.length !== b.args.length || a.printed !== b.printed) {
        this.report(moved, `call ${i + 1} differs`, ...texts);
        return;
      }
      for (const [j, shape] of a.shapes.entries()) {
        this.values(shape, a.args[j], b.args[j], `argument ${j + 1} of call ${i + 1}`, ...texts);
        const [ourLocal, theirLocal] = [a.locals[j], b.locals[j]];
        if (ourLocal !== null && theirLocal?.object.size === ourLocal.object.size)
          this.images(ourLocal, theirLocal, `what ${a.callee.ref} can read through argument ${j + 1} differs`);
      }
      this.memories(a.memory, b.memory, `the memory that ${a.callee.ref} can read in call ${i + 1} differs`);
      const found = this.found as Difference | null;
      if (found !== null && mayMove && ours.length + theirs.length > 2)
        this.found = { ...found, doubt: found.doubt ?? REORDERING };
    }
  }

  private volatiles(): void {
    const [ours, theirs] = [this.source.world.volatiles, this.target.world.volatiles];
    const longer = ours.length > theirs.length ? ours : theirs;
    const at = longer.findIndex((_, i) => ours[i] !== theirs[i]);
    const text = (accesses: readonly string[]) => () => `makes ${accesses[at] ?? "no such access"}`;
    if (at >= 0) this.report("value", `volatile access ${at + 1} differs`, text(ours), text(theirs));
  }

  private finalMemory(): void {
    const { source, target } = this;
    const gone = new Set<string>();
    for (const [i, { attributes }] of source.subject.code.parameters.entries()) {
      const arg = source.args[i];
      if (attributes.has("dead_on_return") && arg instanceof Pointer && arg.object !== null) gone.add(arg.object.key);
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
    const [ours, theirs] = [source, target].map(({ world }) => world.written(({ key }) => !gone.has(key)));
    this.memories(ours, theirs, "memory differs on return");
  }

  private memories(ours: ReadonlyMap<string, Image>, theirs: ReadonlyMap<string, Image>, reason: string): void {
    for (const [key, either] of new Map([...ours, ...theirs])) {
      const [a, b] = [ours, theirs].map((side) => side.get(key) ?? { ...either, contents: either.untouched() });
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
      const mismatch = this.bytes(a, b, at);
      if (mismatch === null) continue;
      this.report(
        mismatch,
        reason,
        () => memoryText(object, a, b, at),
        () => memoryText(object, b, a, at),
      );
    }
  }

  private bytes(a: Contents, b: Contents, at: number): Mismatch {
    const [ours, theirs] = [a.states[at] || UNDEF, b.states[at] || UNDEF];
    if (ours === POISON || (ours === UNDEF && theirs !== POISON)) return null;
    if (ours === UNDEF || theirs === UNDEF) return { doubt: UNDEF_USED };
    if (theirs === POISON) return "poison";
    const same = a.bytes[at] === b.bytes[at];
    // One byte does not give the offset into a local object.
    if (ours === POINTER || theirs === POINTER) return this.objects(a.objectAt(at), b.objectAt(at), same, true);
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
