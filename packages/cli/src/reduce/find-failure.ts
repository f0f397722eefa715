// Picks the failure that `reduce -passes=…` holds on to.

import {
  ConstantExpr,
  deleteBody,
  GlobalAlias,
  GlobalIFunc,
  type IRFunction,
  type Module,
  parseModule,
  type User,
} from "sandbox-ir";
import { PassRegistry } from "sandbox-ir/passes";
import { Failure } from "../failure.js";
import type { Plan } from "../opt/plan.js";
import { firstFailure, type PassFailure, type Trial } from "./pass-failure.js";
import type { Session } from "./session.js";

/** The bounds of the classes of functions that are checked one after the other, in instructions. */
const SIZES = [0, 100, 300, 1000, Number.POSITIVE_INFINITY];

export function copyOf(module: Module): Module {
  return parseModule(`${module}`, { llvmVersion: module.llvmVersion, maxBytes: Number.POSITIVE_INFINITY });
}

/** An alias, an ifunc or a block's address needs a function's body. Such a user may hide behind a constant. */
function mayBeDeclared(fn: IRFunction): boolean {
  const needsBody = (user: User): boolean =>
    user instanceof GlobalAlias ||
    user instanceof GlobalIFunc ||
    (user instanceof ConstantExpr && user.users.some(needsBody));
  return !fn.users.some(needsBody) && !fn.blocks.some((block) => block.hasAddressTaken);
}

/** Makes declarations of the other functions. */
export function keepBodies(module: Module, isKept: (fn: IRFunction) => boolean): Module {
  for (const fn of module.functions) if (!isKept(fn) && mayBeDeclared(fn)) deleteBody(fn);
  return module;
}

/**
 * Checking every change of a large file takes minutes, and any wrong one will do. So the first look is at the small
 * functions, and at the passes of plug-ins if there are any. If it finds one, the module keeps only those bodies.
 */
async function likelyFailure(session: Session, plan: Plan): Promise<PassFailure | null> {
  const { module, options, limit } = session;
  const builtIn = new PassRegistry();
  const isSuspect = (pass: string): boolean => options.loadPassPlugin === undefined || builtIn.get(pass) === null;
  const trial: Trial = { plan, options: { ...options, proof: false }, limit, isSuspect };
  for (let i = 1; i < SIZES.length; i++) {
    const isInClass = ({ instructions: { length } }: IRFunction): boolean =>
      length > SIZES[i - 1] && length <= SIZES[i];
    if (!module.functions.some(isInClass)) continue;
    session.countTest("the input");
    const failure = await limit.watch(() => firstFailure(keepBodies(copyOf(module), isInClass), plan.pipeline, trial));
    if (failure === null) continue;
    if (failure.kind === "is wrong") {
      keepBodies(module, isInClass);
      return failure;
    }
    // A pass may fail only because bodies are missing. The whole input is quick to try without the checker.
    session.countTest("the input");
    const unchecked = { ...trial, options: { ...options, checkEach: false } };
    const real = await limit.watch(() => firstFailure(copyOf(module), plan.pipeline, unchecked));
    if (real !== null) return real;
  }
  return null;
}

export async function findFailure(session: Session, plan: Plan): Promise<PassFailure> {
  const { module, options, limit } = session;
  const likely = options.checkEach ? await likelyFailure(session, plan) : null;
  if (likely !== null) return likely;
  session.countTest("the input");
  const trial: Trial = { plan, options, limit, isSuspect: () => true };
  const failure = await limit.watch(() => firstFailure(copyOf(module), plan.pipeline, trial));
  if (failure !== null) return failure;
  if (limit.overruns > 0) throw new Failure("the pipeline ran out of time on the input; -time-limit gives it more");
  const advice = options.checkEach ? "" : "; -check-each also finds wrong changes";
  throw new Failure(`the pipeline does not fail on the input, so there is nothing to reduce${advice}`);
}
