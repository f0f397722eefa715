// One run of one side on one input.

import type { FloatFormat } from "sandbox-ir";
import type { Input } from "../inputs/input.js";
import { type Chooser, Doubts } from "../interpreter/doubts.js";
import { Rounding } from "../interpreter/fast-math.js";
import { Machine, type World } from "../interpreter/machine.js";
import { valueFrom } from "../interpreter/shape.js";
import type { Unrounded } from "../interpreter/unrounded.js";
import { Pointer, type RuntimeValue } from "../interpreter/values.js";
import { routeOf } from "./callee-effects.js";
import type { Event } from "./events.js";
import { outlivesCall } from "./freeing.js";
import { checkPromises } from "./promises.js";
import type { Subject } from "./subject.js";
import { TestWorld } from "./test-world.js";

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
  /** Whether accesses are held to their alias metadata, which is slow. */
  readonly checksTags?: boolean;
  readonly watchesRounding?: boolean;
  /** Makes relaxed arithmetic exact. */
  readonly unrounded?: ReadonlyMap<FloatFormat, Unrounded>;
  /** What stands for undef. The default is zero. */
  readonly undef?: 0n | 1n;
}

const MAX_MEMORY = 32 * 2 ** 20;

export function execute(
  subject: Subject,
  input: Input,
  limits: RunLimits,
  chooser: Chooser,
  guide: readonly Event[] | null = null,
): Run {
  const { program, code } = subject;
  const world = new TestWorld(
    input,
    // The linker may replace the body of a weak function.
    (callee) => !callee.isOpenEnded && (limits.enters?.(callee) ?? true),
    program.shapes.lane(program.module.context.ptr),
    guide,
  );
  const machine = new Machine(program, world, new Doubts(chooser, limits.undef), limits.maxSteps, MAX_MEMORY);
  const args: RuntimeValue[] = [];
  const run = { subject, machine, world, args };
  world.attach(machine);
  machine.memory.minimalAlignment = true;
  machine.memory.keepsTypes = limits.keepsTypes ?? false;
  if (limits.checksTags) machine.memory.checksTags = guide === null ? "source" : "target";
  if (limits.watchesRounding) machine.rounding = new Rounding(limits.unrounded ?? null);

  machine.attempt(() => {
    for (const [i, { shape, attributes }] of code.parameters.entries()) {
      const value = valueFrom(shape, (type, lane) => world.lane(type, input.args[i][lane]));
      if (value instanceof Pointer && value.object !== null)
        value.object.isPinned ||= outlivesCall(attributes, program.llvmVersion);
      args.push(value instanceof Pointer ? new Pointer(value.object, value.address, routeOf(i)) : value);
    }
    machine.enter(code, args, null);
  });
  machine.run();
  checkPromises(run, input);
  return run;
}

/** Whether the run ended in a way that a target must match. */
export function isComplete({ machine: { stop } }: Run): boolean {
  return stop === null || stop.kind === "exited" || stop.kind === "trapped";
}
