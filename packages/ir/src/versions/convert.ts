// Works out how a module differs when it is written for one version of LLVM. Nothing here changes the module.
// What is only spelled differently, such as a float, is left to the printer.

import type { Attribute } from "../attributes/attribute.js";
import type { AttributeList } from "../attributes/attribute-list.js";
import type { AttributeSet } from "../attributes/attribute-set.js";
import { withDenormalAttribute, withDenormalStrings } from "../attributes/denormals.js";
import { childrenOf, forEachInBody, functionOf, GLOBAL, type Node } from "../core/node.js";
import {
  type Bundle,
  bitsOf,
  bundlesOf,
  type CallData,
  callData,
  calleeOf,
  type GlobalData,
  globalData,
  isCall,
  type ModuleData,
  moduleData,
  signatureOf,
} from "../core/payloads.js";
import { FAST } from "../instructions/flags.js";
import {
  hasUnnamedStruct,
  type Intrinsic,
  intrinsicAttributes,
  lookupIntrinsic,
  mangleName,
  matchSignature,
} from "../intrinsics/index.js";
import { hasNewSuffix, inVersion, SPLICES } from "../intrinsics/revisions.js";
import { spliceOffsets } from "../intrinsics/splice.js";
import { FIXED_KINDS, NEW_FIXED_KINDS } from "../metadata/fixed-kinds.js";
import type { MDNode } from "../metadata/metadata.js";
import { VersionError } from "../text/diagnostic.js";
import { nameText } from "../text/escape.js";
import { globalsOf, numberModule } from "../text/printer/numbering.js";
import { DataLayout } from "../types/data-layout.js";
import {
  ADDITIONS,
  type Addition,
  AdditionFinder,
  ASSUME_BUNDLES,
  attributeAddition,
  moduleAdditions,
} from "./additions.js";
import { convertDebugInfoTo22, convertDebugInfoTo23 } from "./debug-info.js";
import { weakenPromisesFor22, weakenPromisesFor23 } from "./promises.js";
import { Replacements } from "./replacement.js";
import type { LLVMVersion } from "./version.js";

type Place = Node | MDNode | number;

const CHANGED_INTRINSIC = "an intrinsic of this name and type";

/** Throws a `VersionError` for the first thing that the version has no equivalent of. */
export function convertModule(module: Node, llvmVersion: LLVMVersion): Replacements {
  const replacements = new Replacements();
  if (llvmVersion === 22) convertTo22(module, replacements);
  else convertTo23(module, replacements);
  replacements.update<ModuleData>(module, { llvmVersion });
  return replacements;
}

function forEachNode(module: Node, visit: (node: Node) => void): void {
  for (const global of childrenOf(module)) {
    visit(global);
    forEachInBody(global, visit);
  }
}

const metadataOf = (module: Node): MDNode[] => numberModule(module, globalsOf(module)).nodes;
const isAssume = (node: Node): boolean => isCall(node) && calleeOf(node).name === "llvm.assume";

/** Turns the bundles of an `llvm.assume` that a version would refuse into ones that say nothing. */
function ignoreBundles(call: Node, replacements: Replacements, isKept: (bundle: Bundle) => boolean): void {
  const bundles = bundlesOf(call);
  if (bundles.every(isKept)) return;
  const shapes = bundles.flatMap((bundle) => {
    const { tag, inputs } = bundle;
    if (isKept(bundle)) return { tag, count: inputs.length };
    return inputs.length <= 2
      ? { tag: "ignore", count: inputs.length }
      : inputs.map(() => ({ tag: "ignore", count: 1 }));
  });
  replacements.update<CallData>(call, { bundles: shapes });
}

function isAssumptionOf22({ tag, inputs }: Bundle): boolean {
  if (tag === "dereferenceable_or_null") return inputs[1]?.kind === "int";
  return tag !== "ignore" || inputs.length <= 2;
}

function isSpliceOf23(node: Node): boolean {
  if (!isCall(node) || !SPLICES.test(calleeOf(node).name)) return false;
  const offset = node.operands[2]?.value;
  return offset?.kind !== "int" || bitsOf(offset) > spliceOffsets(node)[1];
}

/** Gives a declaration the name and attributes that a version has for it. Tells whether that version has its type. */
function redeclare(fn: Node, version: LLVMVersion, replacements: Replacements): boolean {
  const found = fn.first === null ? lookupIntrinsic(fn.name) : null;
  if (found === null) return true;
  const intrinsic = inVersion(found, version);
  const match = matchSignature(intrinsic, signatureOf(fn));
  if (!match.ok) return false;
  const name = match.overloads.some(hasUnnamedStruct) ? fn.name : mangleName(intrinsic, match.overloads);
  if (name !== fn.name) replacements.set(fn, { name });
  replacements.update<GlobalData>(fn, { attributes: intrinsicAttributes(intrinsic, signatureOf(fn)) });
  return true;
}

function isCalledAsIn22(fn: Node): boolean {
  return fn.firstUse !== null && matchSignature(lookupIntrinsic(fn.name) as Intrinsic, signatureOf(fn)).ok;
}

