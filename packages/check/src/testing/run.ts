// One run of one side on one input.

import type { Code } from "../interpreter/code.js";
import { type Chooser, Doubts } from "../interpreter/doubts.js";
import { Machine } from "../interpreter/machine.js";
import { valueFrom } from "../interpreter/shape.js";
import { Pointer, type RuntimeValue, undefinedBehavior } from "../interpreter/values.js";
import { mayAccess } from "./callee-effects.js";
import type { Input } from "./input.js";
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
  readonly entersCallees: boolean;
}

const MAX_MEMORY = 32 * 2 ** 20;

/** Checks what a function's attributes promise about the caller's memory, once it has returned. */
function checkPromises(
  { attributes: { fn }, parameters, ref }: Code,
  { machine, world, args }: Run,
  input: Input,
): void {
  for (const object of world.objects.values()) {
    const { wasRead, wasWritten, symbol, name } = object;
    const holders = parameters.filter((_, i) => args[i] instanceof Pointer && args[i].object === object);
    if (holders.some(({ copy }) => copy !== null) || symbol?.isConstant) continue;
    const isOnlyRoute = holders.length === 1 && (!input.flavor.overlaps || input.buffers.get(object.key)?.isolated);
    for (const access of ["read", "write"] as const) {
      if (!(access === "read" ? wasRead : wasWritten)) continue;
      const forbidding = access === "read" ? "writeonly" : "readonly";
      const routes = [
        ...holders.map(
          ({ attributes }) =>
            mayAccess(fn, "argmem", access) && !attributes.has("readnone") && !attributes.has(forbidding),
        ),
        ...(isOnlyRoute ? [] : [mayAccess(fn, "other", access)]),
      ];
      if (!routes.includes(false)) continue;
      const broken = `${ref} ${access}s ${name}, which its attributes rule out`;
      // The function may have read back only what it wrote itself.
      if (routes.includes(true) || (access === "read" && wasWritten)) machine.doubts.allow(`whether ${broken}`);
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
  const world = new TestWorld(input, limits.entersCallees, program.shapes.lane(program.module.context.ptr), guide);
  const machine = new Machine(program, world, new Doubts(chooser), limits.maxSteps, MAX_MEMORY);
  const args: RuntimeValue[] = [];
  const run = { subject, machine, world, args };
  world.attach(machine);
  machine.memory.minimalAlignment = true;

  machine.attempt(() => {
    for (const [i, { shape }] of code.parameters.entries())
      args.push(valueFrom(shape, (type, lane) => world.lane(type, input.args[i][lane])));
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
