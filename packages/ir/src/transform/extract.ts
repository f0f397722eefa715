// Copies some functions and what they refer to into a module of their own, in a context of its own.

import { Context } from "../context.js";
import { newModule } from "../core/build.js";
import { DATA } from "../core/changes.js";
import { partsOf } from "../core/dependents.js";
import { move, setField } from "../core/edits.js";
import { childrenOf, GLOBAL, type GlobalKind, handleOf, type Node } from "../core/node.js";
import {
  calleeOf,
  type GlobalData,
  globalData,
  isCall,
  isDeclaration,
  type Linkage,
  moduleData,
} from "../core/payloads.js";
import { MDNode, type Stored } from "../metadata/metadata.js";
import type { StructType } from "../types/struct-type.js";
import { fail, nodeOf, usableAs } from "../values/checks.js";
import { IRFunction } from "../values/function.js";
import type { GlobalValue } from "../values/global-value.js";
import { GlobalVariable } from "../values/global-variable.js";
import type { Module } from "../values/module.js";
import type { Contents } from "./metadata-copier.js";
import { ModuleCopier } from "./module-copier.js";

export interface ExtractOptions {
  /** Defines all that the functions lead to: their callees, the variables that those use, and so on. */
  readonly recursive?: boolean;
}

/**
 * Copies functions of one module into a new module and context, with the types, metadata and constants that they
 * need. Other functions and variables are declared. The functions get a linkage that no pass may discard or change.
 */
export function extract(functions: IRFunction | Iterable<IRFunction>, options: ExtractOptions = {}): Module {
  const roots = checkFunctions(functions);
  const defines = options.recursive ? () => true : isPartOfMeaning;
  const source = roots[0].parent as Module;
  const { module, globals } = copyOut(source, roots, { defines, debugInfo: "all" });
  for (const original of childrenOf(source.node)) {
    const copy = globals.get(handleOf(original));
    if (copy !== undefined) move(copy.node, module.node);
  }
  return module;
}

/** One or more definitions from one module. */
export function checkFunctions(functions: IRFunction | Iterable<IRFunction>): IRFunction[] {
  const isList =
    !(functions instanceof IRFunction) && typeof functions === "object" && Symbol.iterator in (functions ?? {});
  const list = isList ? [...new Set(functions)] : [functions as IRFunction];
  if (list.length === 0) fail("expected at least one function");
  for (const fn of list) {
    usableAs(nodeOf(list[0]).graph, fn, "function");
    if (fn.isDeclaration) fail(`${fn.ref} is only declared, so it has no body`);
    if (fn.parent !== list[0].parent) fail(`${list[0].ref} and ${fn.ref} are in different modules`);
  }
  return list;
}

/** Constants, and aliases of variables: declared, an alias would seem to be other memory than its variable. */
export function isPartOfMeaning(global: GlobalValue): boolean {
  if (global instanceof GlobalVariable) return global.isConstant && global.hasDefinitiveInitializer;
  const reached = new Set([global.node]);
  for (const node of reached) if (node.kind === "alias") for (const each of globalsIn(node)) reached.add(each);
  return [...reached].some(({ kind }) => kind === "variable");
}

/** The globals in the first operand, such as an alias's target. */
const globalsIn = (user: Node): Node[] => partsOf(user.operands[0].value).filter(({ state }) => state & GLOBAL);

export interface CopyRules {
  /** Whether a definition is copied, or only declared. One that is aliased, or holds a block or a slot in use, is copied anyway. */
  defines(global: GlobalValue): boolean;
  /** `outline` leaves out the members of types, which no pass reads and which are most of it. */
  readonly debugInfo: "all" | "outline" | "none";
}

/** A new module, and the copy in it of each original. */
export interface Extraction {
  readonly module: Module;
  readonly globals: ReadonlyMap<GlobalValue, GlobalValue>;
  readonly structs: ReadonlyMap<StructType, StructType>;
  /** Only the nodes that their contents do not identify. */
  readonly metadata: ReadonlyMap<MDNode, MDNode>;
}

/** It takes time in step with what it copies, not with the module. */
export function copyOut(source: Module, roots: readonly IRFunction[], rules: CopyRules): Extraction {
  const extractor = new Extractor(source.node, rules);
  extractor.run(roots.map(({ node }) => node));
  const { globals, types, metadata } = extractor;
  const structs = [...types].filter(([type]) => type.kind === "struct" && !(type as StructType).isLiteral);
  return {
    module: handleOf(extractor.module),
    globals: new Map(globals.map((node) => [handleOf(node), handleOf(extractor.value(node))])),
    structs: new Map(structs as [StructType, StructType][]),
    metadata: new Map(metadata.identified.map((node) => [node, metadata.node(node)])),
  };
}

/** For each linkage that lets a pass drop a function or rewrite its signature, the nearest that does not. */
const LASTING: Partial<Record<Linkage, Linkage>> = {
  private: "external",
  internal: "external",
  linkonce: "weak",
  linkonce_odr: "weak_odr",
  available_externally: "weak_odr",
};

const UNITS = "llvm.dbg.cu";
/** A unit lists what the whole file has. */
const UNIT_LISTS = ["enums", "retainedTypes", "globals", "imports", "macros"];
const TYPE_DETAILS = ["elements", "vtableHolder", "templateParams", "identifier", "discriminator", "specification"];

