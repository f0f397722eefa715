import type { Instruction, IRBuilder, Opcode, Pattern, Value } from "sandbox-ir";

/** What replaces the instruction; the instruction itself if it was edited in place; "erase"; or no match. */
export type Outcome = Value | "erase" | null | false;

/**
 * One rewrite. Its result must refine the instruction, which also means that it may not use a value
 * more often than before: two uses of `undef` can differ. It edits nothing unless it applies.
 */
export interface Rule {
  readonly name: string;
  readonly opcodes: readonly Opcode[];
  /** The builder folds constants, and inserts before the instruction. */
  apply(inst: Instruction, builder: IRBuilder): Outcome;
}

export function rule<I extends Instruction>(
  name: string,
  opcodes: Opcode | readonly Opcode[],
  apply: (inst: I, builder: IRBuilder) => Outcome,
): Rule {
  return { name, opcodes: [opcodes].flat(), apply };
}

/** A rule that applies only where a pattern matches. */
export function rewrite<Captures, I extends Value>(
  name: string,
  opcodes: Opcode | readonly Opcode[],
  pattern: Pattern<Captures, I>,
  apply: (captures: Captures, builder: IRBuilder, inst: I & Instruction) => Outcome,
): Rule {
  return rule(name, opcodes, (inst: I & Instruction, builder) => {
    const captures = pattern.match(inst);
    return captures && apply(captures, builder, inst);
  });
}

export const SHIFTS = ["shl", "lshr", "ashr"] as const;
export const LOGIC = ["and", "or", "xor"] as const;
export const DIVISIONS = ["udiv", "sdiv", "urem", "srem"] as const;
export const INTEGER_BINARY = ["add", "sub", "mul", ...DIVISIONS, ...SHIFTS, ...LOGIC] as const;
export const FLOAT_BINARY = ["fadd", "fsub", "fmul", "fdiv", "frem"] as const;
export const INTEGER_CASTS = ["trunc", "zext", "sext"] as const;
