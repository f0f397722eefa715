import { classesText } from "../../attributes/attribute-text.js";
import { callingConvName } from "../../attributes/calling-conventions.js";
import { functionOf, type Node, operandsOf, predecessorsOf, skipRecordsBack } from "../../core/node.js";
import {
  type AtomicData,
  atomicData,
  bundleInputs,
  callData,
  calleeOf,
  firstDestIndex,
  gepData,
  indicesOf,
  isCall,
  signatureOf,
} from "../../core/payloads.js";
import {
  alignOf,
  CLEANUP,
  ELEMENTWISE,
  HAS_UNWIND,
  INALLOCA,
  SWIFTERROR,
  VOLATILE,
  WEAK_EXCHANGE,
} from "../../instructions/flags.js";
import { perOpcode } from "../../instructions/opcodes.js";
import { addressSpaceOf } from "../../types/elements.js";
import type { Type } from "../../types/type.js";
import { quote } from "../escape.js";
import { maskText } from "./constants.js";
import { flagsText } from "./flags.js";
import { putAttachments } from "./metadata.js";
import type { Writer } from "./writer.js";

/** Writes what follows the opcode and its flags. */
type Printer = (w: Writer, node: Node) => unknown;

const CONTINUED = "\n          ";

export function putInstruction(w: Writer, node: Node): void {
  const { op, flags } = node;
  if (node.type !== node.graph.context.void) w.putRef(node).put(" = ");
  const tail = op.format === "call" ? callData(node).tailKind : null;
  if (tail !== null) w.put(tail).put(" ");
  w.put(op.name);
  if (flags !== 0) w.put(flagsText(flags));
  PRINTERS[op.index](w, node);
  if (node.dbg !== null || node.attachments !== null) putAttachments(w, node, ", !");
  if (op.format === "call" && callData(node).numArgs === 3) w.put(relocationComment(w, node));
}

// Each of these writes an operand after the text that leads to it.
const ref = (w: Writer, lead: string, node: Node, index: number): Writer =>
  w.put(lead).putRef(node.operands[index].value);
const typed = (w: Writer, lead: string, node: Node, index: number): Writer =>
  w.put(lead).putTyped(node.operands[index].value);

function typedList(w: Writer, lead: string, { operands }: Node, from = 0, to = operands.length): Writer {
  w.put(lead);
  for (let i = from; i < to; i++) w.putComma(i > from).putTyped(operands[i].value);
  return w;
}

const allTyped = (w: Writer, node: Node): Writer => typedList(w, " ", node);
const flag = (w: Writer, node: Node, bit: number, text: string): Writer => ((node.flags & bit) === 0 ? w : w.put(text));

function putAlignment(w: Writer, node: Node): Writer {
  const alignment = alignOf(node.flags);
  return alignment < 2 ** 31 ? w.put(", align ").putCount(alignment) : w.put(`, align ${alignment}`);
}

function putOrdering(w: Writer, node: Node): Writer {
  const data = atomicData(node);
  if (data === null) return w;
  if (data.syncScope !== "") w.put(` syncscope(${quote(data.syncScope)})`);
  return w.putWord(data.ordering).putWord(data.failureOrdering);
}

const startAccess = (w: Writer, node: Node): Writer =>
  flag(node.data === null ? w : w.put(" atomic"), node, VOLATILE, " volatile");
const endAccess = (w: Writer, node: Node): Writer => putAlignment(putOrdering(w, node), node);

function printAlloca(w: Writer, node: Node): void {
  const count = node.operands[0].value;
  const space = addressSpaceOf(node.type);
  flag(w, node, INALLOCA, " inalloca");
  flag(w, node, SWIFTERROR, " swifterror");
  w.put(" ").putType(node.data as Type);
  if (count.kind !== "int" || count.type !== node.graph.context.i32 || count.data !== 1n) typed(w, ", ", node, 0);
  putAlignment(w, node);
  if (space !== 0) w.put(`, addrspace(${space})`);
}

function printCall(w: Writer, node: Node): Writer {
  const { functionType, callingConv, attributes, numArgs, tailKind, bundles } = callData(node);
  const { operands } = node;
  const callee = calleeOf(node);
  if (callingConv !== 0) w.putWord(conventionText(callingConv));
  w.putAttributes(attributes.ret);
  if (node.op.format !== "callbr") w.put(w.addressSpace(addressSpaceOf(callee.type)));
  w.put(" ").putType(functionType.isVarArg ? functionType : functionType.returnType);
  w.put(" ").putRef(callee).put("(");
  for (let i = 0; i < numArgs && i < operands.length; i++) {
    const arg = operands[i].value;
    w.putComma(i > 0);
    if (i === 1 && arg.kind === "int" && w.version === 23) putClasses(w, callee, arg);
    w.putType(arg.type).putAttributes(attributes.param(i)).put(" ").putRef(arg);
  }
  const caller = tailKind === "musttail" ? functionOf(node) : null;
  if (caller !== null && signatureOf(caller).isVarArg) w.put(numArgs === 0 ? "..." : ", ...");
  w.put(")").put(w.group(attributes.fn));
  return bundles.length === 0 ? w : putBundles(w, node);
}

/** LLVM 23 names the classes in the mask of `llvm.is.fpclass`. */
function putClasses(w: Writer, callee: Node, mask: Node): void {
  if (callee.name.startsWith("llvm.is.fpclass.")) w.put(`/* (${classesText(Number(mask.data)) || "none"}) */ `);
}

/** LLVM puts a space after two of the names. */
export function conventionText(callingConv: number): string {
  const name = callingConvName(callingConv);
  return name.startsWith("avr_") ? `${name} ` : name;
}

