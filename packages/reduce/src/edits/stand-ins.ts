// What takes the place of a value that is removed. An argument can be anything, so the code around it keeps its
// meaning. A constant lets that code fold away, and `poison` would make it undefined.

import {
  type BasicBlock,
  eraseTogether,
  Instruction,
  IntrinsicInst,
  type Module,
  type Type,
  type Use,
} from "sandbox-ir";
import { byFunction, definitionsOf } from "../reduction.js";
import { changeSignatures, mayChangeSignature, type NewArgument } from "./signature.js";
import { zeroOf } from "./zero.js";

export type StandIn = "argument" | "zero";

export const hasStandIn = (type: Type): boolean => !["token", "label", "metadata", "x86_amx"].includes(type.kind);

/** Gives each function an argument that it does not use, to learn whether the test lets signatures change. */
export function addIdleArguments(module: Module): void {
  const added = [{ type: module.context.i32, name: "", uses: [] }];
  changeSignatures(definitionsOf(module).flatMap((fn) => (mayChangeSignature(fn) ? { fn, added } : [])));
}

/** Adds each argument to the function of its uses, if that can take it. */
export function addArguments(wanted: readonly NewArgument[]): void {
  const groups = byFunction(wanted, ({ uses }) => (uses[0].user as Instruction).function);
  changeSignatures([...groups].flatMap(([fn, added]) => (mayChangeSignature(fn) ? { fn, added } : [])));
}

/** Its operand must be an `alloca`, so it goes when that does. */
const isLifetimeMarker = (value: unknown): value is IntrinsicInst =>
  value instanceof IntrinsicInst && value.intrinsicID?.startsWith("llvm.lifetime.") === true;

/** Erasing a block also takes entries out of phis. */
const isInPlace = (use: Use): boolean => {
  const { user, operandNo } = use;
  return operandNo < user.numOperands && user.getOperandUse(operandNo) === use;
};

/** Erases instructions and blocks, and gives a stand-in to whatever still uses one of their values. */
export function eraseWithStandIns(code: readonly (Instruction | BasicBlock)[], standIn: StandIn): void {
  const instructions = code.flatMap((each) => (each instanceof Instruction ? each : each.instructions));
  const markers = instructions.flatMap((inst) => inst.users.filter(isLifetimeMarker));
  const doomed = new Set<unknown>([...instructions, ...markers]);
  const missed = instructions.map(({ type, name, uses }) => ({
    type,
    name,
    uses: uses.filter(({ user }) => !doomed.has(user)),
  }));
  for (const { type, uses } of missed) for (const use of uses) use.set(zeroOf(type));
  eraseTogether([...code, ...markers]);
  if (standIn === "zero") return;
  const remaining = missed.map((value) => ({ ...value, uses: value.uses.filter(isInPlace) }));
  addArguments(remaining.filter(({ type, uses }) => uses.length > 0 && hasStandIn(type)));
}
