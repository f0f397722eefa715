// The attributes, metadata and keywords of a function that runs do not enforce, copied out of the IR so that the two
// sides can be compared after an edit.

import {
  type Argument,
  type Attribute,
  type AttributeList,
  AttributeSet,
  CallBase,
  CallInst,
  type GlobalValue,
  type Instruction,
  type IRFunction,
  MDNode,
  MDString,
  MemoryAccessInst,
  type Metadata,
  StoreInst,
  type Value,
} from "sandbox-ir";
import { loopInfo } from "#analysis";
import {
  ATTRIBUTES,
  KEYWORDS,
  METADATA,
  type Treatment,
  UNLISTED_ATTRIBUTE,
  UNLISTED_METADATA,
} from "./marker-table.js";

export interface Marker {
  /** Its name in the tables. */
  readonly name: string;
  /** With its value and its place, such as `captures(none) on parameter 1`. */
  readonly text: string;
  readonly treatment: Treatment;
}

/** The markers of each call of one callee, or of each instruction with one opcode. */
export type Sites = Map<GlobalValue | string, (readonly Marker[])[]>;

export const groupOf = (inst: Instruction): GlobalValue | string =>
  (inst instanceof CallBase ? inst.calledFunction : null) ?? inst.opcode;

export const placeOf = (group: { readonly ref: string } | string): string =>
  typeof group === "string" ? `an instruction \`${group}\`` : `a call of ${group.ref}`;

export const has = (markers: readonly Marker[], { text }: Marker): boolean =>
  markers.some((marker) => marker.text === text);

export interface LoopMarkers {
  /** Only its identity may be used. */
  readonly header: Value;
  readonly name: string;
  readonly markers: readonly Marker[];
}

export interface BodyMarkers {
  readonly sites: Sites;
  /** For each instruction whose group has markers in this function, its own. */
  readonly marked: ReadonlyMap<Instruction, readonly Marker[]>;
  readonly loops: readonly LoopMarkers[];
  /** Those that a rewrite may copy to any instruction, since runs check how they are used. By text. */
  readonly anywhere: ReadonlyMap<string, Marker>;
  /** The texts of the `captures` attributes that the body is shown to keep. */
  readonly uncaptured: ReadonlySet<string>;
  readonly personality: string | null;
  readonly mayLoop: boolean;
  readonly synchronizes: boolean;
  readonly callsIndirectly: boolean;
}

const WEAKER: Readonly<Record<string, readonly string[]>> = { sspreq: ["sspstrong", "ssp"], sspstrong: ["ssp"] };
const NONE: readonly Marker[] = [];
/** Metadata can form cycles. */
const MAX_DEPTH = 8;

const nameOf = (attribute: Attribute): string => (attribute.kind === "string" ? `"${attribute.key}"` : attribute.kind);
const keyword = (name: keyof typeof KEYWORDS, text: string = name): Marker => ({
  name,
  text,
  treatment: KEYWORDS[name],
});

function setMarkers(set: AttributeSet, place: string): Marker[] {
  return [...set].flatMap((attribute): Marker[] => {
    const name = nameOf(attribute);
    const isCopyAlignment = name === "align" && (set.has("byval") || set.has("byref"));
    const treatment = isCopyAlignment ? "convention" : (ATTRIBUTES.get(name) ?? UNLISTED_ATTRIBUTE);
    const isOff = attribute.kind === "string" && attribute.value === "false" && ATTRIBUTES.has(name);
    if (treatment === "hint" || treatment === "modelled" || isOff) return [];
    const texts = [`${AttributeSet.of([attribute])}`, ...(WEAKER[name] ?? [])];
    return texts.map((text) => ({ name, text: text + place, treatment }));
  });
}

const onParameter = (index: number): string => ` on parameter ${index + 1}`;
const byList = new WeakMap<AttributeList, readonly Marker[]>();

export function attributeMarkers(list: AttributeList): readonly Marker[] {
  const markers = byList.get(list) ?? [
    ...setMarkers(list.fn, ""),
    ...setMarkers(list.ret, " on the result"),
    ...list.params.flatMap((set, i) => setMarkers(set, onParameter(i))),
  ];
  byList.set(list, markers);
  return markers;
}

