// Turns loads and stores of consecutive addresses into one.

import { ConstantInt, GetElementPtrInst, type Instruction, LoadInst, StoreInst, type Value } from "sandbox-ir";
import { earliest, groupBy, widen } from "../shared/lanes.js";
import { inheritMetadata, SHARED_METADATA } from "../shared/widen.js";
import type { Access, MemoryDependences } from "./dependences.js";
import type { Scheduler } from "./scheduler.js";

/** Whether one load may stand for another of the same bytes. With a `!range` that the other lacks, it could be poison. */
export function promisesNoMore(load: LoadInst, other: LoadInst): boolean {
  return load.metadata.every(({ kind, node }) => SHARED_METADATA.includes(kind) || other.getMetadata(kind) === node);
}

export class AccessMerger {
  constructor(
    private readonly dependences: MemoryDependences,
    private readonly scheduler: Scheduler,
  ) {}

  /** One load for consecutive ones, as early as they allow. Null if they cannot move together. */
  load(loads: readonly LoadInst[]): LoadInst | null {
    const before = this.scheduler.windowFor(loads)?.first;
    if (before === undefined) return null;
    // Only the lowest lane's alignment says anything about the vector's address.
    const vector = LoadInst.create(widen(loads[0].type, loads.length), this.pointerFor(loads, before), {
      before,
      align: loads[0].alignment,
    });
    inheritMetadata(vector, loads);
    return vector;
  }

  /** Replaces consecutive stores with one of `value`. Null if it is not ready by the time that they must happen. */
  store(stores: readonly StoreInst[], value: Value): StoreInst | null {
    const before = this.scheduler.windowFor(stores)?.last;
    if (before === undefined || !this.scheduler.isAvailable(value, before)) return null;
    const vector = StoreInst.create(value, this.pointerFor(stores, before), { before, align: stores[0].alignment });
    inheritMetadata(vector, stores);
    return vector;
  }

  /** The lowest lane's address. If that is computed too late, it is reached from the lane that comes first. */
  private pointerFor(accesses: readonly Access[], before: Instruction): Value {
    const lowest = accesses[0];
    if (this.scheduler.isAvailable(lowest.pointerOperand, before)) return lowest.pointerOperand;
    const first = earliest(accesses);
    const { pointerOperand: pointer, context, dataLayout } = first;
    const bytes = this.dependences.extentOf(lowest).offset - this.dependences.extentOf(first).offset;
    return GetElementPtrInst.create(
      context.i8,
      pointer,
      [ConstantInt.get(dataLayout.getIndexType(pointer.type), bytes)],
      { before },
    );
  }
}

/** Equal for the accesses that could be lanes of one vector, if their offsets fit. */
export function streamKey(access: Access, dependences: MemoryDependences): string {
  return `${dependences.extentOf(access).stream} ${access.parent?.id} ${access.accessType}`;
}

/** Sorts accesses into runs of consecutive addresses of one type and block. Of several at one address, the first is taken. */
export function consecutiveRuns<Kind extends Access>(
  accesses: Iterable<Kind>,
  dependences: MemoryDependences,
): Kind[][] {
  const offsetOf = (access: Kind): number => dependences.extentOf(access).offset;
  const runs: Kind[][] = [];
  const streams = groupBy(accesses, (access) => streamKey(access, dependences));
  for (const members of streams.values()) {
    let run: Kind[] = [];
    for (const access of members.sort((a, b) => offsetOf(a) - offsetOf(b))) {
      const gap = run.length === 0 ? null : dependences.distance(run[run.length - 1], access);
      if (gap === 1) run.push(access);
      else if (gap !== 0) {
        run = [access];
        runs.push(run);
      }
    }
  }
  return runs;
}
