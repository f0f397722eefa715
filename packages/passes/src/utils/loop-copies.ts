import { type BasicBlock, cloneBlocks, type Instruction, type Value } from "sandbox-ir";
import type { Loop } from "#analysis";

/** One iteration of a loop. Its latch still branches to its own header, which has no phis. */
export interface Iteration {
  readonly blocks: BasicBlock[];
  readonly header: BasicBlock;
  readonly latch: BasicBlock;
  /** What a value of the loop is in this iteration. */
  copyOf<V extends Value>(value: V): V;
  /** What the phis of the loop's header are in the next. */
  readonly carried: Value[];
}

export function leadTo({ latch, header }: Iteration, next: BasicBlock): void {
  const branch = latch.terminator as Instruction;
  branch.replaceUsesOfWith(header, next);
  branch.setMetadata("llvm.loop", null);
}

/** Copies the body several times in a row, before the loop. The header's phis start as `initial`. */
export function copyIterations(loop: Loop, count: number, initial: readonly Value[]): Iteration[] {
  const { header, blocks } = loop;
  const latch = loop.latch as BasicBlock;
  const { phis } = header;
  const iterations: Iteration[] = [];
  for (let i = 0; i < count; i++) {
    const previous = iterations.at(-1);
    const map = new Map<Value, Value>(phis.map((phi, j) => [phi, (previous?.carried ?? initial)[j]]));
    const copies = cloneBlocks(blocks, { map, suffix: `.${i}`, before: header });
    const copyOf = <V extends Value>(value: V): V => (map.get(value) ?? value) as V;
    const carried = phis.map((phi) => copyOf(phi.getIncomingValueForBlock(latch) as Value));
    iterations.push({ blocks: copies, header: copyOf(header), latch: copyOf(latch), copyOf, carried });
    if (previous !== undefined) leadTo(previous, copyOf(header));
  }
  return iterations;
}
