// One run of one side on one input.

import type { Input } from "../inputs/input.js";
import type { Code } from "../interpreter/code.js";
import { type Chooser, Doubts } from "../interpreter/doubts.js";
import { Machine, type World } from "../interpreter/machine.js";
import { valueFrom } from "../interpreter/shape.js";
import { Pointer, type RuntimeValue, UNKNOWN_ROUTE, undefinedBehavior } from "../interpreter/values.js";
import { mayAccess } from "./callee-effects.js";
import type { Subject } from "./subject.js";
import { type CallEvent, TestWorld } from "./test-world.js";

export interface Run {
  readonly subject: Subject;
  readonly machine: Machine;
  readonly world: TestWorld;
  readonly args: readonly RuntimeValue[];
}

export interface RunLimits {
  readonly maxSteps: number;
  /** Whether a callee with a body is entered. The default is all. A call to any other is an event. */
  readonly enters?: World["enters"];
  /** Whether memory keeps the type of each store, which only the text of a counterexample needs. */
  readonly keepsTypes?: boolean;
}

const MAX_MEMORY = 32 * 2 ** 20;

/** Each argument has a bit of its own, above `UNKNOWN_ROUTE`, while the bits last. */
const routeOf = (argument: number): number => (argument < 29 ? 2 << argument : UNKNOWN_ROUTE);

/** Checks what a function's attributes promise about the caller's memory, once it has returned. */
function checkPromises(
  { attributes: { fn }, parameters, ref }: Code,
  { machine, world, args }: Run,
  input: Input,
): void {
  for (const object of world.objects.values()) {
    const { readVia, writtenVia, symbol, name } = object;
    const holders = [...parameters.keys()].filter((i) => args[i] instanceof Pointer && args[i].object === object);
    if (holders.some((i) => parameters[i].copy !== null) || symbol?.isConstant) continue;
    const isOnlyRoute = holders.length === 1 && (!input.flavor.overlaps || input.buffers.get(object.key)?.isolated);
    for (const [access, via, forbidding] of [
      ["read", readVia, "writeonly"],
      ["write", writtenVia, "readonly"],
    ] as const) {
      const permits = (i: number): boolean =>
        mayAccess(fn, "argmem", access) &&
        !parameters[i].attributes.has("readnone") &&
        !parameters[i].attributes.has(forbidding);
      const isBroken = holders.some((i) => (via & routeOf(i) & ~UNKNOWN_ROUTE) !== 0 && !permits(i));
      // A pointer whose route is lost may have come from any holder, or from none.
      const possible =
        (via & UNKNOWN_ROUTE) === 0
          ? [true]
          : [...holders.map(permits), ...(isOnlyRoute ? [] : [mayAccess(fn, "other", access)])];
      if (!isBroken && !possible.includes(false)) continue;
      const broken = `${ref} ${access}s ${name}, which its attributes rule out`;
      // The function may have read back only what it wrote itself.
      if ((!isBroken && possible.includes(true)) || (access === "read" && writtenVia !== 0))
        machine.doubts.allow(`whether ${broken}`);
      else undefinedBehavior(broken);
    }
  }
  const hasEffects = world.events.length > 0 || world.output !== "";
  if (hasEffects && fn.has("memory") && !mayAccess(fn, "inaccessiblemem", "write"))
    machine.doubts.allow(`whether the calls of ${ref} keep to its memory attribute`);
}

export function execute(
  subject: Subject,
  input: Input,
  limits: RunLimits,
  chooser: Chooser,
  guide: readonly CallEvent[] = [],
): Run {
  const { program, code } = subject;
  const world = new TestWorld(
    input,
    limits.enters ?? (() => true),
    program.shapes.lane(program.module.context.ptr),
    guide,
  );
  const machine = new Machine(program, world, new Doubts(chooser), limits.maxSteps, MAX_MEMORY);
  const args: RuntimeValue[] = [];
  const run = { subject, machine, world, args };
  world.attach(machine);
  machine.memory.minimalAlignment = true;
  machine.memory.keepsTypes = limits.keepsTypes ?? false;

  machine.attempt(() => {
    for (const [i, { shape }] of code.parameters.entries()) {
      const value = valueFrom(shape, (type, lane) => world.lane(type, input.args[i][lane]));
      args.push(value instanceof Pointer ? new Pointer(value.object, value.address, routeOf(i)) : value);
    }
    machine.enter(code, args, null);
  });
  machine.run();
  if (machine.stop === null) machine.attempt(() => checkPromises(code, run, input));
  return run;
}

/** Whether the run ended in a way that a target must match. */
export function isComplete({ machine: { stop } }: Run): boolean {
  return stop === null || stop.kind === "exited" || stop.kind === "trapped";
}
