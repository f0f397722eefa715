import type { Node } from "../../core/node.js";
import { globalData, moduleData } from "../../core/payloads.js";
import type { MDNode } from "../../metadata/metadata.js";
import { spellStructBody } from "../../types/type-text.js";
import { decodeText } from "../bytes.js";
import { metadataNameText, quote } from "../escape.js";
import { findStructs } from "./find-structs.js";
import { putFunction, putGlobal } from "./globals.js";
import { metadataRef, putNodeBody } from "./metadata.js";
import { ModuleNumbering } from "./numbering.js";
import { type Annotator, Writer } from "./writer.js";

/** What comes before a module's types: its names, target and assembly. */
export function moduleHeadText(module: Node): string {
  const { sourceFileName, dataLayout, triple, asm } = moduleData(module);
  const stated = { source_filename: sourceFileName, "target datalayout": dataLayout.text, "target triple": triple };
  const id = module.name === "" || /[\r\n]/.test(module.name) ? "" : `; ModuleID = '${module.name}'\n`;
  const properties = Object.entries(stated).map(([key, value]) => (value === "" ? "" : `${key} = ${quote(value)}\n`));
  const assembly = asm
    .split("\n")
    .slice(0, -1)
    .map((line) => `module asm ${quote(line)}\n`);
  return [id + properties.join(""), assembly.join("")].filter(Boolean).join("\n");
}

/** Writes names and numbers without making a string for each. */
class ModuleWriter extends Writer {
  /** It takes in each function just before that is printed. */
  protected override cachedNumbering = new ModuleNumbering(this.module, this.globals);

  override putRef(node: Node): this {
    const { kind, name } = node;
    if (kind !== "instruction" && kind !== "argument" && kind !== "block") {
      return name === "" ? this.put(this.ref(node)) : this.put("@").putName(name);
    }
    if (name !== "") return this.put("%").putName(name);
    const slot = this.localSlot(node);
    return slot < 0 ? this.put("<badref>") : this.put("%").putCount(slot);
  }

  override putSlot(node: MDNode): this {
    return this.put("!").putCount(this.numbering.slotOf(node));
  }

  /** One line for each item, after a blank line. */
  section<Item>(items: readonly Item[], putItem: (item: Item) => unknown): void {
    if (items.length > 0) this.put("\n");
    for (let i = 0; i < items.length; i++) {
      putItem(items[i]);
      this.put("\n");
    }
  }
}

/** A module's text. Its sections come in LLVM's order. */
export function moduleBytes(module: Node, annotate?: Annotator): Uint8Array {
  const { namedMetadata, source } = moduleData(module);
  const w = new ModuleWriter(module, annotate, Math.ceil(1.25 * (source?.bytes.length ?? 0)));
  const { globals, numbering } = w;
  const comdats = new Map<string, string>();
  for (const global of globals.function.concat(globals.variable)) {
    const { comdat } = globalData(global);
    if (comdat !== null) comdats.set(comdat.name, comdat.selection);
  }
  comdats.forEach((selection, name) => {
    w.put("\n$").putName(name).put(" = comdat ").put(selection).put("\n");
  });
  for (const list of [globals.variable, globals.alias, globals.ifunc]) w.section(list, (node) => putGlobal(w, node));
  // One visit to each function does all, while it is in the processor's cache.
  const found = findStructs(module, globals, false, (fn) => {
    numbering.addFunction(fn);
    putFunction(w.put("\n"), fn);
  });
  w.section([...w.groups], ([text, slot]) => w.put(`attributes #${slot} = { ${text} }`));
  w.section([...namedMetadata], ([name, nodes]) =>
    w.put(`!${metadataNameText(name)} = !{${nodes.map((node) => metadataRef(w, node)).join(", ")}}`),
  );
  w.section(numbering.nodes, (node) => putNodeBody(w.putSlot(node).put(" = "), node));

  // The structs come first, but are known last.
  const start = w.length;
  const head = moduleHeadText(module);
  const structs = numbering.holdsStructs ? findStructs(module, globals, true) : found;
  w.putUnicode(head).section(
    structs.toSorted((a, b) => Number(a.name !== "") - Number(b.name !== "")),
    (struct) => w.putType(struct).put(" = type ").put(spellStructBody(struct, w.type)),
  );
  w.moveToFront(start);
  return w.content.subarray(head === "" ? 1 : 0);
}

export function moduleText(module: Node, annotate?: Annotator): string {
  return decodeText(moduleBytes(module, annotate));
}
