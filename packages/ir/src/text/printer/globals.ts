import { type Node, predecessorsOf } from "../../core/node.js";
import {
  type FunctionSlot,
  type GlobalData,
  globalData,
  isImplicitlyDsoLocal,
  slotValue,
} from "../../core/payloads.js";
import { scopeOf } from "../../core/scope.js";
import { lookupIntrinsic } from "../../intrinsics/index.js";
import type { FunctionType } from "../../types/derived-types.js";
import { addressSpaceOf } from "../../types/elements.js";
import { nameText, quote } from "../escape.js";
import { conventionText, instructionText } from "./instructions.js";
import { attachmentsText, recordText } from "./metadata.js";
import type { Writer } from "./writer.js";

const PREDS_COLUMN = 50;

type Part = string | false | null;
const join = (separator: string, parts: readonly Part[]): string => parts.filter(Boolean).join(separator);

function linkageWords(data: GlobalData): Part[] {
  const { linkage, visibility } = data;
  return [
    linkage !== "external" && linkage,
    data.dsoLocal && !isImplicitlyDsoLocal(data) && "dso_local",
    visibility !== "default" && visibility,
    data.dllStorage,
  ];
}

function storageWords({ threadLocal, unnamedAddr }: GlobalData): Part[] {
  return [
    threadLocal && (threadLocal === "generaldynamic" ? "thread_local" : `thread_local(${threadLocal})`),
    unnamedAddr,
  ];
}

const stringField = (keyword: string, value: string | null): Part =>
  value !== null && value !== "" && `${keyword} ${quote(value)}`;

function placementWords(node: Node, { comdat, alignment }: GlobalData): Part[] {
  return [
    comdat && (comdat.name === node.name ? "comdat" : `comdat($${nameText(comdat.name)})`),
    alignment !== null && `align ${alignment}`,
  ];
}

export function variableText(w: Writer, node: Node): string {
  const data = globalData(node);
  const initializer = node.operands[0]?.value;
  const space = addressSpaceOf(node.type);
  const head = join(" ", [
    `${w.ref(node)} =`,
    initializer === undefined && data.linkage === "external" && "external",
    ...linkageWords(data),
    ...storageWords(data),
    space !== 0 && `addrspace(${space})`,
    data.externallyInitialized && "externally_initialized",
    data.isConstant ? "constant" : "global",
    w.type(data.valueType),
    initializer !== undefined && w.ref(initializer),
  ]);
  const fields = [
    stringField("section", data.section),
    stringField("partition", data.partition),
    stringField("code_model", data.codeModel),
  ];
  return (
    join(", ", [head, ...fields, ...data.sanitizer, ...placementWords(node, data)]) +
    attachmentsText(w, node, ", ") +
    w.group(data.variableAttributes)
  );
}

/** An alias or an ifunc. */
export function indirectSymbolText(w: Writer, node: Node): string {
  const data = globalData(node);
  const target = node.operands[0].value;
  const head = join(" ", [
    `${w.ref(node)} =`,
    ...linkageWords(data),
    ...storageWords(data),
    node.kind,
    w.type(data.valueType),
  ]);
  // The parser expects a bare expression only where it can tell the type.
  const bare =
    target.kind === "expr" && ["bitcast", "getelementptr", "addrspacecast", "inttoptr"].includes(target.op.name);
  return (
    join(", ", [head, bare ? w.ref(target) : w.typed(target), stringField("partition", data.partition)]) +
    attachmentsText(w, node, ", ")
  );
}

/** All of a function up to its body, with the opening brace. */
export function functionHeaderText(w: Writer, fn: Node): string {
  const data = globalData(fn);
  const { attributes } = data;
  const defined = fn.first !== null;
  const slot = (name: FunctionSlot): Part => {
    const value = slotValue(fn, name);
    return value && `${name} ${w.typed(value)}`;
  };
  const header = join(" ", [
    defined ? "define" : `declare${attachmentsText(w, fn, " ")}`,
    ...linkageWords(data),
    data.callingConv !== 0 && conventionText(data.callingConv),
    w.attributes(attributes.ret),
    w.type((data.valueType as FunctionType).returnType),
    `${w.ref(fn)}(${parametersText(w, fn)})`,
    data.unnamedAddr,
    (w.addressSpace(addressSpaceOf(fn.type)) + w.group(attributes.fn)).trimStart(),
    stringField("section", data.section),
    stringField("partition", data.partition),
    ...placementWords(fn, data),
    data.gc !== null && `gc ${quote(data.gc)}`,
    slot("prefix"),
    slot("prologue"),
    slot("personality"),
  ]);
  const summary = w.summary(attributes.fn);
  const unknown = fn.name.startsWith("llvm.") && lookupIntrinsic(fn.name) === null;
  const comment = (summary === "" ? "" : `; Function Attrs: ${summary}\n`) + (unknown ? "; Unknown intrinsic\n" : "");
  return defined ? `${comment}${header}${attachmentsText(w, fn, " ")} {` : comment + header;
}

export function functionText(w: Writer, fn: Node): string {
  const header = join("\n", [w.comment(fn, ""), functionHeaderText(w, fn)]);
  if (fn.first === null) return `${header}\n`;
  const lines = [header];
  for (let block: Node | null = fn.first; block !== null; block = block.next) {
    if (block !== fn.first) lines.push("");
    addBlockLines(w, block, lines);
  }
  lines.push("}\n");
  return lines.join("\n");
}

function parametersText(w: Writer, fn: Node): string {
  const { attributes, valueType } = globalData(fn);
  const parameters = scopeOf(fn).args.map((arg, i) =>
    join(" ", [w.type(arg.type), w.attributes(attributes.param(i)), fn.first !== null && w.ref(arg)]),
  );
  return join(", ", [...parameters, (valueType as FunctionType).isVarArg && "..."]);
}

/** The first line of a block other than the entry. */
export function labelLine(label: string, preds: readonly string[]): string {
  return `${label.padEnd(PREDS_COLUMN - 1)} ; ${preds.length === 0 ? "No predecessors!" : `preds = ${preds.join(", ")}`}`;
}

export function addBlockLines(w: Writer, block: Node, lines: string[]): void {
  const isEntry = block.parent?.first === block;
  const label = isEntry && block.name === "" ? "" : `${w.ref(block).replace("%", "")}:`;
  const line = isEntry
    ? label
    : labelLine(
        label,
        predecessorsOf(block).map((pred) => w.ref(pred)),
      );
  const annotated = line + w.comment(block, line === "" ? "" : " ");
  if (annotated !== "") lines.push(annotated);
  for (let node = block.first; node !== null; node = node.next) {
    lines.push(
      node.kind === "record" ? `    ${recordText(w, node)}` : `  ${instructionText(w, node)}${w.comment(node, " ")}`,
    );
  }
}
