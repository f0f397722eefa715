// If every way into a block ends by storing to the same address, one store in that block does it for all.

import { type BasicBlock, GetElementPtrInst, type Instruction, PHINode, StoreInst, type Value } from "sandbox-ir";
import { areSameExpression, builderBefore, eraseWithOperands, mergePromises } from "../../utils/index.js";

/** The metadata that holds of the one store if it held of each. */
const SHARED_METADATA = ["dbg", "tbaa", "nontemporal", "llvm.access.group"];

function lastStoreOf({ terminator }: BasicBlock): StoreInst | null {
  const last = terminator?.opcode === "br" && terminator.numOperands === 1 ? terminator.prev : null;
  return last instanceof StoreInst && last.isSimple ? last : null;
}

function isSameAddress(a: Value, b: Value): boolean {
  return a === b || (a instanceof GetElementPtrInst && b instanceof GetElementPtrInst && areSameExpression(a, b));
}

/** Returns whether it sank a store. The block must be reachable, and not the header of a loop. */
export function sinkCommonStore(join: BasicBlock): boolean {
  if (join.singlePredecessor !== null) return false;
  const stores: StoreInst[] = [];
  for (const from of join.predecessors.reverse()) {
    const store = lastStoreOf(from);
    const first = stores[0] ?? store;
    if (
      store === null ||
      store.accessType !== first.accessType ||
      !isSameAddress(store.pointerOperand, first.pointerOperand)
    )
      return false;
    stores.push(store);
  }
  if (stores.length < 2 || stores[0].accessType.kind === "x86_amx") return false;

  const [first] = stores;
  const b = builderBefore(join.firstInsertionPoint as Instruction);
  const pointers = stores.map(({ pointerOperand }) => pointerOperand as Instruction);
  let [pointer] = pointers;
  if (pointers.some((other) => other !== pointer)) {
    pointer = b.insert(pointer.clone());
    pointer.setDebugLoc(null);
    for (const other of pointers) mergePromises(pointer, other);
  }
  const incoming = stores.map((store) => [store.valueOperand, store.parent as BasicBlock] as const);
  const value = PHINode.create(first.accessType, incoming, { atStart: join });
  const align = stores.reduce((least, { alignment }) => Math.min(least, alignment), first.alignment);
  const sunk = b.store(value, pointer, { align });
  for (const kind of SHARED_METADATA) {
    const node = first.getMetadata(kind);
    sunk.setMetadata(kind, stores.every((store) => store.getMetadata(kind) === node) ? node : null);
  }
  for (const store of stores) eraseWithOperands(store);
  return true;
}
