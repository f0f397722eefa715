// `reduce -passes=…`

import { setImmediate } from "node:timers/promises";
import type { IRFunction, Module } from "sandbox-ir";
import { type Pipeline, smallerPipelines } from "sandbox-ir/passes";
import type { Plan } from "../opt/plan.js";
import { copyOf, findFailure, keepBodies } from "./find-failure.js";
import { firstFailure, isSameFailure, type PassFailure, type Trial } from "./pass-failure.js";
import type { Session } from "./session.js";

/** Returns the failure that was held on to, and what is left of the pipeline. */
export async function reduceWithPasses(session: Session, plan: Plan): Promise<[PassFailure, Pipeline]> {
  const { module, options, limit } = session;
  let { pipeline } = plan;
  const failure = await findFailure(session, plan);
  session.vouch();
  // Until now there was nothing to save, and a pass that hangs would have kept a listener from running.
  session.listenForSignals();

  const trial: Trial = {
    plan,
    limit,
    options: { ...options, proof: failure.neededProof === true },
    isSuspect: (pass) => pass === failure.pass,
  };
  const failsAlike = (candidate: Module, passes = pipeline): Promise<boolean> =>
    limit.watch(async () => isSameFailure(failure, await firstFailure(candidate, passes, trial)));

  async function dropPasses(): Promise<boolean> {
    const before = pipeline;
    const tried = new Set<string>();
    for (let pending = smallerPipelines(pipeline); pending.length > 0 && !session.isInterrupted; ) {
      const smaller = pending.shift() as Pipeline;
      if (tried.has(`${smaller}`)) continue;
      tried.add(`${smaller}`);
      session.countTest("passes");
      if (await failsAlike(copyOf(module), smaller)) [pipeline, pending] = [smaller, smallerPipelines(smaller)];
      // Signals arrive only between turns of the event loop.
      await setImmediate();
    }
    return pipeline !== before;
  }

  // The failure names a function, which saves the search for it.
  const isSuspect = (fn: IRFunction): boolean => fn.name === failure.function?.name;
  if (failure.function !== null) {
    session.countTest("function bodies");
    if (await failsAlike(keepBodies(copyOf(module), isSuspect))) keepBodies(module, isSuspect);
  }
  await dropPasses();
  do await session.shrink((candidate) => failsAlike(candidate));
  while (await dropPasses());
  return [failure, pipeline];
}
