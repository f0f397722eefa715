import {
  AllocaInst,
  CallInst,
  eraseTogether,
  GlobalVariable,
  type Instruction,
  StoreInst,
  type Value,
} from "sandbox-ir";
import { underlyingObject } from "#analysis";
import { definePass } from "../manager/pass.js";
import { isLifetimeMarker, isPromotableSlot, promoteSlot, stackSlots } from "../utils/index.js";
import { cut } from "./sroa/pieces.js";
import { split } from "./sroa/split.js";
import { type SlotUses, usesOf } from "./sroa/uses.js";

/** The constant global that a slot is a whole copy of, if nothing else writes the slot. */
function originalOf(slot: AllocaInst, { accesses }: SlotUses): [GlobalVariable, Instruction] | null {
  const [copy, another] = accesses.filter(({ writes }) => writes);
  if (another !== undefined || !(copy?.inst instanceof CallInst)) return null;
  const source = copy.inst.getOperand(1);
  if (!(source instanceof GlobalVariable) || !source.isConstant || !source.hasDefinitiveInitializer) return null;
  if (source.type !== slot.type || source.threadLocalMode !== null || (source.alignment ?? 1) < slot.alignment)
    return null;
  const size = slot.dataLayout.knownAllocSize(source.valueType);
  return copy.offset === 0 && copy.size === size && size === slot.allocationSize ? [source, copy.inst] : null;
}

/** The other slots that may be simpler once this one is gone: those whose addresses or bytes it holds or gives. */
function neighboursOf(slot: AllocaInst, { accesses }: SlotUses): AllocaInst[] {
  const related = accesses.flatMap(({ inst, writes }): Value[] => {
    if (inst instanceof CallInst) return [inst.getOperand(writes ? 1 : 0)];
    return inst instanceof StoreInst ? [inst.valueOperand] : [];
  });
  const objects = related.filter(({ type }) => type.isPointer).map((pointer) => underlyingObject(pointer));
  return objects.filter((object): object is AllocaInst => object instanceof AllocaInst && object !== slot);
}

/** Cuts a slot or does without it. Returns the slots that take its place, or the reason why it stays. */
function dissolve(slot: AllocaInst, uses: SlotUses): AllocaInst[] | string {
  const { accesses, helpers } = uses;
  const users = accesses.map(({ inst }) => inst);
  const pieces = cut(slot, accesses);
  if (typeof pieces !== "string") return split(slot, pieces, uses);
  if (accesses.every(({ writes }) => writes)) {
    eraseTogether([...users, ...helpers, slot]);
    return [];
  }
  const [original, copy] = originalOf(slot, uses) ?? [];
  if (original === undefined || copy === undefined) return pieces;
  eraseTogether([copy, ...helpers.filter(isLifetimeMarker)]);
  slot.replaceWith(original);
  return [];
}

export const sroa = definePass({
  name: "sroa",
  description: "Cut stack slots into scalars at constant offsets, and turn those into SSA values",
  runOnFunction(fn, pass) {
    const pending = new Set(stackSlots(fn));
    const refusals = new Map<AllocaInst, string>();
    for (const slot of pending) {
      pending.delete(slot);
      if (slot.isErased || !slot.isStaticAlloca || slot.isSwiftError) continue;
      const uses = usesOf(slot);
      const neighbours = uses === null ? [] : neighboursOf(slot, uses);
      // A promotable scalar needs no cutting. A promotable aggregate is promoted whole only if it cannot be cut.
      const isScalar = !slot.allocatedType.isAggregate && isPromotableSlot(slot);
      let outcome: AllocaInst[] | string = "its address escapes, or an access is volatile or atomic";
      if (uses !== null && !isScalar) outcome = dissolve(slot, uses);
      if (typeof outcome !== "string") {
        for (const piece of outcome) pending.add(piece);
        pass.count("slots cut or erased");
      } else if (isScalar || isPromotableSlot(slot)) {
        promoteSlot(slot);
        pass.count("slots promoted");
      } else refusals.set(slot, outcome);
      if (slot.isErased) for (const neighbour of neighbours) pending.add(neighbour);
    }
    for (const [slot, reason] of refusals) if (!slot.isErased) pass.remark(`left in memory: ${reason}`, slot);
  },
});