function without({ values, schema }: MDNode, fields: readonly string[]): Stored[] {
  return values.map((value, i) => (fields.includes(schema?.fields[i].name as string) ? null : value));
}

function declarationOf(data: GlobalData): GlobalData {
  return { ...data, linkage: "external", comdat: null, dllStorage: null };
}

class Extractor extends ModuleCopier {
  /** The originals, in the order in which they were met. */
  readonly globals: Node[] = [];
  private readonly defined = new Set<Node>();

  constructor(
    private readonly source: Node,
    private readonly rules: CopyRules,
  ) {
    super(newModule(new Context().graph, source.name));
    this.module.data = { ...moduleData(source), namedMetadata: new Map(), source: null };
    this.module.graph.constants.admitLayout(moduleData(source).dataLayout);
  }

  run(roots: readonly Node[]): void {
    for (const root of roots) this.defined.add(root);
    // Bodies lead to globals, and the attachments of globals to more of both.
    const pending = this.defined.values();
    let [bodies, attached] = [0, 0];
    while (bodies < this.defined.size || attached < this.globals.length) {
      if (bodies < this.defined.size) {
        this.define(pending.next().value as Node);
        bodies++;
      } else this.attach(this.globals[attached++]);
    }
    for (const global of this.globals) {
      const copy = this.value(global);
      if (!this.defined.has(global) && !isDeclaration(global)) setField(copy, DATA, declarationOf(globalData(copy)));
    }
    for (const root of roots) {
      const copy = handleOf<IRFunction>(this.value(root));
      copy.setLinkage(LASTING[copy.linkage] ?? copy.linkage);
    }
    this.copyNamedMetadata();
  }

  protected override get keepsDebugInfo(): boolean {
    return this.rules.debugInfo !== "none";
  }

  protected override counterpart(global: Node): Node {
    this.globals.push(global);
    if (!isDeclaration(global) && this.rules.defines(handleOf(global))) this.defined.add(global);
    const data = globalData(global);
    if (global.kind === "function" || global.kind === "variable") return this.addGlobal(global, global.kind, data);
    if (!this.defined.has(global))
      return this.addGlobal(global, data.valueType.kind === "function" ? "function" : "variable", data);
    for (const target of globalsIn(global)) this.defined.add(target);
    return this.addGlobal(global, global.kind as GlobalKind, data);
  }

  protected override define(original: Node): void {
    super.define(original);
    if (original.kind !== "function") return;
    // An SEH filter reaches into its parent's frame, which only a definition has.
    for (const block of childrenOf(original)) {
      for (const node of childrenOf(block)) {
        if (node.kind !== "instruction" || !isCall(node) || calleeOf(node).name !== "llvm.localrecover") continue;
        for (const parent of globalsIn(node)) if (!isDeclaration(parent)) this.needsBody(parent);
      }
    }
  }

  protected override needsBody(fn: Node): void {
    this.defined.add(fn);
  }

  protected override contentsOf(node: MDNode): Contents {
    const { debugInfo } = this.rules;
    if (node.form === "DICompileUnit") return { values: without(node, UNIT_LISTS), distinct: true };
    if (debugInfo === "outline" && node.form === "DICompositeType" && node.getField("tag") !== "DW_TAG_array_type")
      return { values: without(node, TYPE_DETAILS), distinct: true };
    if (debugInfo !== "none") return node;
    const values = node.values.filter((value) => !(value instanceof MDNode) || value.form === "tuple");
    return { values, distinct: node.distinct };
  }

  private attach(global: Node): void {
    const isWhole = this.defined.has(global) || isDeclaration(global);
    const kept = global.attachments?.filter(({ kind }) => isWhole || (kind !== "dbg" && kind !== "prof"));
    this.setAttachments(this.value(global), kept ?? null);
  }

  private copyNamedMetadata(): void {
    const module = handleOf<Module>(this.module);
    for (const [name, nodes] of moduleData(this.source).namedMetadata) {
      const kept = nodes.filter((node) =>
        name === UNITS ? this.metadata.copies.has(node) : this.isSelfContained(node),
      );
      if (kept.length === 0) continue;
      module.setNamedMetadata(name, this.data(kept));
      if (name === UNITS && this.rules.debugInfo === "all") for (const unit of kept) this.listVariables(unit);
    }
  }

  /** Whether copying a node would bring in no debug info and no more globals. */
  private isSelfContained(root: MDNode): boolean {
    const reached = new Set<Stored>([root]);
    for (const value of reached) {
      if (typeof value !== "object" || value === null || value.kind === "string") continue;
      if (value instanceof MDNode) {
        if (value.form !== "tuple") return false;
        for (const operand of value.values) reached.add(operand);
      } else {
        const isMissing = (part: Node): boolean =>
          ((part.state & GLOBAL) !== 0 || part.kind === "block") && !this.values.has(part);
        if (partsOf(value.target).some(isMissing)) return false;
      }
    }
    return true;
  }

  /** A debugger finds a variable only through its unit. */
  private listVariables(unit: MDNode): void {
    const listed = (unit.raw("globals") as MDNode | null)?.values ?? [];
    const copies = listed.flatMap((node) => this.metadata.copies.get(node as MDNode) ?? []);
    if (copies.length > 0) this.metadata.node(unit).setField("globals", MDNode.get(this.graph.context, copies));
  }
}
