import { type CallBase, CallInst, type CallOptions, InvokeInst, type Value } from "sandbox-ir";

export type PlainCall = CallInst | InvokeInst;

export const isPlainCall = (value: Value): value is PlainCall =>
  value instanceof CallInst || value instanceof InvokeInst;

export interface CallChanges extends Pick<CallOptions, "functionType" | "bundles"> {
  readonly args?: readonly Value[];
  readonly attributes?: CallBase["attributes"];
  /** Makes a `call` even of an `invoke`. */
  readonly asCall?: boolean;
}

/** A call that is in no block, like another but for some changes. */
export function copyCall(call: PlainCall, changes: CallChanges): PlainCall {
  const { args = call.args, attributes = call.attributes, asCall = false } = changes;
  const options = { functionType: changes.functionType ?? call.functionType, bundles: changes.bundles ?? call.bundles };
  const copy =
    call instanceof InvokeInst && !asCall
      ? InvokeInst.create(call.calledOperand, args, call.normalDest, call.unwindDest, options)
      : CallInst.create(call.calledOperand, args, options);
  copy.setCallingConv(call.callingConv);
  copy.setAttributes(attributes);
  copy.copyFlags(call);
  if (call instanceof CallInst) (copy as CallInst).setTailKind(call.tailKind);
  // An invoke's weights are those of its two edges.
  for (const { kind, node } of call.metadata) if (!(asCall && kind === "prof")) copy.setMetadata(kind, node);
  return copy;
}
