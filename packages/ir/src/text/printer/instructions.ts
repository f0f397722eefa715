import { callingConvName } from "../../attributes/calling-conventions.js";
import { functionOf, type Node, operandsOf, predecessorsOf, skipRecordsBack } from "../../core/node.js";
import {
  type AtomicData,
  atomicData,
  callData,
  calleeOf,
  firstDestIndex,
  gepData,
  globalData,
  indicesOf,
  isCall,
} from "../../core/payloads.js";
import {
  alignOf,
  CLEANUP,
  HAS_UNWIND,
  INALLOCA,
  SWIFTERROR,
  VOLATILE,
  WEAK_EXCHANGE,
} from "../../instructions/flags.js";
import { perOpcode } from "../../instructions/opcodes.js";
import type { FunctionType } from "../../types/derived-types.js";
import { addressSpaceOf } from "../../types/elements.js";
import type { Type } from "../../types/type.js";
import { quote } from "../escape.js";
import { maskText } from "./constants.js";
import { flagsText } from "./flags.js";
import { attachmentsText } from "./metadata.js";
import type { Writer } from "./writer.js";

/** Prints what follows the opcode and its flags. */
type Printer = (w: Writer, node: Node) => string;

const CONTINUED = "\n          ";

export function instructionText(w: Writer, node: Node): string {
  const { op } = node;
  const result = node.type.kind === "void" ? "" : `${w.ref(node)} = `;
  const tail = op.format === "call" ? callData(node).tailKind : null;
  const text = `${result}${tail === null ? "" : `${tail} `}${op.name}${flagsText(node.flags)}${PRINTERS[op.index](w, node)}`;
  const full = node.dbg === null && node.attachments === null ? text : text + attachmentsText(w, node, ", ");
  return op.format === "call" ? full + relocationComment(w, node) : full;
}

const ref = (w: Writer, node: Node, index: number): string => w.ref(node.operands[index].value);
const typed = (w: Writer, node: Node, index: number): string => w.typed(node.operands[index].value);
const word = (node: Node, flag: number, text: string): string => ((node.flags & flag) === 0 ? "" : ` ${text}`);
const align = (node: Node): string => `, align ${alignOf(node.flags)}`;

function typedList(w: Writer, { operands }: Node, from = 0, to = operands.length): string {
  let text = "";
  for (let i = from; i < to; i++) text += i === from ? w.typed(operands[i].value) : `, ${w.typed(operands[i].value)}`;
  return text;
}

const allTyped: Printer = (w, node) => ` ${typedList(w, node)}`;

function orderingText(node: Node): string {
  const data = atomicData(node);
  if (data === null) return "";
  const scope = data.syncScope === "" ? "" : ` syncscope(${quote(data.syncScope)})`;
  return `${scope} ${data.ordering}${data.failureOrdering === null ? "" : ` ${data.failureOrdering}`}`;
}

const accessWords = (node: Node): string => (node.data === null ? "" : " atomic") + word(node, VOLATILE, "volatile");

function printAlloca(w: Writer, node: Node): string {
  const count = node.operands[0].value;
  const single = count.data === 1n && count.kind === "int" && count.type === node.graph.context.i32;
  const space = addressSpaceOf(node.type);
  const head = `${word(node, INALLOCA, "inalloca")}${word(node, SWIFTERROR, "swifterror")} ${w.type(node.data as Type)}`;
  return `${head}${single ? "" : `, ${w.typed(count)}`}${align(node)}${space === 0 ? "" : `, addrspace(${space})`}`;
}

function printCall(w: Writer, node: Node): string {
  const { functionType, callingConv, attributes, numArgs, tailKind } = callData(node);
  const callee = calleeOf(node);
  let text = callingConv === 0 ? "" : ` ${conventionText(callingConv)}`;
  if (attributes.ret.size > 0) text += ` ${w.attributes(attributes.ret)}`;
  if (node.op.format !== "callbr") text += w.addressSpace(addressSpaceOf(callee.type));
  text += ` ${w.type(functionType.isVarArg ? functionType : functionType.returnType)} ${w.ref(callee)}(`;
  for (let i = 0; i < numArgs && i < node.operands.length; i++) {
    const arg = node.operands[i].value;
    const set = attributes.param(i);
    text += `${i === 0 ? "" : ", "}${w.type(arg.type)} ${set.size === 0 ? "" : `${w.attributes(set)} `}${w.ref(arg)}`;
  }
  const caller = tailKind === "musttail" ? functionOf(node) : null;
  if (caller !== null && (globalData(caller).valueType as FunctionType).isVarArg)
    text += numArgs === 0 ? "..." : ", ...";
  return `${text})${w.group(attributes.fn)}${bundlesText(w, node)}`;
}

/** LLVM puts a space after two of the names. */
export function conventionText(callingConv: number): string {
  const name = callingConvName(callingConv);
  return name.startsWith("avr_") ? `${name} ` : name;
}

function bundlesText(w: Writer, node: Node): string {
  const { bundles, numArgs } = callData(node);
  if (bundles.length === 0) return "";
  let end = numArgs;
  const parts = bundles.map(({ tag, count }) => {
    end += count;
    return `${quote(tag)}(${typedList(w, node, end - count, end)})`;
  });
  return ` [ ${parts.join(", ")} ]`;
}

