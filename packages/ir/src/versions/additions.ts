// The table of what LLVM 23 added to LLVM 22, and how to find each addition in a module. The parser takes the text's
// version from it, the verifier holds a module to its version with it, and convert.ts decides from it what to refuse.

import type { Attribute } from "../attributes/attribute.js";
import type { AttributeList } from "../attributes/attribute-list.js";
import type { AttributeSet } from "../attributes/attribute-set.js";
import { CONSTANT, GLOBAL, type Node } from "../core/node.js";
import { type AtomicData, callData, gepData, globalData, isCall, moduleData } from "../core/payloads.js";
import { ELEMENTWISE, FAST } from "../instructions/flags.js";
import { isNewIntrinsic } from "../intrinsics/revisions.js";
import type { MDNode, MDNodeKind } from "../metadata/metadata.js";
import type { TargetExtType } from "../types/target-type.js";
import type { Type } from "../types/type.js";

export interface Addition {
  /** The subject of a sentence. */
  readonly what: string;
  /** What writing for LLVM 22 does with it. */
  readonly for22: "respelled" | "dropped" | "refused";
}

const respelled = (what: string): Addition => ({ what, for22: "respelled" });
const dropped = (what: string): Addition => ({ what, for22: "dropped" });
const refused = (what: string): Addition => ({ what, for22: "refused" });

export const ADDITIONS = {
  floatLiteral: respelled("this way of writing a floating-point number"),
  targetMemory: respelled("the location target_mem"),
  denormal_fpenv: respelled("the attribute denormal_fpenv"),
  nooutline: respelled("the attribute nooutline"),
  asmBlock: respelled("a module asm with several strings"),
  hipName: respelled("DW_LNAME_HIP"),
  zeroNull: respelled("the data layout's flag 'z'"),

  flatten: dropped("the attribute flatten"),
  deadBytes: dropped("dead_on_return with a size"),
  prefalign: dropped("prefalign"),
  conversionFlags: dropped("a fast-math flag on sitofp or uitofp"),
  // LLVM 22 assembles with the features of the whole module, and reports an instruction that they lack.
  asmProperties: dropped("a module asm with properties"),
  typePlace: dropped("a basic type's scope, file or line"),
  dialect: dropped("a compile unit's dialect"),

  byteType: refused("the byte type"),
  noipa: refused("the attribute noipa"),
  numberAtomic: refused("atomicrmw with fmaximumnum or fminimumnum"),
  elementwise: refused("atomicrmw elementwise"),
  vectorAtomic: refused("atomicrmw on a vector of integers"),
  onesNull: refused("the data layout's flag 'o'"),
  elementAligned: refused("the data layout's item 've'"),
  resultElement: refused("elementtype on a result"),
  intrinsic: refused("this intrinsic"),

  // LLVM 22 reads these without knowing them, so they say nothing about a text's version.
  wasmReference: refused("a WebAssembly reference as a target type"),
  amdgpuTriple: refused("the architecture amdgpu"),
} as const satisfies Record<string, Addition>;

export const NEW_DI_FIELDS: Partial<Record<MDNodeKind, Readonly<Record<string, Addition>>>> = {
  DIBasicType: { scope: ADDITIONS.typePlace, file: ADDITIONS.typePlace, line: ADDITIONS.typePlace },
  DIFixedPointType: { scope: ADDITIONS.typePlace, file: ADDITIONS.typePlace, line: ADDITIONS.typePlace },
  DICompileUnit: { dialect: ADDITIONS.dialect },
};

/** The bundles that LLVM 23 still allows on `llvm.assume`. */
export const ASSUME_BUNDLES =
  "align cold dereferenceable dereferenceable_or_null ignore nonnull noundef separate_storage".split(" ");

const NONE: readonly Addition[] = [];

export function attributeAddition(attribute: Attribute): Addition | null {
  switch (attribute.kind) {
    case "denormal_fpenv":
    case "nooutline":
    case "flatten":
    case "noipa":
      return ADDITIONS[attribute.kind];
    case "dead_on_return":
      return "bytes" in attribute ? ADDITIONS.deadBytes : null;
    default:
      return null;
  }
}

export function layoutAdditions(layout: string): Addition[] {
  return layout.split("-").flatMap((item) => {
    if (item === "ve") return ADDITIONS.elementAligned;
    if (/^p[a-z]*o/.test(item)) return ADDITIONS.onesNull;
    return /^p[a-z]*z/.test(item) ? ADDITIONS.zeroNull : [];
  });
}

/** What an instruction's opcode and flags need, leaving aside new types and its attributes. */
export function operationAddition({ op, type, flags, data }: Node): Addition | null {
  if (op.format === "cast") return (flags & FAST) === 0 || op.float ? null : ADDITIONS.conversionFlags;
  if (op.format !== "atomicrmw") return null;
  if ((flags & ELEMENTWISE) !== 0) return ADDITIONS.elementwise;
  if (type.isVector && type.isIntOrIntVector) return ADDITIONS.vectorAtomic;
  const { operation } = data as AtomicData;
  return operation === "fmaximumnum" || operation === "fminimumnum" ? ADDITIONS.numberAtomic : null;
}

