// What the attributes of the function under test promise about memory and about returning.

import type { Input } from "../inputs/input.js";
import type { Frame } from "../interpreter/code.js";
import type { Machine } from "../interpreter/machine.js";
import { Pointer, type RuntimeValue, Stop, UNKNOWN_ROUTE, undefinedBehavior } from "../interpreter/values.js";
import {
  callersAllow,
  callersPromise,
  type Effects,
  mayAccess,
  mayAccessArgument,
  mustReturn,
  routeOf,
} from "./callee-effects.js";
import type { Run } from "./run.js";

function allowsThrough(frame: Frame, { object, route }: Pointer, access: "read" | "write"): boolean {
  if (object === null || object.symbol?.isConstant || frame.allocas.includes(object)) return true;
  if (object.isLocal) return access === "read" || callersAllow({ ...frame, caller: null }, access, "argmem", "other");
  let entry = frame;
  while (entry.caller !== null) entry = entry.caller;
  const { code } = entry;
  const index = route === UNKNOWN_ROUTE ? -1 : code.parameters.findIndex((_, i) => routeOf(i) === route);
  const isAllowed = index < 0 ? mayAccess(code.attributes.fn, "other", access) : mayAccessArgument(code, index, access);
  return isAllowed && callersAllow(frame, access, "argmem", "other");
}

/** An event is bound by what the functions around it promise. Where that takes something away, the run claims it. */
export function boundedEffects(
  { frame, doubts, program }: Machine,
  text: string,
  args: readonly RuntimeValue[],
  own: Effects,
): Effects {
  const bound = (does: boolean, isAllowed: () => boolean, what: string): boolean => {
    if (!does || isAllowed()) return does;
    doubts.claim(`it ${text}, which may ${what}, though the function's attributes rule that out`);
    return false;
  };
  const through = (access: "read" | "write") => (does: boolean, i: number) => {
    const arg = args[i];
    const isAllowed = (): boolean => frame === null || !(arg instanceof Pointer) || allowsThrough(frame, arg, access);
    return bound(does, isAllowed, `${access} through argument ${i + 1}`);
  };
  bound(own.writesHidden, () => callersAllow(frame, "write", "inaccessiblemem", "errnomem"), "have side effects");
  const mayFree = !callersPromise(frame, "nofree");
  const mayRelease = !callersPromise(frame, "nosync") && (mayFree || program.llvmVersion === 22);
  const writesArgs = own.writesArgs.map(through("write"));
  const writesAll = bound(own.writesAll, () => callersAllow(frame, "write", "other"), "write any memory");
  return {
    ...own,
    readsArgs: own.readsArgs.map(through("read")),
    writesArgs,
    readsAll: bound(own.readsAll, () => callersAllow(frame, "read", "other"), "read any memory"),
    writesAll,
    freesArgs: own.freesArgs.map((frees, i) => frees && mayFree && writesArgs[i]),
    freesAll: own.freesAll && mayFree && callersAllow(frame, "write", "other", "inaccessiblemem"),
    releases: own.releases && mayRelease && callersAllow(frame, "write", "other"),
  };
}

/** Checks the accesses to the caller's memory, once the function has returned. */
function checkAccesses({ subject: { code }, machine, world, args }: Run, input: Input): void {
  const { attributes, parameters, ref } = code;
  const isFree = (access: "read" | "write"): boolean =>
    mayAccess(attributes.fn, "other", access) && parameters.every((_, i) => mayAccessArgument(code, i, access));
  if (isFree("read") && isFree("write")) return;
  for (const object of world.objects.values()) {
    const { readVia, writtenVia, symbol, name } = object;
    if (readVia === 0 && writtenVia === 0) continue;
    const holders = [...parameters.keys()].filter((i) => args[i] instanceof Pointer && args[i].object === object);
    const isFresh = holders.length === 0 && input.buffers.get(object.key)?.isolated;
    if (holders.some((i) => parameters[i].copy !== null) || symbol?.isConstant || isFresh) continue;
    const isOnlyRoute = holders.length === 1 && (!input.flavor.overlaps || input.buffers.get(object.key)?.isolated);
    for (const [access, via] of [
      ["read", readVia],
      ["write", writtenVia],
    ] as const) {
      const permits = (i: number): boolean => mayAccessArgument(code, i, access);
      const isBroken = holders.some((i) => (via & routeOf(i) & ~UNKNOWN_ROUTE) !== 0 && !permits(i));
      // A pointer whose route is lost may have come from any holder, or from none.
      const possible =
        (via & UNKNOWN_ROUTE) === 0
          ? [true]
          : [...holders.map(permits), ...(isOnlyRoute ? [] : [mayAccess(attributes.fn, "other", access)])];
      if (!isBroken && !possible.includes(false)) continue;
      const broken = `${access}s ${name}, which its attributes rule out`;
      // The function may have read back only what it wrote itself.
      const isUncertain = (!isBroken && possible.includes(true)) || (access === "read" && writtenVia !== 0);
      if (!isUncertain) undefinedBehavior(`${ref} ${broken}`);
      machine.doubts.allow(`whether ${ref} ${broken}`);
      machine.doubts.claim(`perhaps it ${broken}`);
    }
  }
}

export function checkPromises(run: Run, input: Input): void {
  const { machine, world, subject } = run;
  const { stop, frame, doubts } = machine;
  if (stop === null) machine.attempt(() => checkAccesses(run, input));
  const ends = stop?.kind === "exited" || stop?.kind === "trapped";
  if (ends && mustReturn(frame))
    machine.stop = new Stop("undefined-behavior", `a willreturn function ends in ${stop.reason}`);
  const hasEffects = stop?.kind === "trapped" || world.output !== "";
  if (hasEffects && !mayAccess(subject.code.attributes.fn, "inaccessiblemem", "write"))
    doubts.claim("it prints or traps, though its memory attribute rules that out");
}