function putBundles(w: Writer, node: Node): Writer {
  const { bundles, numArgs } = callData(node);
  let end = numArgs;
  for (const [i, { tag, count }] of bundles.entries()) {
    end += count;
    typedList(w, `${i === 0 ? " [ " : ", "}${quote(tag)}(`, node, end - count, end).put(")");
  }
  return w.put(" ]");
}

export const isRelocation = (call: Node): boolean => calleeOf(call).name.startsWith("llvm.experimental.gc.relocate");

/** LLVM names the two pointers that a `gc.relocate` refers to by index. */
function relocationComment(w: Writer, node: Node): string {
  if (!isRelocation(node)) return "";
  const [token, ...indices] = operandsOf(node);
  const invoking =
    token.op.format === "landingpad" && token.parent !== null ? predecessorsOf(token.parent)[0] : undefined;
  const statepoint = invoking === undefined ? token : skipRecordsBack(invoking.last);
  const live =
    statepoint !== null && isCall(statepoint) ? (bundleInputs(statepoint, "gc-live") ?? operandsOf(statepoint)) : [];
  const pointers = indices.slice(0, 2).map((index) => live[Number(index.data)]);
  return ` ; (${pointers.map((pointer) => (pointer === undefined ? "undef" : w.ref(pointer))).join(", ")})`;
}

// Part-way through an edit, a switch or a phi may have half of a pair of operands. That half is not printed.

function printSwitch(w: Writer, node: Node): void {
  typedList(w, " ", node, 0, 2).put(" [");
  for (let i = 2; i + 1 < node.operands.length; i += 2) typedList(w, "\n    ", node, i, i + 2);
  w.put("\n  ]");
}

function printPhi(w: Writer, node: Node): void {
  w.put(" ").putType(node.type).put(" ");
  for (let i = 0; i + 1 < node.operands.length; i += 2) {
    ref(w, i === 0 ? "[ " : ", [ ", node, i);
    ref(w, ", ", node, i + 1).put(" ]");
  }
}

function printLandingPad(w: Writer, node: Node): void {
  w.put(" ").putType(node.type);
  if ((node.flags & CLEANUP) !== 0) w.put(CONTINUED).put("cleanup");
  for (const { value } of node.operands) {
    w.put(CONTINUED)
      .put(value.type.kind === "array" ? "filter " : "catch ")
      .putTyped(value);
  }
}

function printCatchSwitch(w: Writer, node: Node): void {
  const unwinds = (node.flags & HAS_UNWIND) !== 0;
  ref(w, " within ", node, 0);
  typedList(w, " [", node, unwinds ? 2 : 1);
  if (unwinds) typed(w, "] unwind ", node, 1);
  else w.put("] unwind to caller");
}

const printPair: Printer = (w, node) => ref(typed(w, " ", node, 0), ", ", node, 1);
const printMember: Printer = (w, node) => allTyped(w, node).put(`, ${indicesOf(node).join(", ")}`);

const PRINTERS = perOpcode<Printer>({
  ret: (w, node) => (node.operands.length === 0 ? w.put(" void") : allTyped(w, node)),
  br: allTyped,
  switch: printSwitch,
  indirectbr: (w, node) => typedList(typed(w, " ", node, 0), ", [", node, 1).put("]"),
  invoke: (w, node) => {
    const normal = firstDestIndex(node);
    typed(printCall(w, node).put(CONTINUED), "to ", node, normal);
    typed(w, " unwind ", node, normal + 1);
  },
  callbr: (w, node) => {
    const first = firstDestIndex(node);
    typed(printCall(w, node).put(CONTINUED), "to ", node, first);
    typedList(w, " [", node, first + 1, node.operands.length - 1).put("]");
  },
  resume: allTyped,
  unreachable: () => {},
  cleanupret: (w, node) => {
    ref(w, " from ", node, 0);
    if (node.operands.length > 1) typed(w, " unwind ", node, 1);
    else w.put(" unwind to caller");
  },
  catchret: (w, node) => typed(ref(w, " from ", node, 0), " to ", node, 1),
  catchswitch: printCatchSwitch,
  unary: allTyped,
  binary: printPair,
  cast: (w, node) => typed(w, " ", node, 0).put(" to ").putType(node.type),
  cmp: (w, node) => printPair(w.putWord(node.data as string), node),
  alloca: printAlloca,
  load: (w, node) => {
    startAccess(w, node).put(" ").putType(node.type);
    endAccess(typed(w, ", ", node, 0), node);
  },
  store: (w, node) => endAccess(allTyped(startAccess(w, node), node), node),
  fence: putOrdering,
  cmpxchg: (w, node) => {
    flag(w, node, WEAK_EXCHANGE, " weak");
    flag(w, node, VOLATILE, " volatile");
    endAccess(allTyped(w, node), node);
  },
  atomicrmw: (w, node) => {
    flag(w, node, VOLATILE, " volatile");
    flag(w, node, ELEMENTWISE, " elementwise").putWord((node.data as AtomicData).operation);
    endAccess(allTyped(w, node), node);
  },
  getelementptr: (w, node) => typedList(w.put(" ").putType(gepData(node).sourceType), ", ", node),
  phi: printPhi,
  select: allTyped,
  freeze: allTyped,
  call: printCall,
  va_arg: (w, node) => typed(w, " ", node, 0).put(", ").putType(node.type),
  extractelement: allTyped,
  insertelement: allTyped,
  shufflevector: (w, node) => allTyped(w, node).put(", ").put(maskText(node)),
  extractvalue: printMember,
  insertvalue: printMember,
  landingpad: printLandingPad,
  pad: (w, node) => typedList(ref(w, " within ", node, 0), " [", node, 1).put("]"),
});
