// A loop in canonical form. It remembers only its header and its latch, and finds the rest by walking its own
// blocks, so it stays right across edits and never costs an analysis of the whole function.

import { type BasicBlock, Instruction, IRError, type IRFunction, type PHINode, type Value } from "sandbox-ir";
import { type Loop, loopInfo } from "#analysis";

/**
 * A loop as `simplifyLoop` leaves it:
 * - one edge enters it, from a preheader that leads nowhere else;
 * - one edge leads back, from a latch that is in no inner loop;
 * - an exit block is entered only from the loop, unless it is an exception pad;
 * - its values are used outside it only by phis of its exit blocks.
 */
export class SimpleLoop {
  private found: {
    readonly stamp: number;
    readonly blocks: readonly BasicBlock[];
    readonly members: Set<BasicBlock | null>;
  } | null = null;

  /** @internal */
  constructor(
    readonly header: BasicBlock,
    private lastLatch: BasicBlock,
  ) {}

  /** The loop as `loopInfo` sees it now, which is what the analyses take. */
  get snapshot(): Loop {
    const fn = this.header.isErased ? null : this.header.parent;
    const loop = fn && loopInfo(fn).loopFor(this.header);
    if (loop?.header !== this.header) throw new IRError(`${this.header.ref} is no longer the header of a loop`);
    return loop;
  }

  get latch(): BasicBlock {
    if (!this.header.predecessors.includes(this.lastLatch))
      this.lastLatch = this.snapshot.latch ?? this.lost("single latch");
    return this.lastLatch;
  }

  get latches(): BasicBlock[] {
    return [this.latch];
  }

  get preheader(): BasicBlock {
    const { latch } = this;
    const [block, another] = this.header.predecessors.filter((from) => from !== latch);
    return another === undefined && block?.successors.length === 1 ? block : this.lost("preheader");
  }

  /** In reverse post-order, with those of inner loops. */
  get blocks(): readonly BasicBlock[] {
    return this.find().blocks;
  }

  /** The blocks in the loop that have a successor outside it. */
  get exitingBlocks(): BasicBlock[] {
    return this.blocks.filter((block) => block.successors.some((to) => !this.contains(to)));
  }

  /** The blocks outside the loop that it branches to, each once. */
  get exitBlocks(): BasicBlock[] {
    return [...new Set(this.blocks.flatMap((block) => block.successors))].filter((to) => !this.contains(to));
  }

  /** The instructions of the loop that are used after it. */
  get liveOuts(): Instruction[] {
    const instructions = this.blocks.flatMap((block) => block.instructions);
    return instructions.filter((inst) => inst.users.some((user) => this.isInvariant(user)));
  }

  contains(what: BasicBlock | Instruction): boolean {
    return this.find().members.has(what instanceof Instruction ? what.parent : what);
  }

  /** Whether the value is defined outside the loop. */
  isInvariant(value: Value): boolean {
    return !(value instanceof Instruction && this.contains(value));
  }

  /** What a phi of the header is in the first iteration. */
  initialValue(phi: PHINode): Value {
    return this.incoming(phi, this.preheader);
  }

  /** What a phi of the header is in the next iteration. */
  nextValue(phi: PHINode): Value {
    return this.incoming(phi, this.latch);
  }

  private incoming(phi: PHINode, from: BasicBlock): Value {
    if (phi.parent !== this.header) throw new IRError(`${phi.ref} is not a phi of the header ${this.header.ref}`);
    return phi.getIncomingValueForBlock(from) as Value;
  }

  private find(): NonNullable<SimpleLoop["found"]> {
    const stamp = (this.header.parent as IRFunction | null)?.cfgStamp ?? Number.NaN;
    if (this.found?.stamp !== stamp) {
      const blocks = Object.freeze(blocksBetween(this.header, this.latch));
      this.found = { stamp, blocks, members: new Set(blocks) };
    }
    return this.found;
  }

  private lost(part: string): never {
    throw new IRError(`the loop ${this.header.ref} has lost its ${part}; call simplifyLoop again`);
  }
}

/** The blocks on the paths from a header to its latch, in reverse post-order. */
function blocksBetween(header: BasicBlock, latch: BasicBlock): BasicBlock[] {
  const unvisited = new Set([latch]);
  for (const block of unvisited) if (block !== header) for (const from of block.predecessors) unvisited.add(from);
  unvisited.delete(header);

  const postOrder: BasicBlock[] = [];
  const path = [{ block: header, ahead: header.successors }];
  for (let top = path.at(-1); top !== undefined; top = path.at(-1)) {
    const next = top.ahead.pop();
    if (next === undefined) {
      postOrder.push(top.block);
      path.pop();
    } else if (unvisited.delete(next)) path.push({ block: next, ahead: next.successors });
  }
  return postOrder.reverse();
}
