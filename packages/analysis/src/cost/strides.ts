// How a loop's integers and addresses move from one iteration to the next.
// This is an estimate that ignores wrapping. Scalar evolution is exact, but looks at the whole function.

import {
  BinaryOperator,
  BranchInst,
  CastInst,
  ConstantInt,
  GetElementPtrInst,
  gepSteps,
  ICmpInst,
  Instruction,
  PHINode,
  type Value,
} from "sandbox-ir";
import type { Loop } from "../loops/loops.js";
import { accessOf } from "./accesses.js";

/** A stride that stays the same but is no constant. As a NaN, it carries through sums and products. */
export const UNKNOWN_STRIDE = Number.NaN;
const MAX_INCREMENTS = 64;

export class Strides {
  /** Those of the loop's values that are affine. */
  private readonly strides = new Map<Value, number>();

  /** `insts` are those of the loop that are in no inner loop, each after its operands. */
  constructor(
    private readonly loop: Loop,
    private readonly insts: readonly Instruction[],
  ) {
    for (const inst of insts) {
      const stride = inst.type.isInteger || inst.type.isPointer ? this.compute(inst) : null;
      if (stride !== null) this.strides.set(inst, stride);
    }
  }

  /** What a value gains in an iteration, in bytes for a pointer. It is 0 for an invariant, and null if it varies. */
  of(value: Value): number | null {
    return this.strides.get(value) ?? (this.loop.isInvariant(value) ? 0 : null);
  }

  /** The arithmetic that only leads to addresses and to the exit test. The back end replaces it with a few counters. */
  addressArithmetic(): Set<Instruction> {
    const found = new Set<Instruction>();
    for (const inst of this.insts.toReversed()) {
      const isCounting = (user: Instruction): boolean =>
        found.has(user) ||
        accessOf(user)?.pointer === inst ||
        (user instanceof PHINode && (this.strides.has(user) || !this.loop.contains(user))) ||
        (user instanceof ICmpInst && user.users.every((branch) => branch instanceof BranchInst));
      if (this.strides.has(inst) && (inst.users as Instruction[]).every(isCounting)) found.add(inst);
    }
    return found;
  }

  private compute(inst: Instruction): number | null {
    if (inst instanceof PHINode) return inst.parent === this.loop.header ? this.stepOf(inst) : null;
    if (inst instanceof CastInst || inst.opcode === "freeze") return this.of(inst.getOperand(0));
    return this.combine(inst, (operand) => this.of(operand));
  }

  /** Follows the value that a phi gets from the latch back to the phi, and adds up the invariants on the way. */
  private stepOf(phi: PHINode): number | null {
    let value = phi.getIncomingValueForBlock(this.loop.latches[0]);
    let step = 0;
    for (let length = 0; length < MAX_INCREMENTS && value instanceof Instruction && value !== phi; length++) {
      const [previous, another] = value.operands.filter((operand) => !this.loop.isInvariant(operand));
      const adds = value.opcode === "add" || (value.opcode === "sub" && previous === value.getOperand(0));
      if (another !== undefined || !(adds || value instanceof GetElementPtrInst)) return null;
      step += this.combine(value, (operand) => (operand === previous ? 0 : amountOf(operand))) ?? UNKNOWN_STRIDE;
      value = previous;
    }
    return value === phi ? step : null;
  }

  /** The sum or the product that an instruction makes of a number for each operand. */
  private combine(inst: Instruction, numberOf: (operand: Value) => number | null): number | null {
    if (!(inst instanceof BinaryOperator || inst instanceof GetElementPtrInst)) return null;
    const numbers = inst.operands.map(numberOf);
    if (!numbers.every((number) => number !== null)) return null;
    if (numbers.every((number) => number === 0)) return 0;
    const [left, right] = numbers;
    if (inst instanceof GetElementPtrInst) {
      const steps = gepSteps(inst, inst.dataLayout)?.filter(({ kind }) => kind === "index");
      return (
        steps?.reduce((sum, { operandNo, bytes }) => sum + numbers[operandNo] * Number(bytes), left) ?? UNKNOWN_STRIDE
      );
    }
    if (inst.opcode === "add" || inst.isDisjoint) return left + right;
    if (inst.opcode === "sub") return left - right;
    if (inst.opcode === "shl" && right === 0) return left * 2 ** amountOf(inst.rhs);
    if (inst.opcode !== "mul") return null;
    if (right === 0) return left * amountOf(inst.rhs);
    return left === 0 ? right * amountOf(inst.lhs) : null;
  }
}

const amountOf = (invariant: Value): number =>
  invariant instanceof ConstantInt ? Number(invariant.sextValue) : UNKNOWN_STRIDE;
