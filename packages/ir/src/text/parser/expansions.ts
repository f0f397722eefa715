// LLVM 15 to 21 removed most constant expressions. Where old text has one as an operand, it becomes an
// instruction in front of its user, which is what LLVM does when it reads old bitcode.

import { linkNew, relink } from "../../core/build.js";
import { type Node, terminatorOf } from "../../core/node.js";
import type { GepData } from "../../core/payloads.js";
import type { Parser } from "./parser.js";

const isPending = (node: Node): boolean => node.kind === "instruction" && node.parent === null;

export class Expansions {
  /** The first expression of the text that was expanded. */
  first: Node | null = null;
  /** Those read since the last instruction, innermost first. */
  private pending: Node[] = [];
  private phis: Node[] = [];

  constructor(private readonly p: Parser) {}

  add(instruction: Node): Node {
    this.first ??= instruction;
    this.pending.push(instruction);
    if (this.p.locals.fn === null) this.refuse();
    return instruction;
  }

  /** Fails because what was just read stands where only a constant may. */
  refuse(): never {
    const [{ op, pos }] = this.pending;
    return this.p.fail(
      `LLVM 22 has no ${op.name} constant expression, and an instruction cannot stand here; compute the value at run time, or assemble the file with the older llvm-as that wrote it and read the bitcode`,
      pos,
    );
  }

  /** Call with each instruction, once it is in its block. */
  place(user: Node): void {
    if (this.pending.length === 0) return;
    if (user.op.format === "phi") this.phis.push(user);
    else for (const node of this.pending) linkNew(node, user.parent as Node, user);
    this.pending = [];
  }

  /** A phi's input is computed at the end of the block that it comes from, which is complete only now. */
  finishFunction(): void {
    for (const { operands } of this.phis) {
      const inputs = new Map<Node, Node>();
      for (let i = 0; i < operands.length; i += 2) {
        const [{ value }, { value: block }] = [operands[i], operands[i + 1]];
        if (!isPending(value)) continue;
        const known = inputs.get(block);
        if (known !== undefined && sameExpression(known, value)) relink(operands[i], known);
        else linkTree(value, block);
        inputs.set(block, operands[i].value);
      }
    }
    this.phis = [];
  }
}

function linkTree(node: Node, block: Node): void {
  for (const { value } of node.operands) if (isPending(value)) linkTree(value, block);
  linkNew(node, block, terminatorOf(block));
}

function sameExpression(a: Node, b: Node): boolean {
  if (a.kind !== "instruction" || b.kind !== "instruction") return a === b;
  const details = ({ op, type, flags, data }: Node): string =>
    `${op.name} ${type.id} ${flags} ${op.format === "getelementptr" ? (data as GepData).sourceType.id : data}`;
  return (
    details(a) === details(b) &&
    a.operands.length === b.operands.length &&
    a.operands.every(({ value }, index) => sameExpression(value, b.operands[index].value))
  );
}
