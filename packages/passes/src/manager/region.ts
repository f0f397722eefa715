// A region only ever notes which instructions it has met. Whether they count is read from the IR
// when asked, so its members, auxiliary list and costs are right after any revert or redo.

import {
  ConstantInt,
  Instruction,
  IRError,
  type IREvent,
  type IRFunction,
  MDNode,
  MDString,
  ValueAsMetadata,
} from "sandbox-ir";
import { type CostModel, costModelFor, metadataInteger } from "#analysis";

const MEMBER = "sandboxvec";
const AUX = "sandboxaux";

/** Some instructions of a function, joined by every one that is created there until `close`. */
export class Region implements Iterable<Instruction> {
  readonly function: IRFunction;
  private readonly members = new Set<Instruction>();
  /** The instructions that were there before the region, with the cost that they had. */
  private readonly original = new Map<Instruction, number>();
  /** Instructions that joined through `setAux`. They are members only while they bear the region's tag. */
  private readonly adopted = new Set<Instruction>();
  private tag: MDNode | null = null;
  private readonly stopListening: () => void;

  constructor(
    fn: IRFunction,
    instructions: Iterable<Instruction> = [],
    private readonly costModel: CostModel = costModelFor(fn),
  ) {
    this.function = fn;
    for (const inst of instructions) {
      this.checkInFunction(inst);
      this.members.add(inst);
      this.original.set(inst, costModel.instructionCost(inst));
    }
    this.stopListening = fn.context.addListener((event) => this.observe(event));
  }

  /** The regions that `!sandboxvec` marks. Each is open only during its turn, so a new instruction joins just one. */
  static *fromMetadata(fn: IRFunction, costModel?: CostModel): Generator<Region> {
    const groups = new Map<MDNode, Instruction[]>();
    for (const inst of fn.instructions) {
      const tag = inst.getMetadata(MEMBER);
      if (tag === null) {
        if (inst.getMetadata(AUX) !== null) throw new IRError(`'${describe(inst)}' has !${AUX} but no !${MEMBER}`);
      } else if (groups.has(tag)) groups.get(tag)?.push(inst);
      else groups.set(tag, [inst]);
    }
    for (const [tag, instructions] of groups) {
      const remaining = instructions.filter((inst) => inst.function === fn);
      checkAuxIndices(remaining);
      const region = new Region(fn, remaining, costModel);
      region.tag = tag;
      try {
        yield region;
      } finally {
        region.close();
      }
    }
  }

  /** In the order in which they joined. The array is a copy. */
  get instructions(): Instruction[] {
    return [...this.members].filter((inst) => this.contains(inst));
  }

  get isEmpty(): boolean {
    return this.instructions.length === 0;
  }

  /** An ordered list that passes hand to each other, such as a vectorizer's seeds. It lives in `!sandboxaux`. */
  get aux(): Instruction[] {
    const listed = this.instructions.filter((inst) => inst.getMetadata(MEMBER) === this.tag && auxIndex(inst) !== null);
    return listed.sort((a, b) => Number(auxIndex(a)) - Number(auxIndex(b)));
  }

  /** What its first members, and the other instructions that have been erased since, used to cost. */
  get costBefore(): number {
    let sum = 0;
    for (const [inst, cost] of this.original) if (this.contains(inst) || !this.isInFunction(inst)) sum += cost;
    return sum;
  }

  /** What its members cost now. */
  get costAfter(): number {
    return this.instructions.reduce((sum, inst) => sum + this.costModel.instructionCost(inst), 0);
  }

  contains(inst: Instruction): boolean {
    if (!this.members.has(inst) || !this.isInFunction(inst)) return false;
    return !this.adopted.has(inst) || inst.getMetadata(MEMBER) === this.tag;
  }

  /** Replaces the auxiliary list, whose instructions join the region. It is an edit like any other. */
  setAux(instructions: readonly Instruction[]): void {
    for (const inst of instructions) this.checkInFunction(inst);
    if (new Set(instructions).size < instructions.length)
      throw new IRError("an auxiliary list cannot hold an instruction twice");
    const { context } = this.function;
    for (const inst of this.aux) inst.setMetadata(AUX, null);
    instructions.forEach((inst, index) => {
      if (!this.members.has(inst)) {
        this.members.add(inst);
        this.adopted.add(inst);
        this.original.set(inst, this.costModel.instructionCost(inst));
      }
      this.mark(inst);
      inst.setMetadata(AUX, MDNode.get(context, [ValueAsMetadata.get(ConstantInt.get(context.i32, index))]));
    });
  }

  /** Marks its members with `!sandboxvec`. Listeners may not edit, so this does not happen as they join. */
  writeMetadata(): void {
    for (const inst of this.instructions) this.mark(inst);
  }

  /** Stops following the function's changes. */
  close(): void {
    this.stopListening();
  }

  toString(): string {
    const lines = this.instructions.map(describe);
    const aux = this.aux.map(describe);
    return [...lines, ...(aux.length === 0 ? [] : ["Aux:", ...aux])].join("\n");
  }

  [Symbol.iterator](): Iterator<Instruction> {
    return this.instructions[Symbol.iterator]();
  }

  private observe(event: IREvent): void {
    const { target } = event;
    if (!(target instanceof Instruction) || this.members.has(target) || this.original.has(target)) return;
    if (event.kind === "create") this.members.add(target);
    else if ((event.kind === "erase" || event.kind === "move") && event.from?.kind === "block") {
      // A non-member is priced when it leaves its block, since it may be erased only later.
      if ("parent" in event.from && event.from.parent === this.function) {
        this.original.set(target, this.costModel.instructionCost(target));
      }
    }
  }

  private mark(inst: Instruction): void {
    const { context } = this.function;
    this.tag ??= MDNode.getDistinct(context, [MDString.get(context, "sandboxregion")]);
    if (inst.getMetadata(MEMBER) === this.tag) return;
    inst.setMetadata(MEMBER, this.tag);
    // Its place was in another region's list.
    if (inst.getMetadata(AUX) !== null) inst.setMetadata(AUX, null);
  }

  private isInFunction(inst: Instruction): boolean {
    return !inst.isErased && inst.function === this.function;
  }

  private checkInFunction(inst: Instruction): void {
    if (!(inst instanceof Instruction && this.isInFunction(inst))) {
      throw new IRError(`a region of ${this.function.ref} cannot hold ${inst?.ref}: it is not an instruction there`);
    }
  }
}

const describe = (inst: Instruction): string => inst.toString().trim();
const auxIndex = (inst: Instruction): bigint | null => metadataInteger(inst.getMetadata(AUX)?.operands[0]);

function checkAuxIndices(instructions: readonly Instruction[]): void {
  const taken = new Set<bigint>();
  for (const inst of instructions.filter((member) => member.getMetadata(AUX) !== null)) {
    const index = auxIndex(inst);
    if (index === null) throw new IRError(`the !${AUX} of '${describe(inst)}' must hold an index, as in !{i32 0}`);
    if (taken.has(index))
      throw new IRError(`the !${AUX} index ${index} of '${describe(inst)}' is used twice in its region`);
    taken.add(index);
  }
}