function convertTo23(module: Node, replacements: Replacements): void {
  const { llvmVersion } = moduleData(module);
  forEachNode(module, (node) => {
    if (node.kind === "function") {
      const { attributes } = globalData(node);
      const respelled = attributesFor23(attributes.fn);
      if (respelled !== attributes.fn)
        replacements.update<GlobalData>(node, { attributes: attributes.withFn(respelled) });
      if (llvmVersion === 22 && !redeclare(node, 23, replacements) && isCalledAsIn22(node))
        refuse(module, node, CHANGED_INTRINSIC, 23);
    } else if (isAssume(node)) ignoreBundles(node, replacements, ({ tag }) => ASSUME_BUNDLES.includes(tag));
    const { attachments } = node;
    if (
      attachments !== null &&
      attachments.length > 1 &&
      attachments.some(({ kind }) => NEW_FIXED_KINDS.includes(kind))
    )
      replacements.set(node, { attachments: attachments.toSorted((a, b) => rankIn23(a.kind) - rankIn23(b.kind)) });
  });
  if (llvmVersion === 22) weakenPromisesFor23(module, replacements);
  convertDebugInfoTo23(module, metadataOf(module), replacements);
}

const KINDS_OF_23 = [...FIXED_KINDS.split(/\s+/), ...NEW_FIXED_KINDS];

function rankIn23(kind: string): number {
  return KINDS_OF_23.includes(kind) ? KINDS_OF_23.indexOf(kind) : KINDS_OF_23.length;
}

function attributesFor23(set: AttributeSet): AttributeSet {
  const result = withDenormalAttribute(set);
  return result.getString("nooutline") === null ? result : result.withoutString("nooutline").with("nooutline");
}

function attributesFor22(list: AttributeList): AttributeList {
  const isKept = (each: Attribute): boolean => attributeAddition(each) === null;
  let fn = withDenormalStrings(list.fn);
  if (fn.has("nooutline")) fn = fn.with({ kind: "string", key: "nooutline", value: "" });
  return list.params.reduce(
    (result, set, i) => result.withParam(i, set.filter(isKept)),
    list.withFn(fn.filter(isKept)),
  );
}

function convertTo22(module: Node, replacements: Replacements): void {
  const { llvmVersion, triple, source } = moduleData(module);
  const isFrom23 = llvmVersion === 23;
  const refuseAny = (additions: readonly Addition[], place: Place): void => {
    // What LLVM 22 reads without knowing it may have come from there.
    const found = additions.find((each) => each.for22 === "refused" && (isFrom23 || each !== ADDITIONS.wasmReference));
    if (found !== undefined) refuse(module, place, found.what, 22);
  };
  refuseAny(moduleAdditions(module), source?.targetAt.datalayout ?? -1);
  if (isFrom23 && triple.startsWith("amdgpu")) refuseAny([ADDITIONS.amdgpuTriple], source?.targetAt.triple ?? -1);
  convertHeadTo22(module, replacements);

  const finder = new AdditionFinder();
  const names = new Set(childrenOf(module).map(({ name }) => name));
  const isDeclarable = (fn: Node): boolean => {
    // LLVM checks an intrinsic's type only where it is called.
    if (!redeclare(fn, 22, replacements)) return fn.firstUse === null && !hasNewSuffix(fn.name);
    // Two overloads of LLVM 23 may have one name in LLVM 22.
    const name = replacements.nodes.get(fn)?.name;
    if (name === undefined) return true;
    if (names.has(name)) return false;
    names.add(name);
    return true;
  };
  forEachNode(module, (node) => {
    const additions = finder.in(node);
    if (additions.length > 0) {
      refuseAny(additions, node);
      convertNodeTo22(node, replacements);
    }
    if (!isFrom23) return;
    if (node.kind === "function" && !isDeclarable(node)) refuse(module, node, CHANGED_INTRINSIC, 22);
    if (isSpliceOf23(node)) refuse(module, node, "a splice whose offset is variable or past the end", 22);
    if (isAssume(node)) ignoreBundles(node, replacements, isAssumptionOf22);
  });
  if (isFrom23) weakenPromisesFor22(module, replacements);

  const metadata = metadataOf(module);
  for (const node of metadata) {
    for (const item of node.values)
      if (typeof item === "object" && item?.kind === "value") refuseAny(finder.inConstant(item.target), node);
  }
  convertDebugInfoTo22(module, metadata, replacements);
}

function convertHeadTo22(module: Node, replacements: Replacements): void {
  const { asm, dataLayout } = moduleData(module);
  const layout = dataLayout.text.replace(/((?:^|-)p[a-z]*)z/g, "$1");
  const text = asm.map((block) => block.text).join("");
  replacements.update<ModuleData>(module, {
    dataLayout: layout === dataLayout.text ? dataLayout : new DataLayout(layout),
    asm: text === "" ? [] : [{ text, targetFeatures: "", targetCPU: "" }],
  });
}

function convertNodeTo22(node: Node, replacements: Replacements): void {
  if (node.kind === "function") {
    const attributes = attributesFor22(globalData(node).attributes);
    replacements.update<GlobalData>(node, { attributes, preferredAlignment: null });
  } else if (isCall(node))
    replacements.update<CallData>(node, { attributes: attributesFor22(callData(node).attributes) });
  else if (node.op.format === "cast" && !node.op.float) replacements.set(node, { flags: node.flags & ~FAST });
}

/** `place` is a node, or a position in the module's text. */
function refuse(module: Node, place: Place, what: string, version: LLVMVersion): never {
  const { source } = moduleData(module);
  const pos = typeof place === "number" ? place : place.pos;
  const location = source === null || pos < 0 || pos > source.bytes.length ? null : source.locate(pos);
  const node = location !== null || typeof place === "number" || "form" in place ? null : place;
  const global = node === null || (node.state & GLOBAL) !== 0 ? node : functionOf(node);
  const where = global === null ? "" : ` (in @${nameText(global.name)})`;
  throw new VersionError(`${what} has no equivalent in LLVM ${version}${where}`, location);
}
