import type { Context } from "../context.js";
import { type Node, operandsOf } from "../core/node.js";
import { foldNode } from "../fold/folder.js";
import type { Instruction } from "../instructions/instruction.js";
import type { CreateOptions, InsertPosition } from "../instructions/position.js";
import { checkedLocation, type MDNode } from "../metadata/metadata.js";
import { describe } from "../text/print.js";
import type { BasicBlock } from "../values/basic-block.js";
import { fail, nodeOf, usableAs } from "../values/checks.js";
import type { IRFunction } from "../values/function.js";
import type { Module } from "../values/module.js";

export interface BuilderOptions {
  /** Whether an operation on constants gives a constant rather than an instruction. True by default. */
  readonly fold?: boolean;
}

/** A name for the result, or the options of the instruction's `create` without a position. */
export type BuildOptions<Options = CreateOptions> = string | Omit<Options, keyof InsertPosition>;

export function optionsOf<Options extends CreateOptions>(options: BuildOptions<Options>): Options {
  return (typeof options === "string" ? { name: options } : options) as Options;
}

/** The part of a builder that knows where instructions go. */
export class Cursor {
  /** Before this instruction, or at the end of this block. */
  private anchor: Instruction | BasicBlock | null = null;
  private location: MDNode | null = null;
  /** @internal */
  protected readonly folds: boolean;

  constructor(position?: InsertPosition, { fold = true }: BuilderOptions = {}) {
    this.folds = fold;
    if (position !== undefined) this.setPosition(position);
  }

  /** Where the next instruction goes. */
  get position(): InsertPosition {
    const anchor = this.anchor ?? fail("the builder has no position; call setPosition first");
    return anchor.kind === "block" ? { atEnd: anchor as BasicBlock } : { before: anchor as Instruction };
  }

  get block(): BasicBlock {
    const { before, atEnd } = this.position;
    const { node } = before ?? (atEnd as BasicBlock);
    if (this.anchor?.isErased) fail(`the builder stands at ${describe(node)}, which was erased; call setPosition`);
    return atEnd ?? before?.parent ?? fail(`the builder stands at ${describe(node)}, which is not in a block`);
  }

  get function(): IRFunction {
    return this.block.parent ?? fail(`the builder stands in ${this.block.ref}, which is not in a function`);
  }

  get module(): Module {
    return this.function.parent as Module;
  }

  get context(): Context {
    return this.block.context;
  }

  /** The `DILocation` that new instructions get. */
  get debugLoc(): MDNode | null {
    return this.location;
  }

  /** Instructions then go there, in the order in which they are built. */
  setPosition(position: InsertPosition): void {
    const given = [position?.before, position?.after, position?.atStart, position?.atEnd];
    const [value, extra] = given.filter((each) => each !== undefined);
    if (value === undefined || extra !== undefined) {
      fail("expected a position with one of 'before', 'after', 'atStart' and 'atEnd'");
    }
    const { before, after, atStart, atEnd } = position;
    const node = usableAs(nodeOf(value).graph, value, (before ?? after) ? "instruction" : "block");
    if (node.kind === "instruction" && node.parent === null) fail(`${describe(node)} is not in a block`);
    this.anchor = before ?? after?.next ?? after?.parent ?? atStart?.front ?? atStart ?? (atEnd as BasicBlock);
  }

  setDebugLoc(location: MDNode | null): void {
    this.location = location === null ? null : checkedLocation(location?.context, location);
  }

  /** Builds at another position, and then comes back. */
  at<Result>(position: InsertPosition, body: () => Result): Result {
    const { anchor } = this;
    this.setPosition(position);
    try {
      return body();
    } finally {
      this.anchor = anchor;
    }
  }

  /** Builds in the entry block, after the allocas at its top, and then comes back. */
  atEntry<Result>(body: () => Result): Result {
    const entry = this.function.entryBlock as BasicBlock;
    let before = entry.front;
    while (before?.opcode === "alloca" && before !== this.anchor) before = before.next;
    return this.at(before === null ? { atEnd: entry } : { before }, body);
  }

  /** Puts an instruction that is in no block at the position. */
  insert<Inst extends Instruction>(inst: Inst): Inst {
    const { before, atEnd } = this.place("");
    return this.atomically(() => {
      inst.insert({ before, atEnd });
      if (inst.debugLoc === null) inst.setDebugLoc(this.location);
      return inst;
    });
  }

  /** @internal The options that make `create` build at the position. */
  protected place<Options extends CreateOptions>(options: BuildOptions<Options>): Options {
    const { block, position } = this;
    if (position.atEnd !== undefined && block.terminator !== null) {
      fail(`cannot add to the end of ${describe(block.node)}: it has a terminator already`);
    }
    const fold = this.folds
      ? (node: Node) => foldNode(node, operandsOf(node), position.before?.node ?? block.node)
      : undefined;
    return { debugLoc: this.location, ...optionsOf(options), ...position, fold } as Options;
  }

  /** @internal Runs several steps. If one throws, neither the IR nor the position has changed. */
  protected atomically<Result>(body: () => Result): Result {
    const { anchor } = this;
    return this.context.tracker.atomically(() => {
      try {
        return body();
      } catch (error) {
        this.anchor = anchor;
        throw error;
      }
    });
  }
}
