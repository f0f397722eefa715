// Everything outside function bodies that can change what a function does, as it was at one moment.

import { GlobalAlias, GlobalIFunc, type GlobalValue, GlobalVariable, IRFunction, type Module } from "sandbox-ir";

/** Texts by the name that a message gives them. No test input can vouch for a change to one of these. */
type Properties = Readonly<Record<string, string>>;

interface GlobalState {
  readonly ref: string;
  readonly isExported: boolean;
  readonly properties: Properties;
  /** It may grow, but accesses may rely on what it was. */
  readonly alignment: number;
  /** The attributes of a defined function, which tests do judge. */
  readonly attributes: string;
}

function moduleProperties({ dataLayout, targetTriple, inlineAsm }: Module): Properties {
  return { "data layout": dataLayout.text, "target triple": targetTriple, "inline assembly": inlineAsm };
}

const attributesText = ({ attributes: { fn, ret, params } }: IRFunction): string => [fn, ret, ...params].join(";");

function ownProperties(global: GlobalValue): Properties {
  if (global instanceof GlobalAlias) return { aliasee: `${global.aliasee}` };
  if (global instanceof GlobalIFunc) return { resolver: `${global.resolver}` };
  if (global instanceof GlobalVariable) {
    return {
      initializer: `${global.initializer} ${global.isExternallyInitialized}`,
      constness: `${global.isConstant}`,
      section: global.section,
    };
  }
  const fn = global as IRFunction;
  return {
    definition: `${fn.isDeclaration}`,
    attributes: fn.isDeclaration ? attributesText(fn) : "",
    "calling convention": fn.callingConv,
    personality: `${fn.personality?.ref}`,
    "garbage collector": `${fn.gc}`,
    "prefix or prologue data": `${fn.prefixData} ${fn.prologueData}`,
    section: fn.section,
  };
}

/** Printing a large initializer is slow, so a state is kept until something outside function bodies changes. */
const states = new WeakMap<GlobalValue, { readonly stamp: number; readonly state: GlobalState }>();

function stateOf(global: GlobalValue, { stamp }: Module): GlobalState {
  const known = states.get(global);
  if (known?.stamp === stamp) return known.state;
  const state = {
    ref: global.ref,
    isExported: !global.hasLocalLinkage && !global.isDeclaration,
    properties: {
      ...ownProperties(global),
      linkage: global.linkage,
      name: global.hasLocalLinkage ? "" : global.name,
      "thread-local mode": `${global.threadLocalMode}`,
      unnamed_addr: `${global.unnamedAddr}`,
    },
    alignment: global instanceof GlobalVariable ? alignmentOf(global) : 1,
    attributes: global instanceof IRFunction ? attributesText(global) : "",
  };
  states.set(global, { stamp, state });
  return state;
}

function alignmentOf({ alignment, valueType, parent }: GlobalVariable): number {
  return alignment ?? (valueType.isSized ? (parent as Module).dataLayout.getABITypeAlign(valueType) : 1);
}

const firstDifference = (before: Properties, after: Properties): string | undefined =>
  Object.keys(before).find((name) => before[name] !== after[name]);

export function globalsOf({ functions, globalVariables, aliases, ifuncs }: Module): GlobalValue[] {
  return [...functions, ...globalVariables, ...aliases, ...ifuncs];
}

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

  constructor(
    private readonly module: Module,
    globals: readonly GlobalValue[],
  ) {
    this.properties = moduleProperties(module);
    this.states = new Map(globals.map((global) => [global, stateOf(global, module)]));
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
      const after = stateOf(global, module);
      if (after.attributes !== before.attributes) reattributed.add(global);
      const property =
        after.alignment < before.alignment ? "alignment" : firstDifference(before.properties, after.properties);
      if (property === undefined) continue;
      const change = `the ${property} of ${before.ref} changed`;
      unchecked.set(global, change);
      if (before.isExported) exported.set(global, change);
    }
    const property = firstDifference(this.properties, moduleProperties(module));
    const change = property === undefined ? null : `the module's ${property} changed`;
    return { module: change, unchecked, exported, reattributed };
  }
}
