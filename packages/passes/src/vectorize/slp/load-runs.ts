import { type Instruction, LoadInst } from "sandbox-ir";
import { earliest, floorPowerOfTwo, groupBy } from "../shared/lanes.js";
import { consecutiveRuns, promisesNoMore, streamKey } from "./accesses.js";
import type { MemoryDependences } from "./dependences.js";
import type { Scheduler } from "./scheduler.js";

/** The loads around a plan, by address. A vector load may cover only bytes that these read. */
export class LoadRuns {
  private readonly places = new Map<LoadInst, { run: readonly LoadInst[]; index: number }>();
  private readonly originals = new Map<LoadInst, LoadInst>();

  constructor(instructions: Iterable<Instruction>, dependences: MemoryDependences, scheduler: Scheduler) {
    const loads = [...instructions].filter(
      (inst): inst is LoadInst => inst instanceof LoadInst && dependences.isMergeable(inst),
    );
    const byAddress = groupBy(loads, (load) => `${streamKey(load, dependences)} ${dependences.extentOf(load).offset}`);
    const firsts = Array.from(byAddress.values(), (alike) => {
      const first = earliest(alike);
      // Two loads of one address that could happen at the same place give the same value.
      for (const load of alike)
        if (load !== first && promisesNoMore(first, load) && scheduler.windowFor([first, load]) !== null)
          this.originals.set(load, first);
      return first;
    });
    for (const run of consecutiveRuns(firsts, dependences)) {
      for (const [index, load] of run.entries()) this.places.set(load, { run, index });
    }
  }

  /** The load that stands for all that give the same value. */
  originalOf(load: LoadInst): LoadInst {
    return this.originals.get(load) ?? load;
  }

  /** Up to `width` consecutive loads that include this one. Neighbours get the same window, so they share a vector. */
  windowOf(load: LoadInst, width: number): readonly LoadInst[] {
    const place = this.places.get(load);
    if (place === undefined) return [load];
    const size = floorPowerOfTwo(Math.min(width, place.run.length));
    const start = Math.min(place.index - (place.index % size), place.run.length - size);
    return place.run.slice(start, start + size);
  }
}
