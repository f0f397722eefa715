import { COMMENT_COLUMN, type Definitions, putSections, putStructs } from "../text/printer/layout.js";
import { outlineOf, type Snapshot, type SnapshotNode } from "./model.js";
import { SnapshotNames } from "./names.js";
import { SnapshotNumbering } from "./numbering.js";
import { SnapshotSheet, type Span } from "./sheet.js";

export interface Rendering {
  readonly text: string;
  /** In order of `from`. A `text` span comes before the names in it. */
  readonly spans: readonly Span[];
}

/** What `printModule` printed when the snapshot was taken. */
export function printSnapshot(snapshot: Snapshot): string {
  return renderSnapshot(snapshot).text;
}

/** A snapshot's text, with the places of its nodes in it. */
export function renderSnapshot(snapshot: Snapshot): Rendering {
  const outline = outlineOf(snapshot);
  const module = outline.node(snapshot.root) as SnapshotNode;
  const numbering = new SnapshotNumbering(outline, module.id);
  const names = new SnapshotNames(outline, module.id, (node) => numbering.numberOf(node));
  const sheet = new SnapshotSheet(names, COMMENT_COLUMN);
  const definitions = (entries: readonly SnapshotNode[]): Definitions<SnapshotNode> => ({
    entries,
    putName: (node) => sheet.putRef(node),
    putBody: (node) => sheet.putTemplate(node.text),
    written: (node, start) => sheet.markText(node, start),
  });

  sheet.putTemplate(module.text);
  putStructs(sheet, definitions(numbering.structs));
  putSections(sheet, {
    globals: names.globals,
    comdatOf: ({ comdat: [name, selection] }) => (name === undefined ? null : { name, selection }),
    forEachFunction: (write) => names.globals.function.forEach(write),
    groups: () => definitions(numbering.groups),
    hasNamedMetadata: module.namedMetadata.length > 0,
    putNamedMetadata: () => sheet.putTemplate(module.namedMetadata),
    metadata: () => definitions(numbering.metadata),
  });
  return { text: sheet.text, spans: sheet.spans };
}
