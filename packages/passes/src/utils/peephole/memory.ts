import { GetElementPtrInst, type IRFlag, LoadInst, type StoreInst } from "sandbox-ir";
import { loadFromConstant } from "../constant-memory.js";
import { integerOf, wrapped } from "../integers.js";
import { isPlainMemoryCall } from "../intrinsics.js";
import { type Rule, rule } from "./rule.js";

export const MEMORY_RULES: readonly Rule[] = [
  rule("gep-of-zeros", "getelementptr", ({ type, pointerOperand, indices }: GetElementPtrInst) => {
    return pointerOperand.type === type && indices.every((index) => integerOf(index) === 0n) && pointerOperand;
  }),

  // Two steps within one object make one such step. Other flags promise less, and are dropped.
  rule("gep-of-gep", "getelementptr", (outer: GetElementPtrInst, b) => {
    const inner = outer.pointerOperand;
    if (!(inner instanceof GetElementPtrInst) || !outer.type.isPointer) return null;
    const [first, second] = [inner.constantOffset, outer.constantOffset];
    if (first === null || second === null) return null;
    const flags: IRFlag[] = inner.isInBounds && outer.isInBounds ? ["inbounds"] : [];
    const offset = wrapped(outer.dataLayout.getIndexType(outer.type), first + second);
    return b.gep(outer.context.i8, inner.pointerOperand, [offset], { flags });
  }),

  rule("load-from-constant", "load", (load: LoadInst) => {
    return load.isSimple && loadFromConstant(load.pointerOperand, load.type, load.dataLayout);
  }),

  // What was there refines poison. It may not refine undef, so such a store stays.
  rule("store-of-poison", "store", (store: StoreInst) => {
    return store.isSimple && store.valueOperand.kind === "poison" && "erase";
  }),

  rule("store-what-was-loaded", "store", (store: StoreInst) => {
    const load = store.valueOperand;
    if (!(load instanceof LoadInst) || load.next !== store || !load.isSimple || !store.isSimple) return null;
    return load.pointerOperand === store.pointerOperand && "erase";
  }),

  rule("empty-memory-call", "call", (call) => {
    return isPlainMemoryCall(call) && integerOf(call.getOperand(2)) === 0n && "erase";
  }),
];
