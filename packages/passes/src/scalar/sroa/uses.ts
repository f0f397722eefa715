import {
  type AllocaInst,
  type CallInst,
  GetElementPtrInst,
  type Instruction,
  LoadInst,
  StoreInst,
  type Value,
} from "sandbox-ir";
import { integerOf, isLifetimeMarker, isPlainMemoryCall } from "../../utils/index.js";

/** A load, a store, or one side of a `memcpy`, `memmove` or `memset`. */
export interface Access {
  readonly inst: LoadInst | StoreInst | CallInst;
  readonly writes: boolean;
  /** In bytes from the start of the slot. Each is NaN unless it is a known constant. */
  readonly offset: number;
  readonly size: number;
}

export interface SlotUses {
  readonly accesses: Access[];
  /** The lifetime markers and the address computations, each after its operand. */
  readonly helpers: Instruction[];
}

/** All that is done with a slot, or null if its address goes anywhere else or an access is volatile or atomic. */
export function usesOf(slot: AllocaInst): SlotUses | null {
  const layout = slot.dataLayout;
  const accesses: Access[] = [];
  const helpers: Instruction[] = [];
  const pointers: [Value, number][] = [[slot, 0]];
  for (const [pointer, offset] of pointers) {
    for (const { user, operandNo } of pointer.uses.reverse()) {
      if (user instanceof LoadInst || user instanceof StoreInst) {
        const writes = user instanceof StoreInst;
        if (!user.isSimple || (writes && operandNo === 0) || user.accessType.isScalable) return null;
        accesses.push({ inst: user, writes, offset, size: layout.knownStoreSize(user.accessType) ?? Number.NaN });
      } else if (user instanceof GetElementPtrInst && user.type.isPointer) {
        helpers.push(user);
        pointers.push([user, offset + Number(user.constantOffset ?? Number.NaN)]);
      } else if (isPlainMemoryCall(user)) {
        const size = Number(integerOf(user.getOperand(2)) ?? Number.NaN);
        accesses.push({ inst: user as CallInst, writes: operandNo === 0, offset, size });
      } else if (isLifetimeMarker(user)) helpers.push(user as Instruction);
      else return null;
    }
  }
  return { accesses, helpers };
}
