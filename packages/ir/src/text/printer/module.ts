import type { Node } from "../../core/node.js";
import { globalData, moduleData } from "../../core/payloads.js";
import { spellStructBody } from "../../types/type-text.js";
import { metadataNameText, nameText, quote } from "../escape.js";
import { functionText, indirectSymbolText, variableText } from "./globals.js";
import { metadataRef, nodeBody } from "./metadata.js";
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

/** A module's text. Its sections are separated by blank lines, and come in LLVM's order. */
export function moduleText(module: Node, annotate?: Annotator): string {
  const w = new Writer(module, annotate);
  const { namedMetadata } = moduleData(module);
  const { globals } = w;
  const sections = [moduleHeadText(module)].filter(Boolean);
  const add = (lines: readonly string[]): void => {
    if (lines.length > 0) sections.push(`${lines.join("\n")}\n`);
  };

  const structs = w.structs.toSorted((a, b) => Number(a.name !== "") - Number(b.name !== ""));
  add(structs.map((struct) => `${w.type(struct)} = type ${spellStructBody(struct, w.type)}`));
  const comdats = [...globals.function, ...globals.variable].flatMap((global) => globalData(global).comdat ?? []);
  for (const [name, selection] of new Map(comdats.map((comdat) => [comdat.name, comdat.selection]))) {
    add([`$${nameText(name)} = comdat ${selection}`]);
  }
  add(globals.variable.map((node) => variableText(w, node)));
  add(globals.alias.map((node) => indirectSymbolText(w, node)));
  add(globals.ifunc.map((node) => indirectSymbolText(w, node)));
  for (const fn of globals.function) sections.push(functionText(w, fn));
  add(Array.from(w.groups, ([text, slot]) => `attributes #${slot} = { ${text} }`));
  add(
    Array.from(
      namedMetadata,
      ([name, nodes]) => `!${metadataNameText(name)} = !{${nodes.map((node) => metadataRef(w, node)).join(", ")}}`,
    ),
  );
  add(Array.from(w.numbering.nodes, ([node, slot]) => `!${slot} = ${nodeBody(w, node)}`));
  return sections.join("\n");
}
