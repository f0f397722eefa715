// Brings the steps of a version 1 trace up to date. That version did not say where a pass ends, and told of
// the vectorizer's plans only in the wording of remarks. No step is added or moved, so stored positions hold.

import type { Step, TraceCandidate } from "./steps.js";

const PLAN = /^plan '(.*?)' (?:costs (\S+), (the least|and loses to .*)|is refused: (.*))$/s;

export function fromVersion1(steps: readonly Step[]): Step[] {
  const ends = passEnds(steps);
  const candidates = planCandidates(steps);
  return steps.map((step, index) => {
    if (step.kind === "pass") return { ...step, end: ends.get(index) ?? steps.length };
    const candidate = candidates.get(index);
    return candidate === undefined ? step : { ...step, candidate };
  });
}

/** An open checkpoint, or the top level. Passes are known by the index of their step. */
interface Level {
  readonly start: number;
  running?: number;
  modulePass?: { readonly index: number; readonly name: string };
}

/** A pass lasts until the next one starts at its level. One on the module that speaks later has run those itself. */
function passEnds(steps: readonly Step[]): Map<number, number> {
  const ends = new Map<number, number>();
  const levels: Level[] = [{ start: 0 }];
  let justClosed: Level | undefined;
  for (const [index, step] of steps.entries()) {
    const level = levels[levels.length - 1];
    const { running, modulePass } = level;
    const endRunning = (position: number): void => {
      if (running !== undefined) ends.set(running, position);
    };
    const attempt = justClosed;
    justClosed = undefined;
    if (step.kind === "save") levels.push({ start: index });
    else if (step.kind === "pass") {
      endRunning(index);
      level.running = index;
      if (step.function === undefined) level.modulePass = { index, name: step.pass };
    } else if (step.kind === "remark" && step.pass === modulePass?.name) {
      endRunning(attempt !== undefined && step.verdict !== "note" ? attempt.start : index);
      ends.delete(modulePass.index);
      level.running = modulePass.index;
    } else if (["accept", "revert", "stash"].includes(step.kind) && levels.length > 1) {
      endRunning(index);
      justClosed = levels.pop();
    }
  }
  return ends;
}

/** The plans of one decision were reported in a row. */
function planCandidates(steps: readonly Step[]): Map<number, TraceCandidate> {
  const plans = steps.map((step) => (step.kind === "remark" ? PLAN.exec(step.message) : null));
  const candidates = new Map<number, TraceCandidate>();
  for (let first = 0; first < plans.length; first++) {
    let count = 0;
    while (plans[first + count]) count++;
    for (let index = 0; index < count; index++) {
      const [, name, cost, fate, refusal] = plans[first + index] as RegExpExecArray;
      candidates.set(first + index, {
        name,
        index,
        count,
        best: fate === "the least",
        ...(Number.isFinite(Number(cost)) && { cost: Number(cost) }),
        ...(refusal !== undefined && { refusal }),
      });
    }
    first += count;
  }
  return candidates;
}