/** How values are passed, as text. A call has the attributes of its callee too. */
export function conventionOf(callingConv: string, ...lists: AttributeList[]): string {
  const passing = lists.flatMap(attributeMarkers).filter(({ treatment }) => treatment === "convention");
  return [callingConv, ...new Set(passing.map(({ text }) => text).sort())].join(", ");
}

export function metadataText(node: Metadata | null, around: readonly Metadata[] = []): string {
  if (node instanceof MDString) return JSON.stringify(node.value);
  if (!(node instanceof MDNode)) return `${node?.value}`;
  if (around.includes(node) || around.length >= MAX_DEPTH) return "…";
  return `!{${node.operands.map((operand) => metadataText(operand, [...around, node])).join(", ")}}`;
}

const treatmentOf = (kind: string): Treatment => METADATA.get(kind) ?? UNLISTED_METADATA;
const metadataMarker = (name: string, text = `!${name}`): Marker => ({ name, text, treatment: treatmentOf(name) });

export function functionMarkers(fn: IRFunction): Marker[] {
  const attached = fn.metadata.filter(({ kind }) => treatmentOf(kind) !== "hint");
  return [
    ...attributeMarkers(fn.attributes),
    keyword("cc", `the calling convention ${fn.callingConv}`),
    ...(fn.gc === null ? [] : [keyword("gc", `gc "${fn.gc}"`)]),
    ...(fn.prefixData === null ? [] : [keyword("prefix", `prefix ${fn.prefixData}`)]),
    ...(fn.prologueData === null ? [] : [keyword("prologue", `prologue ${fn.prologueData}`)]),
    ...attached.map(({ kind, node }) => metadataMarker(kind, `!${kind} ${metadataText(node)}`)),
  ];
}

const firstString = (node: Metadata | null): string | null =>
  node instanceof MDNode && node.operands[0] instanceof MDString ? node.operands[0].value : null;

/** Every type that a `!tbaa` or `!tbaa.struct` node leads to. A rewrite may generalise a tag to any of them. */
function aliasTypes(tag: MDNode): Marker[] {
  const nodes = new Set([tag]);
  for (const node of nodes) for (const operand of node.operands) if (operand instanceof MDNode) nodes.add(operand);
  const names = [...nodes].flatMap((node) => firstString(node) ?? []);
  return names.map((name) => metadataMarker("tbaa", `the !tbaa type ${JSON.stringify(name)}`));
}

function loopProperties(id: MDNode): Marker[] {
  const names = id.operands.flatMap((property) => firstString(property) ?? []);
  return names.filter((name) => METADATA.has(name)).map((name) => metadataMarker(name));
}

/** Promises that only let a loop be taken to end, or that runs check or allow for. */
const HARMLESS = new Set(["fpmath", "llvm.loop.mustprogress", "nosanitize", "tbaa"]);

/** A promise of an instruction's metadata that a run may break without showing it, or null. */
export function unenforcedPromise(inst: Instruction): string | null {
  const markers = inst.metadata.flatMap(({ kind, node }) =>
    kind === "llvm.loop" ? loopProperties(node) : metadataMarker(kind),
  );
  return markers.find(({ name, treatment }) => treatment === "promise" && !HARMLESS.has(name))?.text ?? null;
}

/** Whether a pointer is only used to access memory, and passed to calls that promise the same. */
function isUncaptured(argument: Argument): boolean {
  const derived = new Set<Value>([argument]);
  for (const pointer of derived) {
    for (const user of pointer.users as Instruction[]) {
      if (["getelementptr", "phi", "select"].includes(user.opcode)) derived.add(user);
      else if (user instanceof CallBase) {
        const lists = [user.attributes, user.calledFunction?.attributes];
        const keeps = (i: number): boolean => !lists.some((list) => `${list?.param(i)}`.includes("captures(none)"));
        if (user.operands.some((operand, i) => operand === pointer && keeps(i))) return false;
      } else if (!(user instanceof MemoryAccessInst) || !user.isSimple) return false;
      else if (user instanceof StoreInst && user.valueOperand === pointer) return false;
    }
  }
  return true;
}

