import { isNullValue } from "../../core/constant-pool.js";
import { type Node, operandsOf } from "../../core/node.js";
import { isPacked, packedSize, packedView } from "../../core/packed.js";
import { asmData, bitsOf, gepData, indicesOf } from "../../core/payloads.js";
import type { Metadata } from "../../metadata/metadata.js";
import { bitWidthOf } from "../../types/elements.js";
import type { StructType } from "../../types/struct-type.js";
import { quote, quoteBinary } from "../escape.js";
import { floatText } from "../float-text.js";
import { flagsText } from "./flags.js";
import { metadataRef } from "./metadata.js";
import type { Writer } from "./writer.js";

const list = (w: Writer, nodes: readonly Node[]): string => nodes.map((node) => w.typed(node)).join(", ");

/** Any operand that is neither local nor global, without its type. */
export function constantText(w: Writer, node: Node): string {
  const operands = operandsOf(node);
  switch (node.kind) {
    case "int": {
      const width = bitWidthOf(node.type);
      return width === 1 ? `${node.data === 1n}` : `${BigInt.asIntN(width, bitsOf(node))}`;
    }
    case "fp":
      return floatText(node.type, bitsOf(node), w.version);
    case "byte":
      return `${BigInt.asIntN(bitWidthOf(node.type), bitsOf(node))}`;
    case "zero":
      if (w.version === 22 || !node.type.isPtrOrPtrVector) return "zeroinitializer";
      return `splat (${w.type(node.type.scalarType)} null)`;
    case "string":
      return `c${quoteBinary(node.data as string)}`;
    case "aggregate":
      if (isPacked(node)) return w.textOf(() => putPacked(w, node));
      return bytesText(w, node, operands) ?? aggregateText(node, list(w, operands));
    case "splat":
      return splatText(w, node, operands[0]);
    case "expr":
      return expressionText(w, node, operands);
    case "blockaddress":
      return `blockaddress(${w.ref(operands[0])}, ${w.ref(operands[1])})`;
    case "dso_local_equivalent":
    case "no_cfi":
      return `${node.kind} ${w.ref(operands[0])}`;
    case "ptrauth": {
      // After the pointer and the key, trailing zeros are left out.
      const stated = operands.findLastIndex((operand) => !isNullValue(operand)) + 1;
      return `ptrauth (${list(w, operands.slice(0, Math.max(2, stated)))})`;
    }
    case "asm":
      return asmText(node);
    case "metadata": {
      // An argument cannot be `null`, so LLVM puts an empty tuple where the value has been erased.
      const metadata = node.data as Metadata;
      return metadata.kind === "value" && metadata.target.kind === "placeholder" ? "!{}" : metadataRef(w, metadata);
    }
    case "placeholder":
      return "<badref>";
    default:
      return node.kind;
  }
}

/** The short forms of an array of `b8` and of a vector of equal bytes, or null. */
function bytesText(w: Writer, { type }: Node, elements: readonly Node[]): string | null {
  if (!elements.every(({ kind }) => kind === "byte")) return null;
  const [first] = elements;
  if (type.isVector) return elements.every((element) => element === first) ? `splat (${w.typed(first)})` : null;
  if (type.kind !== "array" || bitWidthOf(first.type) !== 8) return null;
  return `c${quoteBinary(elements.map((element) => String.fromCharCode(Number(element.data))).join(""))}`;
}

function putPacked(w: Writer, array: Node): void {
  const [type] = array.type.parts;
  const size = packedSize(type);
  const view = packedView(array);
  const integerAt = (at: number): number | bigint =>
    size === 8 ? view.getBigInt64(at, true) : size === 4 ? view.getInt32(at, true) : view.getInt16(at, true);
  const lead = `${type.text} `;
  for (let at = 0; at < view.byteLength; at += size) {
    const value = integerAt(at);
    const text = type.isInteger ? `${value}` : floatText(type, BigInt.asUintN(8 * size, BigInt(value)), w.version);
    w.put(at === 0 ? "[" : ", ")
      .put(lead)
      .put(text);
  }
  w.put("]");
}

function aggregateText({ type }: Node, elements: string): string {
  if (type.kind !== "struct") return type.kind === "array" ? `[${elements}]` : `<${elements}>`;
  return (type as StructType).isPacked ? `<{ ${elements} }>` : `{ ${elements} }`;
}

function splatText(w: Writer, { type }: Node, element: Node): string {
  if (element.kind === "int" || element.kind === "fp" || element.kind === "byte") return `splat (${w.typed(element)})`;
  const vector = w.type(type);
  const mask = w.type(type.withScalarType(type.context.i32));
  const inserted = `insertelement (${vector} poison, ${w.typed(element)}, i64 0)`;
  return `shufflevector (${vector} ${inserted}, ${vector} poison, ${mask} zeroinitializer)`;
}

function expressionText(w: Writer, node: Node, operands: readonly Node[]): string {
  const head = node.op.name + flagsText(node.flags);
  switch (node.op.format) {
    case "cast":
      return `${head} (${list(w, operands)} to ${w.type(node.type)})`;
    case "getelementptr": {
      const { sourceType, inRange } = gepData(node);
      return `${head}${inRange === null ? "" : ` inrange(${inRange.join(", ")})`} (${w.type(sourceType)}, ${list(w, operands)})`;
    }
    case "shufflevector":
      return `${head} (${list(w, operands)}, ${maskText(node)})`;
    default:
      return `${head} (${list(w, operands)})`;
  }
}

export function maskText(shuffle: Node): string {
  const mask = indicesOf(shuffle);
  const type = `<${shuffle.type.isScalable ? "vscale x " : ""}${mask.length} x i32>`;
  if (mask.every((lane) => lane === 0)) return `${type} zeroinitializer`;
  if (mask.every((lane) => lane < 0)) return `${type} poison`;
  return `${type} <${mask.map((lane) => `i32 ${lane < 0 ? "poison" : lane}`).join(", ")}>`;
}

function asmText(node: Node): string {
  const { asm, constraints, sideEffects, alignStack, intelDialect, canThrow } = asmData(node);
  const words = [
    "asm",
    sideEffects && "sideeffect",
    alignStack && "alignstack",
    intelDialect && "inteldialect",
    canThrow && "unwind",
  ];
  return `${words.filter(Boolean).join(" ")} ${quote(asm)}, ${quote(constraints)}`;
}
