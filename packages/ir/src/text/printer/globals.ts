import type { Node } from "../../core/node.js";
import { type GlobalData, globalData, isImplicitlyDsoLocal, slotValue } from "../../core/payloads.js";
import { scopeOf } from "../../core/scope.js";
import { isNewIntrinsic, lookupIntrinsic, targetOf } from "../../intrinsics/index.js";
import type { FunctionType } from "../../types/derived-types.js";
import { addressSpaceOf } from "../../types/elements.js";
import { nameText, quote } from "../escape.js";
import { BARE_TARGETS, WRITTEN_SLOTS } from "../global-syntax.js";
import { conventionText, putInstruction } from "./instructions.js";
import { COMMENT_COLUMN, putBlockHeader } from "./layout.js";
import { putAttachments, putRecord } from "./metadata.js";
import type { Writer } from "./writer.js";

function putLinkage(w: Writer, data: GlobalData): void {
  if (data.linkage !== "external") w.putWord(data.linkage);
  if (data.dsoLocal && !isImplicitlyDsoLocal(data)) w.putWord("dso_local");
  if (data.visibility !== "default") w.putWord(data.visibility);
  w.putWord(data.dllStorage);
}

function putString(w: Writer, lead: string, value: string | null): void {
  if (value !== null && value !== "") w.put(lead).put(quote(value));
}

function putPlacement(w: Writer, node: Node, separator: string): void {
  const { comdat, alignment } = globalData(node);
  if (comdat !== null) {
    w.put(separator).put("comdat");
    if (comdat.name !== node.name) w.put(`($${nameText(comdat.name)})`);
  }
  if (alignment !== null) w.put(separator).put(`align ${alignment}`);
}

/** A variable, an alias or an ifunc. */
function putGlobal(w: Writer, node: Node): void {
  const data = globalData(node);
  const { threadLocal } = data;
  w.putRef(node).put(" =");
  if (node.operands.length === 0 && data.linkage === "external") w.putWord("external");
  putLinkage(w, data);
  if (threadLocal !== null)
    w.putWord(threadLocal === "generaldynamic" ? "thread_local" : `thread_local(${threadLocal})`);
  w.putWord(data.unnamedAddr);
  if (node.kind === "variable") putVariable(w, node, data);
  else {
    const target = node.operands[0].value;
    w.putWord(node.kind).put(" ").putType(data.valueType).put(", ");
    if (target.kind === "expr" && BARE_TARGETS.includes(target.op.name)) w.putRef(target);
    else w.putTyped(target);
    putString(w, ", partition ", data.partition);
    putAttachments(w, node, ", !");
  }
}

function putVariable(w: Writer, node: Node, data: GlobalData): void {
  const space = addressSpaceOf(node.type);
  if (space !== 0) w.putWord(`addrspace(${space})`);
  if (data.externallyInitialized) w.putWord("externally_initialized");
  w.put(data.isConstant ? " constant " : " global ").putType(data.valueType);
  if (node.operands.length > 0) w.put(" ").putRef(node.operands[0].value);
  putString(w, ", section ", data.section);
  putString(w, ", partition ", data.partition);
  putString(w, ", code_model ", data.codeModel);
  for (const flag of data.sanitizer) w.put(", ").put(flag);
  putPlacement(w, node, ", ");
  putAttachments(w, node, ", !");
  w.put(w.group(data.variableAttributes));
}

/** Which intrinsics the targets of LLVM 23 have is not known. */
function isUnknownIntrinsic({ version }: Writer, name: string): boolean {
  return lookupIntrinsic(name) === null && (version === 22 || (targetOf(name) === null && !isNewIntrinsic(name)));
}

/** All of a function up to its body, with the opening brace. */
function putFunctionHeader(w: Writer, fn: Node): void {
  const data = globalData(fn);
  const { attributes } = data;
  const summary = w.summary(attributes.fn);
  if (summary !== "") w.put("; Function Attrs: ").put(summary).put("\n");
  if (fn.name.startsWith("llvm.") && isUnknownIntrinsic(w, fn.name)) w.put("; Unknown intrinsic\n");
  if (fn.first === null) putAttachments(w.put("declare"), fn, " !");
  else w.put("define");
  putLinkage(w, data);
  if (data.callingConv !== 0) w.putWord(conventionText(data.callingConv));
  w.putAttributes(attributes.ret).put(" ");
  w.putType((data.valueType as FunctionType).returnType)
    .put(" ")
    .putRef(fn);
  putParameters(w, fn);
  w.putWord(data.unnamedAddr)
    .put(w.addressSpace(addressSpaceOf(fn.type)))
    .put(w.group(attributes.fn));
  putString(w, " section ", data.section);
  putString(w, " partition ", data.partition);
  putPlacement(w, fn, " ");
  if (data.preferredAlignment !== null) w.putWord(`prefalign(${data.preferredAlignment})`);
  if (data.gc !== null) w.put(" gc ").put(quote(data.gc));
  putSlots(w, fn);
  if (fn.first === null) return;
  putAttachments(w, fn, " !");
  w.put(" {");
}

function putSlots(w: Writer, fn: Node): void {
  for (const slot of WRITTEN_SLOTS) {
    const value = slotValue(fn, slot);
    if (value !== null) w.putWord(slot).put(" ").putTyped(value);
  }
}

function putParameters(w: Writer, fn: Node): void {
  const { attributes, valueType } = globalData(fn);
  const { args } = scopeOf(fn);
  w.put("(");
  for (let i = 0; i < args.length; i++) {
    if (i > 0) w.put(", ");
    w.putType(args[i].type).putAttributes(attributes.param(i));
    if (fn.first !== null) w.put(" ").putRef(args[i]);
  }
  if ((valueType as FunctionType).isVarArg) w.put(args.length === 0 ? "..." : ", ...");
  w.put(")");
}

/** A node's own text, without its children, and with its annotation. */
export function putNodeText(w: Writer, node: Node): void {
  switch (node.kind) {
    case "instruction":
      putInstruction(w, node);
      w.putComment(node, " ");
      break;
    case "record":
      putRecord(w, node);
      break;
    case "block": {
      const start = w.length;
      putBlockHeader(w, node, node.parent?.first === node, COMMENT_COLUMN);
      w.putComment(node, w.length === start ? "" : " ");
      break;
    }
    case "function":
      if (w.putComment(node, "")) w.put("\n");
      putFunctionHeader(w, node);
      break;
    default:
      putGlobal(w, node);
  }
}