export function debugAddition(node: MDNode): Addition | null {
  const fields = NEW_DI_FIELDS[node.form];
  return fields === undefined ? null : (Object.entries(fields).find(([name]) => node.raw(name))?.[1] ?? null);
}

export function moduleAdditions(module: Node): Addition[] {
  const { dataLayout, asm } = moduleData(module);
  const hasProperties = asm.some(({ targetFeatures, targetCPU }) => targetFeatures !== "" || targetCPU !== "");
  return [...layoutAdditions(dataLayout.text), ...(hasProperties ? [ADDITIONS.asmProperties] : [])];
}

/** Finds the additions in globals and instructions. It examines once what they share. */
export class AdditionFinder {
  private readonly known = new Map<Type | Node | AttributeList | AttributeSet, readonly Addition[]>();

  /** Those in a node itself, without its children. */
  in(node: Node): readonly Addition[] {
    let found = NONE;
    if ((node.state & GLOBAL) !== 0) found = this.inGlobal(node);
    else if (isCall(node)) found = this.inAttributes(callData(node).attributes);
    else {
      const addition = operationAddition(node);
      if (addition !== null) found = [addition];
    }
    return node.graph.types.hasNewKinds ? [...found, ...this.inTypesOf(node)] : found;
  }

  inConstant(value: Node): readonly Addition[] {
    if (!value.graph.types.hasNewKinds) return NONE;
    const isCompound = (value.state & (CONSTANT | GLOBAL)) === CONSTANT;
    return isCompound ? this.once(value, () => this.inTypesOf(value)) : this.inType(value.type);
  }

  private inGlobal(global: Node): readonly Addition[] {
    const { attributes, variableAttributes, preferredAlignment } = globalData(global);
    const found = this.inAttributes(attributes).slice();
    if (variableAttributes.size > 0) found.push(...onVariable(variableAttributes));
    if (preferredAlignment !== null) found.push(ADDITIONS.prefalign);
    if (global.kind === "function" && isNewIntrinsic(global.name)) found.push(ADDITIONS.intrinsic);
    return found;
  }

  private inAttributes(list: AttributeList): readonly Addition[] {
    return this.known.get(list) ?? this.once(list, () => this.searchAttributes(list));
  }

  private searchAttributes({ fn, ret, params }: AttributeList): readonly Addition[] {
    const found = params.reduce((all, set) => all.concat(this.inSet(set)), this.inSet(fn));
    return ret.has("elementtype") ? [...found, ADDITIONS.resultElement] : found;
  }

  private inSet(set: AttributeSet): readonly Addition[] {
    return (
      this.known.get(set) ??
      this.once(set, () =>
        [...set].flatMap((each) => attributeAddition(each) ?? ("type" in each ? this.inType(each.type) : [])),
      )
    );
  }

  private inTypesOf(node: Node): readonly Addition[] {
    const types = [node.type];
    if ((node.state & GLOBAL) !== 0) types.push(globalData(node).valueType);
    else if (node.op.format === "getelementptr") types.push(gepData(node).sourceType);
    else if (node.op.format === "alloca") types.push(node.data as Type);
    return [
      ...types.flatMap((type) => this.inType(type)),
      ...node.operands.flatMap(({ value }) => this.inConstant(value)),
    ];
  }

  private inType(root: Type): readonly Addition[] {
    if (!root.context.graph.types.hasNewKinds) return NONE;
    return this.once(root, () => {
      // A set that grows while it is read, since named structs may nest deeper than the stack.
      const types = new Set([root]);
      for (const type of types) if (this.known.get(type)?.length !== 0) for (const part of type.parts) types.add(part);
      const found = [...types].flatMap((type) => typeAddition(type) ?? []);
      if (found.length === 0) for (const type of types) this.known.set(type, NONE);
      return found;
    });
  }

  private once(key: Type | Node | AttributeList | AttributeSet, find: () => readonly Addition[]): readonly Addition[] {
    const found = this.known.get(key) ?? withoutRepeats(find());
    this.known.set(key, found);
    return found;
  }
}

const withoutRepeats = (found: readonly Addition[]): readonly Addition[] =>
  found.length === 0 ? NONE : [...new Set(found)];

function onVariable(attributes: AttributeSet): Addition[] {
  const additions = [...attributes].flatMap((attribute) => attributeAddition(attribute) ?? []);
  return additions.map(({ what }) => refused(`${what} on a variable`));
}

function typeAddition(type: Type): Addition | null {
  if (type.kind === "byte") return ADDITIONS.byteType;
  return type.kind === "target" && (type as TargetExtType).name.startsWith("wasm.") ? ADDITIONS.wasmReference : null;
}
