import { type BasicBlock, Instruction, type IRFunction } from "sandbox-ir";
import { blockFrequencies } from "../analysis/frequency.js";
import type { CostModel } from "../cost/cost-model.js";

/**
 * Prices the code that a search is about, as it stands. A listener keeps track of what plans create
 * and erase, so a price takes time in step with the plan and not with the function.
 */
export class Pricer {
  private readonly frequencies: ReadonlyMap<BasicBlock, number>;
  private readonly live: Set<Instruction>;
  /** What plans have erased from outside the scope, such as address arithmetic, with the block that it was in. */
  private readonly gone = new Map<Instruction, BasicBlock>();
  private readonly unit: number;
  readonly dispose: () => void;

  constructor(
    fn: IRFunction,
    private readonly model: CostModel,
    scope: ReadonlySet<Instruction>,
    home: BasicBlock,
  ) {
    this.frequencies = blockFrequencies(fn);
    this.unit = this.frequencies.get(home) || 1;
    this.live = new Set(scope);
    this.dispose = fn.context.addListener((event) => {
      const { kind, target } = event;
      if (!(target instanceof Instruction)) return;
      if (kind === "create" && !this.gone.delete(target)) this.live.add(target);
      if (kind === "erase" && !this.live.delete(target)) this.gone.set(target, event.from as BasicBlock);
    });
  }

  /** In the cost model's units, per run of the seeds' block. */
  price(): number {
    let total = 0;
    for (const inst of this.live) total += this.weigh(inst, inst.parent);
    for (const [inst, block] of this.gone) total -= this.weigh(inst, block);
    return Math.round((1000 * total) / this.unit) / 1000;
  }

  private weigh(inst: Instruction, block: BasicBlock | null): number {
    return block === null ? 0 : this.model.instructionCost(inst) * (this.frequencies.get(block) ?? 0);
  }
}
