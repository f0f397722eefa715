// `#ir`: what the other packages of the workspace share, and users do not see.

export { mayFlushDenormals } from "./attributes/denormals.js";
export { printable } from "./errors.js";
export { checkModule } from "./history/check-module.js";
export { lookupIntrinsic } from "./intrinsics/lookup.js";
export { lastAtMost } from "./sorted.js";
export { printWarning } from "./text/diagnostic.js";
export { nameText } from "./text/escape.js";
export { putFunction } from "./text/printer/layout.js";
export { moduleBytes } from "./text/printer/module.js";
export { addedNode, patchedNode } from "./trace/apply.js";
export { SnapshotNames } from "./trace/names.js";
export { SnapshotNumbering } from "./trace/numbering.js";
export { SnapshotOutline } from "./trace/outline.js";
export { SnapshotSheet } from "./trace/sheet.js";
export { checkFunctions, copyOut, type Extraction, isPartOfMeaning } from "./transform/extract.js";
export { type Counterparts, Importer } from "./transform/import.js";
export { moveToNewType } from "./transform/retype.js";
export { floatBits, floatValue } from "./types/float-format.js";
export { dominatorsInPreorder } from "./verify/semi-nca.js";
