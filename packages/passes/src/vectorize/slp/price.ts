import { type BasicBlock, type Context, Instruction } from "sandbox-ir";

/** New code is priced a little high, since a plan that wins by less than the model's error loses as often. */
const DOUBT = 1.1;

/**
 * Prices the code that a search is about, as it stands. A listener keeps track of what plans create
 * and erase, so a price takes time in step with the plan and not with the function.
 */
export class Pricer {
  /** The price of the scalar code. */
  readonly baseline: number;
  readonly dispose: () => void;
  private readonly created = new Set<Instruction>();
  private readonly erased = new Map<Instruction, BasicBlock>();
  private readonly originalPrices = new Map<Instruction, number>();

  constructor(
    context: Context,
    scope: ReadonlySet<Instruction>,
    private readonly priceIn: (inst: Instruction, block: BasicBlock) => number,
  ) {
    let total = 0;
    for (const inst of scope) total += this.originalPrice(inst, inst.parent as BasicBlock);
    this.baseline = total;
    this.dispose = context.addListener((event) => {
      if (event.kind !== "create" && event.kind !== "erase") return;
      const { target } = event;
      if (!(target instanceof Instruction)) return;
      // A revert reports the opposite events, which cancel the earlier ones.
      if (this.erased.has(target)) this.erased.delete(target);
      else if (event.kind === "create") this.created.add(target);
      else if (this.created.has(target)) this.created.delete(target);
      else if (event.from !== null) this.erased.set(target, event.from as BasicBlock);
    });
  }

  price(): number {
    let total = this.baseline;
    for (const inst of this.created) total += inst.parent === null ? 0 : DOUBT * this.priceIn(inst, inst.parent);
    for (const [inst, block] of this.erased) total -= this.originalPrice(inst, block);
    return Math.round(1000 * total) / 1000;
  }

  private originalPrice(inst: Instruction, block: BasicBlock): number {
    const price = this.originalPrices.get(inst) ?? this.priceIn(inst, block);
    this.originalPrices.set(inst, price);
    return price;
  }
}
