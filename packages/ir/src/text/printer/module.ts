import { childrenOf, type Node } from "../../core/node.js";
import { globalData, type InlineAsmBlock, moduleData } from "../../core/payloads.js";
import type { MDNode } from "../../metadata/metadata.js";
import type { StructType } from "../../types/struct-type.js";
import { spellStructBody } from "../../types/type-text.js";
import { convertModule } from "../../versions/convert.js";
import { checkVersion, type LLVMVersion } from "../../versions/version.js";
import { decodeText } from "../bytes.js";
import { quote } from "../escape.js";
import { findStructs } from "./find-structs.js";
import { putSections, putStructs } from "./layout.js";
import { namedMetadataText, putNodeBody } from "./metadata.js";
import { LIVE, ModuleNumbering } from "./numbering.js";
import { isLocal, numberedRef, numberFunction, sigilOf } from "./order.js";
import { type Annotator, Writer } from "./writer.js";

/** What comes before a module's types: its names, target and assembly. */
export function moduleHeadText(module: Node): string {
  const { sourceFileName, dataLayout, triple, asm, llvmVersion } = moduleData(module);
  const stated = { source_filename: sourceFileName, "target datalayout": dataLayout.text, "target triple": triple };
  // A comment has no escapes, so a name with a control character is left out.
  const id = module.name === "" || /\p{Cc}/u.test(module.name) ? "" : `; ModuleID = '${module.name}'\n`;
  const properties = Object.entries(stated).map(([key, value]) => (value === "" ? "" : `${key} = ${quote(value)}\n`));
  const assembly = asm.map((block) => asmText(block, llvmVersion));
  return [id + properties.join(""), assembly.join("")].filter(Boolean).join("\n");
}

function asmText({ text, targetFeatures, targetCPU }: InlineAsmBlock, version: LLVMVersion): string {
  const lines = text.split("\n").slice(0, -1).map(quote);
  const properties = Object.entries({ target_features: targetFeatures, target_cpu: targetCPU })
    .flatMap(([key, value]) => (value === "" ? [] : `${key}: ${quote(value)}`))
    .join(", ");
  if (version === 22 && properties === "") return lines.map((line) => `module asm ${line}\n`).join("");
  return `module asm${properties && `(${properties})`}\n${lines.map((line) => `    ${line}\n`).join("")}`;
}

/** Writes names and numbers without making a string for each. */
class ModuleWriter extends Writer {
  /** Each function is added to the numbering just before it is printed. */
  protected override cachedNumbering = new ModuleNumbering(this.module, this.globals);

  override putRef(node: Node): this {
    const { kind, name } = node;
    if (name !== "") return this.put(sigilOf(kind)).putName(name);
    const slot = isLocal(kind) ? this.localSlot(node) : undefined;
    return slot === undefined ? super.putRef(node) : this.put(sigilOf(kind)).putCount(slot);
  }

  override putSlot(node: MDNode): this {
    return this.put(sigilOf("metadata")).putCount(this.numbering.slotOf(node));
  }
}

export interface TextOptions {
  readonly annotate?: Annotator;
  readonly llvmVersion?: LLVMVersion;
}

/** A module's text as UTF-8. */
export function moduleBytes(module: Node, { annotate, llvmVersion }: TextOptions = {}): Uint8Array {
  if (llvmVersion === undefined) return ownBytes(module, annotate);
  const replacements = convertModule(module, checkVersion(llvmVersion));
  // The converted module stands in for the real one while it is printed, so no code of the user's may run then.
  const comments = annotate && commentsOf(module, annotate);
  replacements.swap();
  try {
    return ownBytes(module, comments && ((node) => comments.get(node)));
  } finally {
    replacements.swap();
  }
}

function commentsOf(module: Node, annotate: Annotator): Map<Node, ReturnType<Annotator>> {
  const functions = childrenOf(module).filter(({ kind }) => kind === "function");
  const nodes = functions.flatMap((fn) => [fn, ...childrenOf(fn).flatMap((block) => [block, ...childrenOf(block)])]);
  return new Map(nodes.filter(({ kind }) => kind !== "record").map((node) => [node, annotate(node)]));
}

function ownBytes(module: Node, annotate?: Annotator): Uint8Array {
  const { namedMetadata, source } = moduleData(module);
  const w = new ModuleWriter(module, annotate, Math.ceil(1.25 * (source?.bytes.length ?? 0)));
  const { globals, numbering } = w;
  let structs: StructType[] = [];
  putSections(w, {
    globals,
    comdatOf: (global) => globalData(global).comdat,
    forEachFunction(write) {
      // A function is searched, numbered and written in one go, while it is in the processor's cache.
      structs = findStructs(module, globals, false, (fn) => {
        numberFunction(LIVE, fn, numbering);
        write(fn);
      });
    },
    groups: () => ({
      entries: [...w.groups],
      putName: ([, slot]) => w.put(numberedRef("attributes", slot)),
      putBody: ([text]) => w.put(text),
    }),
    hasNamedMetadata: namedMetadata.size > 0,
    putNamedMetadata: () => w.put(namedMetadataText(w, module)),
    metadata: () => ({
      entries: numbering.nodes,
      putName: (node) => w.putSlot(node),
      putBody: (node) => putNodeBody(w, node),
    }),
  });

  // The structs come first, but are known last.
  const start = w.length;
  const head = moduleHeadText(module);
  putStructs(w.putUnicode(head), {
    entries: numbering.holdsStructs ? findStructs(module, globals, true) : structs,
    putName: (struct) => w.putType(struct),
    putBody: (struct) => w.put(spellStructBody(struct, w.type)),
  });
  w.moveToFront(start);
  // Without a head, the text would start with the gap before its first section.
  return w.content.subarray(head === "" ? 1 : 0);
}

export function moduleText(module: Node, options?: TextOptions): string {
  return decodeText(moduleBytes(module, options));
}
