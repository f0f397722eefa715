import {
  AllocaInst,
  type Argument,
  type BasicBlock,
  CallInst,
  ConstantInt,
  cloneBlocks,
  type Instruction,
  type IRFunction,
  PHINode,
  PoisonValue,
  ReturnInst,
  type Value,
} from "sandbox-ir";
import { builderBefore, calledIntrinsic } from "../../utils/index.js";
import { mergeAttributes } from "./attributes.js";
import { relocate } from "./locations.js";

/** These hold within one call of the callee, or name its call stack. */
const PER_CALL_METADATA = ["alias.scope", "noalias", "callsite", "memprof"];

/** What a parameter is in the copy. The callee may write to a `byval` one, which the caller must not see. */
function argumentFor(parameter: Argument, call: CallInst, entry: BasicBlock, slots: AllocaInst[]): Value {
  const value = call.getArgOperand(parameter.argNo);
  const type = parameter.attributes.get("byval")?.type;
  if (type === undefined) return value;
  const { dataLayout, context } = call;
  const align = Math.max(dataLayout.getPrefTypeAlign(type), parameter.attributes.get("align")?.value ?? 1);
  const copy = AllocaInst.create(type, { atStart: entry, align, name: parameter.name });
  const size = ConstantInt.get(context.i64, dataLayout.getTypeStoreSize(type));
  const b = builderBefore(call);
  b.intrinsic("llvm.lifetime.start", [copy]);
  b.intrinsic("llvm.memcpy", [copy, value, size, ConstantInt.getBool(context, false)]);
  slots.push(copy);
  return copy;
}

/** Makes the callee's slots live only as long as they did, so that copies can share stack space. */
function boundLifetimes(slots: readonly AllocaInst[], start: Instruction, end: Instruction): void {
  for (const slot of slots) {
    if (slot.isSwiftError) continue;
    const markers = new Set(slot.users.map(calledIntrinsic));
    if (!markers.has("llvm.lifetime.start")) builderBefore(start).intrinsic("llvm.lifetime.start", [slot]);
    if (!markers.has("llvm.lifetime.end")) builderBefore(end).intrinsic("llvm.lifetime.end", [slot]);
  }
}

/** Replaces a call by a copy of its callee, and returns the new blocks, the entry first. */
export function inlineCall(call: CallInst, callee: IRFunction): BasicBlock[] {
  const caller = call.function as IRFunction;
  const entry = caller.entryBlock as BasicBlock;
  const head = call.parent as BasicBlock;
  const slots: AllocaInst[] = [];
  const map = new Map<Value, Value>(callee.args.map((arg) => [arg, argumentFor(arg, call, entry, slots)]));
  const tail = head.splitBefore(call, call.name && `${call.name}.exit`);
  const blocks = cloneBlocks(callee.blocks, { map, suffix: ".i", before: tail });
  (head.terminator as Instruction).setOperand(0, blocks[0]);

  const copies = blocks.flatMap((block) => block.instructions);
  relocate(blocks, call);
  const results: [Value, BasicBlock][] = [];
  for (const inst of copies) {
    for (const kind of PER_CALL_METADATA) if (inst.getMetadata(kind) !== null) inst.setMetadata(kind, null);
    // A `tail` call promises not to touch its function's allocas, and now there are more of those.
    if (inst instanceof CallInst && inst.tailKind === "tail") inst.setTailKind(null);
    if (inst instanceof AllocaInst) {
      inst.moveTo({ atStart: entry });
      slots.push(inst);
    } else if (calledIntrinsic(inst) === "llvm.experimental.noalias.scope.decl") inst.eraseFromParent();
    else if (inst instanceof ReturnInst) {
      if (inst.returnValue !== null) results.push([inst.returnValue, inst.parent as BasicBlock]);
      builderBefore(inst).br(tail);
      inst.eraseFromParent();
    }
  }

  const afterCall = call.next as Instruction;
  if (call.type.isVoid) call.eraseFromParent();
  else if (results.length === 0) call.replaceWith(PoisonValue.get(call.type));
  else call.replaceWith(results.length === 1 ? results[0][0] : PHINode.create(call.type, results));
  boundLifetimes(slots, head.terminator as Instruction, afterCall);

  if (caller.personality === null && callee.personality !== null) caller.setPersonality(callee.personality);
  mergeAttributes(caller, callee);
  return blocks;
}
