// Puts a variable into SSA form on demand. A query walks back from its block to the definitions, supposes a phi
// in each block on the way, and creates only those that turn out to choose between different values.

import {
  type BasicBlock,
  type Instruction,
  IRError,
  PHINode,
  PoisonValue,
  type Type,
  type Use,
  type Value,
} from "sandbox-ir";

/** The block in which an instruction reads an operand. A phi reads it at the end of the block that it comes from. */
export function blockOfUse({ user, operandNo }: Use): BasicBlock {
  return (user instanceof PHINode ? user.getOperand(operandNo + 1) : (user as Instruction).parent) as BasicBlock;
}

/** One variable with definitions in several blocks. Make all the definitions and edges before the first query. */
export class SSAUpdater {
  /** The phis that it has created. */
  readonly phis: PHINode[] = [];
  private readonly atEnd = new Map<BasicBlock, Value>();
  private readonly atStart = new Map<BasicBlock, Value>();

  constructor(
    private readonly type: Type,
    private readonly name = "",
  ) {}

  /** Says what the variable is at the end of a block. */
  define(block: BasicBlock, value: Value): void {
    if (value.type !== this.type)
      throw new IRError(`cannot define a variable of type ${this.type} as ${value.ref}, which has type ${value.type}`);
    if (this.atStart.size > 0) throw new IRError(`cannot define a variable in ${block.ref} after it has been read`);
    this.atEnd.set(block, value);
  }

  valueAtEnd(block: BasicBlock): Value {
    return this.atEnd.get(block) ?? this.valueAtStart(block);
  }

  /** What the variable is before the block's own definition. It is poison on a path that has none. */
  valueAtStart(block: BasicBlock): Value {
    if (!this.atStart.has(block)) this.solve(block);
    return this.atStart.get(block) as Value;
  }

  /** Makes a use read the variable. It reads a definition in its own block only if that is an earlier instruction. */
  rewrite(use: Use): void {
    const block = blockOfUse(use);
    const own = this.atEnd.get(block) as Instruction | undefined;
    const readsAtEnd =
      use.user instanceof PHINode || (own?.parent === block && own.comesBefore(use.user as Instruction));
    use.set(readsAtEnd ? this.valueAtEnd(block) : this.valueAtStart(block));
  }

  private solve(start: BasicBlock): void {
    const { atEnd, atStart } = this;
    const open = new Set([start]);
    for (const block of open) {
      for (const from of block.predecessors) if (!atEnd.has(from) && !atStart.has(from)) open.add(from);
    }

    // Until the phis exist, an open block stands for its own.
    const replaced = new Map<Value, Value>();
    const resolve = (value: Value): Value => {
      const path: Value[] = [];
      let last = value;
      for (let next = replaced.get(last); next !== undefined; next = replaced.get(last)) {
        path.push(last);
        last = next;
      }
      for (const passed of path) replaced.set(passed, last);
      return last;
    };
    const incoming = (from: BasicBlock): Value => resolve(atEnd.get(from) ?? atStart.get(from) ?? from);

    let joins = [...open].reverse();
    for (let count = 0; count !== joins.length; ) {
      count = joins.length;
      for (const block of joins) {
        const [only, another] = new Set(block.predecessors.map(incoming).filter((value) => value !== block));
        if (another === undefined) replaced.set(block, only ?? PoisonValue.get(this.type));
      }
      joins = joins.filter((block) => !replaced.has(block));
    }

    const phis = joins.map((block) => PHINode.create(this.type, [], { atStart: block, name: this.name }));
    for (const [i, block] of joins.entries()) replaced.set(block, phis[i]);
    for (const [i, block] of joins.entries()) {
      for (const from of block.predecessors.reverse()) phis[i].addIncoming(incoming(from), from);
      this.phis.push(phis[i]);
    }
    for (const block of open) atStart.set(block, resolve(block));
  }
}