function callMarkers(call: CallBase): Marker[] {
  const declared = call.calledFunction === null ? NONE : attributeMarkers(call.calledFunction.attributes);
  // Runs compare the conventions.
  const markers = attributeMarkers(call.attributes).filter(
    ({ text, treatment }) => treatment !== "convention" && !declared.some((marker) => marker.text === text),
  );
  const tailKind = call instanceof CallInst ? call.tailKind : null;
  if (tailKind !== null && tailKind !== "tail") markers.push(keyword(tailKind));
  if (call.intrinsicID !== "llvm.assume")
    for (const { tag } of call.bundles) markers.push(keyword("bundle", `the operand bundle "${tag}"`));
  return markers;
}

function loopMarkers(fn: IRFunction): LoopMarkers[] {
  return loopInfo(fn).loops.map(({ header, latches }) => {
    const ids = latches.flatMap(({ terminator }) => terminator?.getMetadata("llvm.loop") ?? []);
    return { header, name: header.name, markers: ids.flatMap(loopProperties) };
  });
}

export function bodyMarkers(fn: IRFunction): BodyMarkers {
  const loops = loopMarkers(fn);
  const isParallel = loops.some(({ markers }) => markers.some(({ name }) => name === "llvm.loop.parallel_accesses"));
  const own = new Map<Instruction, readonly Marker[]>();
  const markedGroups = new Set<GlobalValue | string>();
  const sites: Sites = new Map();
  const anywhere = new Map<string, Marker>();
  const allow = (...markers: Marker[]): void => {
    for (const marker of markers) anywhere.set(marker.text, marker);
  };
  const seenTags = new Set<MDNode>();
  const passed = new Set<Value>();
  const facts = { mayLoop: false, synchronizes: false, callsIndirectly: false };
  for (const inst of fn.instructions) {
    const isCall = inst instanceof CallBase;
    const markers = isCall ? callMarkers(inst) : [];
    for (const { kind, node } of inst.metadata) {
      // An access group says nothing until a loop names it.
      const treatment = isParallel && !isCall && kind === "llvm.access.group" ? "promise" : treatmentOf(kind);
      if (kind === "llvm.loop") allow(...loopProperties(node));
      else if (kind === "tbaa" || kind === "tbaa.struct") {
        if (!seenTags.has(node)) allow(...aliasTypes(node));
        seenTags.add(node);
      } else if (treatment === "modelled-on-entry") allow(metadataMarker(kind));
      else if (treatment !== "hint" && (treatment !== "modelled" || !(isCall || inst.opcode === "load")))
        markers.push({
          name: kind,
          text: `!${kind} ${metadataText(node)}`,
          treatment: treatment === "modelled" ? "promise" : treatment,
        });
    }
    for (const flag of inst.flags) if (flag in KEYWORDS) allow(keyword(flag as keyof typeof KEYWORDS));
    if (isCall && inst.intrinsicID === "llvm.experimental.noalias.scope.decl")
      allow({ ...metadataMarker("noalias", "a declared alias scope"), treatment: "promise" });
    const group = groupOf(inst);
    if (markers.length > 0) {
      own.set(inst, markers);
      markedGroups.add(group);
    }
    if (!sites.has(group)) sites.set(group, []);
    sites.get(group)?.push(markers.length === 0 ? NONE : markers);

    passed.add(inst.parent as Value);
    facts.mayLoop ||= inst.isTerminator && inst.successors.some((block) => passed.has(block));
    facts.synchronizes ||=
      inst.opcode === "fence" || inst.isVolatile || (inst instanceof MemoryAccessInst && !inst.isSimple);
    facts.callsIndirectly ||= isCall && inst.calledFunction === null;
  }
  const uncaptured = fn.args
    .filter((arg) => arg.hasAttr("captures") && isUncaptured(arg))
    .flatMap(({ attributes, argNo }) => setMarkers(attributes, onParameter(argNo)).map(({ text }) => text));
  if (own.size > 0)
    for (const inst of fn.instructions) if (markedGroups.has(groupOf(inst)) && !own.has(inst)) own.set(inst, NONE);
  return {
    sites,
    marked: own,
    loops,
    anywhere,
    uncaptured: new Set(uncaptured),
    personality: fn.personality?.ref ?? null,
    ...facts,
  };
}
