// Replaces a narrow counter that is extended in every iteration by a wide one. Each value that gets a wide twin
// cannot overflow, so the twin equals the value's extension wherever the value is not poison.

import {
  BinaryOperator,
  CastInst,
  ConstantInt,
  ICmpInst,
  Instruction,
  IntPredicate,
  type IRFlag,
  type IRFunction,
  PHINode,
  type Type,
  type Value,
} from "sandbox-ir";
import { scalarEvolution } from "#analysis";
import { builderBefore } from "../builder.js";
import { eraseWithOperands, isTriviallyDead } from "../dead-code.js";
import { nameAfter } from "../edges.js";
import type { SimpleLoop } from "./simple-loop.js";
import { restoreForm } from "./simplify.js";

const WIDENED_OPCODES = ["add", "sub", "mul", "shl"];

/** What becomes wide along with a counter. */
interface Family {
  readonly counter: PHINode;
  readonly signed: boolean;
  /** The arithmetic on the counter and on invariants, each after its operands. */
  readonly operations: BinaryOperator[];
  readonly compares: ICmpInst[];
  /** The extensions that become needless. */
  readonly extensions: CastInst[];
}

const flagFor = (signed: boolean): IRFlag => (signed ? "nsw" : "nuw");

function rangeAt(value: Value, user: Instruction, signed: boolean): { min: bigint; max: bigint } {
  const evolution = scalarEvolution(user.function as IRFunction);
  return evolution.range(evolution.of(value), { signed, at: user.parent ?? undefined });
}

function cannotOverflow(inst: BinaryOperator, signed: boolean): boolean {
  if (inst.hasFlag(flagFor(signed))) return true;
  const { opcode, lhs, rhs } = inst;
  if (opcode !== "add" || !(rhs instanceof ConstantInt)) return false;
  const amount = signed ? rhs.sextValue : rhs.zextValue;
  const { min, max } = rangeAt(lhs, inst, signed);
  const fit = signed ? BigInt.asIntN : BigInt.asUintN;
  return [min + amount, max + amount].every((bound) => fit(rhs.bitWidth, bound) === bound);
}

/** Whether a cast gives the same as the family's kind of extension. */
function extendsAlike(cast: CastInst, signed: boolean): boolean {
  if (cast.opcode !== "sext" && cast.opcode !== "zext") return false;
  if ((cast.opcode === "sext") === signed || cast.hasFlag("nneg")) return true;
  return rangeAt(cast.getOperand(0), cast, true).min >= 0n;
}

/** Whether any arithmetic on a counter is extended. That is far quicker to see than whether it overflows. */
function leadsToExtension(loop: SimpleLoop, counter: PHINode): boolean {
  const reached = new Set([counter as Instruction]);
  for (const value of reached) {
    for (const user of value.users as Instruction[]) {
      if (loop.isInvariant(user)) continue;
      if (user.opcode === "sext" || user.opcode === "zext") return true;
      const isKnown = (operand: Value): boolean => reached.has(operand as Instruction) || loop.isInvariant(operand);
      if (WIDENED_OPCODES.includes(user.opcode) && user.operands.every(isKnown)) reached.add(user);
    }
  }
  return false;
}

function familyOf(loop: SimpleLoop, counter: PHINode, signed: boolean): Family | null {
  const family: Family = { counter, signed, operations: [], compares: [], extensions: [] };
  const members = new Set<Value>([counter]);
  const isKnown = (value: Value): boolean => members.has(value) || loop.isInvariant(value);
  const seen = new Set<Value>();
  for (const member of members) {
    for (const user of member.users.reverse()) {
      if (seen.has(user) || loop.isInvariant(user) || !user.operands.every(isKnown)) continue;
      seen.add(user);
      if (user instanceof BinaryOperator && WIDENED_OPCODES.includes(user.opcode) && cannotOverflow(user, signed)) {
        members.add(user);
        family.operations.push(user);
      } else if (user instanceof ICmpInst && (signed || !IntPredicate.isSigned(user.predicate)))
        family.compares.push(user);
      else if (
        user instanceof CastInst &&
        user.dataLayout.isLegalInteger(user.type.scalarSizeInBits) &&
        extendsAlike(user, signed)
      )
        family.extensions.push(user);
    }
  }
  const next = loop.nextValue(counter);
  return family.extensions.length > 0 && next !== counter && members.has(next) ? family : null;
}

function widen(loop: SimpleLoop, { counter, signed, operations, compares, extensions }: Family): void {
  const type: Type = extensions
    .map((cast) => cast.type)
    .reduce((a, b) => (b.scalarSizeInBits > a.scalarSizeInBits ? b : a));
  const flags = [flagFor(signed)];
  const outside = builderBefore(loop.preheader.terminator as Instruction);
  const twins = new Map<Value, Value>();
  const wide = (value: Value): Value => {
    if (!twins.has(value)) twins.set(value, outside.intCast(value, type, signed));
    return twins.get(value) as Value;
  };

  const start = wide(loop.initialValue(counter));
  const phi = PHINode.create(type, [[start, loop.preheader]], { before: counter, name: nameAfter(counter, "wide") });
  twins.set(counter, phi);
  for (const inst of operations) {
    const options = { flags, name: nameAfter(inst, "wide") };
    twins.set(inst, builderBefore(inst).binary(inst.opcode, wide(inst.lhs), wide(inst.rhs), options));
  }
  phi.addIncoming(wide(loop.nextValue(counter)), loop.latch);

  for (const inst of compares)
    inst.replaceWith(builderBefore(inst).icmp(inst.predicate, wide(inst.lhs), wide(inst.rhs)));
  for (const cast of extensions)
    cast.replaceWith(builderBefore(cast).intCast(wide(cast.getOperand(0)), cast.type, signed));
  const top = builderBefore(loop.header.firstInsertionPoint as Instruction);
  const narrow = top.trunc(phi, counter.type, { flags });
  const next = loop.nextValue(counter) as Instruction;
  counter.replaceWith(narrow);
  // The wide increment is needed anyway, so a narrow one would be extra work.
  const narrowNext = builderBefore(next).trunc(wide(next), next.type, { flags });
  next.replaceWith(narrowNext);

  for (const value of [narrowNext, narrow, ...operations, ...twins.values()])
    if (value instanceof Instruction && !value.isErased && isTriviallyDead(value)) eraseWithOperands(value);
}

/** Widens each counter of a loop that cannot overflow and is extended to a legal integer type. Returns how many. */
export function widenCounters(loop: SimpleLoop): number {
  let count = 0;
  for (const phi of loop.header.phis) {
    if (phi.isErased || !phi.type.isInteger) continue;
    const next = loop.nextValue(phi);
    if (!(next instanceof BinaryOperator && WIDENED_OPCODES.includes(next.opcode) && leadsToExtension(loop, phi)))
      continue;
    const family = familyOf(loop, phi, true) ?? familyOf(loop, phi, false);
    if (family === null) continue;
    widen(restoreForm(loop), family);
    count++;
  }
  return count;
}
