// Everything outside function bodies that can change what a function does, as it was at one moment.

import {
  Constant,
  GlobalAlias,
  GlobalIFunc,
  GlobalObject,
  GlobalValue,
  GlobalVariable,
  IRFunction,
  type Module,
  type Value,
} from "sandbox-ir";
import { MetadataState } from "./metadata-state.js";

/** Texts by the name that a message gives them. No test input can vouch for a change to one of these. */
type Properties = Readonly<Record<string, string>>;

interface GlobalState {
  readonly ref: string;
  readonly isExported: boolean;
  readonly properties: Properties;
  /** It may grow, but accesses may rely on what it was. */
  readonly alignment: number;
  /** The attributes and personality of a defined function, which the tester does judge. */
  readonly attributes: string;
}

function moduleProperties({ dataLayout, targetTriple, inlineAsmBlocks, llvmVersion }: Module): Properties {
  return {
    "LLVM version": `${llvmVersion}`,
    "data layout": dataLayout.text,
    "target triple": targetTriple,
    "inline assembly": JSON.stringify(inlineAsmBlocks),
  };
}

const attributesText = ({ attributes: { fn, ret, params } }: IRFunction): string => [fn, ret, ...params].join(";");

/** Constants are compared by id, since their text changes with the names of internal globals. */
function ownProperties(global: GlobalValue): Properties {
  if (global instanceof GlobalAlias) return { aliasee: `${global.aliasee.id}` };
  if (global instanceof GlobalIFunc) return { resolver: `${global.resolver.id}` };
  if (global instanceof GlobalVariable) {
    return {
      initializer: `${global.initializer?.id} ${global.isExternallyInitialized}`,
      constness: `${global.isConstant}`,
      "code model": `${global.codeModel}`,
      attributes: `${global.attributes} ${global.sanitizerFlags}`,
    };
  }
  const fn = global as IRFunction;
  return {
    definition: `${fn.isDeclaration}`,
    attributes: fn.isDeclaration ? attributesText(fn) : "",
    "calling convention": fn.callingConv,
    "garbage collector": `${fn.gc}`,
    "prefix or prologue data": `${fn.prefixData?.id} ${fn.prologueData?.id}`,
  };
}

function linkerProperties(global: GlobalValue): Properties {
  const object = global instanceof GlobalObject ? global : null;
  return {
    linkage: global.linkage,
    name: global.hasLocalLinkage ? "" : global.name,
    visibility: `${global.visibility} ${global.dllStorage} ${global.isDSOLocal}`,
    "thread-local mode": `${global.threadLocalMode}`,
    unnamed_addr: `${global.unnamedAddr}`,
    partition: global.partition,
    section: object?.section ?? "",
    comdat: JSON.stringify(object?.comdat ?? null),
  };
}

function stateOf(global: GlobalValue): GlobalState {
  return {
    ref: global.ref,
    isExported: !global.hasLocalLinkage && !global.isDeclaration,
    properties: { ...ownProperties(global), ...linkerProperties(global) },
    alignment: alignmentOf(global),
    attributes: global instanceof IRFunction ? `${attributesText(global)} ${global.personality?.id}` : "",
  };
}

function alignmentOf(global: GlobalValue): number {
  if (!(global instanceof GlobalObject)) return 1;
  const { alignment, valueType, parent } = global;
  return alignment ?? (valueType.isSized ? (parent as Module).dataLayout.getABITypeAlign(valueType) : 1);
}

/** The linker or the loader acts on these, as on `llvm.global_ctors`, though no code names them. */
function actsByItself(global: GlobalValue): boolean {
  return global instanceof GlobalVariable && (global.name.startsWith("llvm.") || global.section !== "");
}

/** Whether an initializer or an alias holds a value's address, through which other modules may reach it. */
function isHeldByGlobal(value: Value): boolean {
  return value.users.some((user) => user instanceof GlobalValue || (user instanceof Constant && isHeldByGlobal(user)));
}

const firstDifference = (before: Properties, after: Properties): string | undefined =>
  Object.keys(before).find((name) => before[name] !== after[name]);

/** What has changed since a `Surroundings` was taken. */
export interface Changes {
  /** A change to the whole module, such as to its data layout. */
  readonly module: string | null;
  /** The changes that tests cannot vouch for, in words. */
  readonly unchecked: ReadonlyMap<GlobalValue, string>;
  /** Those of them that other modules can see. */
  readonly exported: ReadonlyMap<GlobalValue, string>;
  /** The defined functions whose attributes changed. */
  readonly reattributed: ReadonlySet<GlobalValue>;
}

export class Surroundings {
  private readonly properties: Properties;
  private readonly states: ReadonlyMap<GlobalValue, GlobalState>;
  private readonly metadata: MetadataState;
  private readonly stamp: number;

  constructor(
    private readonly module: Module,
    globals: readonly GlobalValue[],
  ) {
    this.properties = moduleProperties(module);
    this.states = new Map(globals.map((global) => [global, stateOf(global)]));
    this.metadata = new MetadataState(module, globals);
    this.stamp = module.stamp;
  }

  changes(): Changes {
    const { module } = this;
    const unchecked = new Map<GlobalValue, string>();
    const exported = new Map<GlobalValue, string>();
    const reattributed = new Set<GlobalValue>();
    for (const [global, before] of this.states) {
      if (global.parent !== module) {
        const mayBeDropped = /^(linkonce|available_externally)/.test(before.properties.linkage);
        if (before.isExported && !mayBeDropped) exported.set(global, `${before.ref} was exported, and is gone`);
        continue;
      }
      const after = stateOf(global);
      if (after.attributes !== before.attributes) reattributed.add(global);
      let property = firstDifference(before.properties, after.properties);
      if (after.alignment < before.alignment) property = "alignment";
      if (this.metadata.hasOtherAttachments(global)) property = "metadata";
      if (property === undefined) continue;
      const change = `the ${property} of ${before.ref} changed`;
      unchecked.set(global, change);
      if (before.isExported || actsByItself(global) || isHeldByGlobal(global)) exported.set(global, change);
    }
    for (const global of module.stamp === this.stamp ? [] : module.globalVariables) {
      if (actsByItself(global) && !this.states.has(global))
        exported.set(global, `${global.ref} is new, and the linker may act on it`);
    }
    const property = firstDifference(this.properties, moduleProperties(module)) ?? this.metadata.change();
    const change = property === undefined ? null : `the module's ${property} changed`;
    return { module: change, unchecked, exported, reattributed };
  }
}