/** LLVM names the two pointers that a `gc.relocate` refers to by index. */
function relocationComment(w: Writer, node: Node): string {
  if (!calleeOf(node).name.startsWith("llvm.experimental.gc.relocate") || callData(node).numArgs !== 3) return "";
  const [token, ...indices] = operandsOf(node);
  const invoking =
    token.op.format === "landingpad" && token.parent !== null ? predecessorsOf(token.parent)[0] : undefined;
  const statepoint = invoking === undefined ? token : skipRecordsBack(invoking.last);
  let live: Node[] = [];
  if (statepoint !== null && isCall(statepoint)) {
    const { bundles, numArgs } = callData(statepoint);
    const bundle = bundles.findIndex(({ tag }) => tag === "gc-live");
    const start = bundles.slice(0, bundle).reduce((index, { count }) => index + count, numArgs);
    live = operandsOf(statepoint).slice(bundle < 0 ? 0 : start);
  }
  const pointers = indices.slice(0, 2).map((index) => live[Number(index.data)]);
  return ` ; (${pointers.map((pointer) => (pointer === undefined ? "undef" : w.ref(pointer))).join(", ")})`;
}

/** Joins the operands two by two. A listener may see an odd one out, which is skipped. */
function pairs(node: Node, from: number, separator: string, text: (index: number) => string): string {
  const parts: string[] = [];
  for (let i = from; i + 1 < node.operands.length; i += 2) parts.push(text(i));
  return parts.join(separator);
}

function printLandingPad(w: Writer, node: Node): string {
  const clauses = operandsOf(node).map(
    (clause) => `${clause.type.kind === "array" ? "filter" : "catch"} ${w.typed(clause)}`,
  );
  const lines = (node.flags & CLEANUP) === 0 ? clauses : ["cleanup", ...clauses];
  return ` ${[w.type(node.type), ...lines].join(CONTINUED)}`;
}

function printCatchSwitch(w: Writer, node: Node): string {
  const unwinds = (node.flags & HAS_UNWIND) !== 0;
  return ` within ${ref(w, node, 0)} [${typedList(w, node, unwinds ? 2 : 1)}] unwind ${unwinds ? typed(w, node, 1) : "to caller"}`;
}

const printMember: Printer = (w, node) => ` ${typedList(w, node)}, ${indicesOf(node).join(", ")}`;

const PRINTERS = perOpcode<Printer>({
  ret: (w, node) => (node.operands.length === 0 ? " void" : allTyped(w, node)),
  br: allTyped,
  switch: (w, node) =>
    ` ${typedList(w, node, 0, 2)} [${pairs(node, 2, "", (i) => `\n    ${typedList(w, node, i, i + 2)}`)}\n  ]`,
  indirectbr: (w, node) => ` ${typed(w, node, 0)}, [${typedList(w, node, 1)}]`,
  invoke: (w, node) => {
    const normal = firstDestIndex(node);
    return `${printCall(w, node)}${CONTINUED}to ${typed(w, node, normal)} unwind ${typed(w, node, normal + 1)}`;
  },
  callbr: (w, node) => {
    const first = firstDestIndex(node);
    return `${printCall(w, node)}${CONTINUED}to ${typed(w, node, first)} [${typedList(w, node, first + 1, node.operands.length - 1)}]`;
  },
  resume: allTyped,
  unreachable: () => "",
  cleanupret: (w, node) =>
    ` from ${ref(w, node, 0)} unwind ${node.operands.length > 1 ? typed(w, node, 1) : "to caller"}`,
  catchret: (w, node) => ` from ${ref(w, node, 0)} to ${typed(w, node, 1)}`,
  catchswitch: printCatchSwitch,
  unary: allTyped,
  binary: (w, node) => ` ${typed(w, node, 0)}, ${ref(w, node, 1)}`,
  cast: (w, node) => ` ${typed(w, node, 0)} to ${w.type(node.type)}`,
  cmp: (w, node) => ` ${node.data} ${typed(w, node, 0)}, ${ref(w, node, 1)}`,
  alloca: printAlloca,
  load: (w, node) =>
    `${accessWords(node)} ${w.type(node.type)}, ${typed(w, node, 0)}${orderingText(node)}${align(node)}`,
  store: (w, node) => `${accessWords(node)} ${typedList(w, node)}${orderingText(node)}${align(node)}`,
  fence: (_, node) => orderingText(node),
  cmpxchg: (w, node) =>
    `${word(node, WEAK_EXCHANGE, "weak")}${word(node, VOLATILE, "volatile")} ${typedList(w, node)}${orderingText(node)}${align(node)}`,
  atomicrmw: (w, node) =>
    `${word(node, VOLATILE, "volatile")} ${(node.data as AtomicData).operation} ${typedList(w, node)}${orderingText(node)}${align(node)}`,
  getelementptr: (w, node) => ` ${w.type(gepData(node).sourceType)}, ${typedList(w, node)}`,
  phi: (w, node) =>
    ` ${w.type(node.type)} ${pairs(node, 0, ", ", (i) => `[ ${ref(w, node, i)}, ${ref(w, node, i + 1)} ]`)}`,
  select: allTyped,
  freeze: allTyped,
  call: printCall,
  va_arg: (w, node) => ` ${typed(w, node, 0)}, ${w.type(node.type)}`,
  extractelement: allTyped,
  insertelement: allTyped,
  shufflevector: (w, node) => ` ${typedList(w, node)}, ${maskText(node)}`,
  extractvalue: printMember,
  insertvalue: printMember,
  landingpad: printLandingPad,
  pad: (w, node) => ` within ${ref(w, node, 0)} [${typedList(w, node, 1)}]`,
});
