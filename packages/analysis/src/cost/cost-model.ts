import type { BasicBlock, Instruction, IRFunction } from "sandbox-ir";
import { defineAnalysis } from "../cache.js";
import { flowGraph } from "../cfg/order.js";
import { loopInfo } from "../loops/loops.js";
import { type CompleteCostData, parseCostData } from "./cost-data.js";
import { type PartPrice, partOf, priceOfPart } from "./price.js";
import { Pricing } from "./pricing.js";

/** Estimates of running time, in which a simple integer operation costs 1. */
export class CostModel {
  private readonly pricing: Pricing;
  private readonly totals = defineAnalysis("body and module", (fn) => {
    const whole = { blocks: new Set(fn.blocks), graph: flowGraph(fn), loops: loopInfo(fn), starts: [0] };
    return priceOfPart(whole, this.pricing).total;
  });

  /** @internal */
  constructor(readonly data: CompleteCostData) {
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

  get vectorRegisters(): number {
    return this.data.machine.vectorRegisters;
  }

  /** The cost of running it once. A call costs its overhead only, not the callee's body. */
  instructionCost(inst: Instruction): number {
    return this.pricing.costOf(inst);
  }

  /** The sum of its instructions' costs. */
  blockCost(block: BasicBlock): number {
    let cost = 0;
    for (let inst = block.front; inst !== null; inst = inst.next) cost += this.pricing.costOf(inst);
    return cost;
  }

  /** The `total` of `priceOf` all its blocks. It is cached by stamp. */
  functionCost(fn: IRFunction): number {
    return this.totals(fn);
  }

  /** The price of one run through some blocks of a function, loops included. Blocks that were erased are skipped. */
  priceOf(blocks: Iterable<BasicBlock>): PartPrice {
    return priceOfPart(partOf(new Set([...blocks].filter(({ parent }) => parent !== null))), this.pricing);
  }

  /** The price of `entry` and of all the blocks that it reaches without entering one of `stops`. */
  priceBetween(entry: BasicBlock, stops: Iterable<BasicBlock>): PartPrice {
    const outside = new Set(stops);
    const blocks = new Set([entry]);
    for (const block of blocks) for (const next of block.successors) if (!outside.has(next)) blocks.add(next);
    return this.priceOf(blocks);
  }
}
