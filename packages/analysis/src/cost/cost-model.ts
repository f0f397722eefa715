import type { BasicBlock, Instruction, IRFunction } from "sandbox-ir";
import { defineAnalysis } from "../cache.js";
import { blockFrequencies } from "../loops/frequency.js";
import { type CostModelData, parseCostData } from "./cost-data.js";
import { Pricing } from "./pricing.js";

/** Estimates of reciprocal throughput, in which a simple integer operation costs 1. */
export class CostModel {
  private readonly pricing: Pricing;
  private readonly totals = defineAnalysis("body and module", (fn) => this.total(fn));

  /** @internal */
  constructor(readonly data: CostModelData) {
    this.pricing = new Pricing(data);
  }

  /** A model from data such as parsed JSON. Throws a `CostModelError` that names each wrong field. */
  static from(data: unknown): CostModel {
    return new CostModel(parseCostData(data));
  }

  get name(): string {
    return this.data.name;
  }

  get vectorBits(): number {
    return this.data.vectorBits;
  }

  /** The cost of running it once. A call costs its overhead only, not the callee's body. */
  instructionCost(inst: Instruction): number {
    return this.pricing.costOf(inst);
  }

  blockCost(block: BasicBlock): number {
    let cost = 0;
    for (let inst = block.front; inst !== null; inst = inst.next) cost += this.pricing.costOf(inst);
    return cost;
  }

  /** The cost of each block times how often it is expected to run, plus `sizeWeight` for each instruction. */
  functionCost(fn: IRFunction): number {
    return this.totals(fn);
  }

  private total(fn: IRFunction): number {
    let cost = fn.instructions.length * this.data.sizeWeight;
    for (const [block, frequency] of blockFrequencies(fn)) cost += frequency * this.blockCost(block);
    return cost;
  }
}
