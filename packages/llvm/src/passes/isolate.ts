// LLVM's passes see a few functions, and what they conclude must hold in the whole module. So nothing that they see
// may look local, since the uses that they do not see would then seem not to exist. And a definition that is left out
// must not look like a declaration that LLVM knows more about.

import {
  BlockAddress,
  CallBase,
  type Constant,
  GlobalAlias,
  GlobalObject,
  type GlobalValue,
  GlobalVariable,
  IRFunction,
  type Module,
} from "sandbox-ir";
import { Refusal } from "sandbox-ir/passes";
import { copyOut, type Extraction, isPartOfMeaning } from "#ir";

/** The named metadata that lists the nodes of `Extraction.metadata`, so that LLVM's output can be matched with them. */
export const ANCHORS = "sandbox.anchors";

export interface Isolation extends Extraction {
  /** For each of our block addresses, the name of a global that holds it. LLVM keeps that up to date. */
  readonly addresses: ReadonlyMap<Constant, string>;
}

/** A module for LLVM, in which every global and struct has a name. With `inlining`, direct callees have their bodies. */
export function isolate(roots: readonly IRFunction[], inlining: boolean): Isolation {
  const callees = new Set<GlobalValue>(inlining ? roots.flatMap(inlinableCallees) : []);
  const defines = (global: GlobalValue): boolean => callees.has(global) || isPartOfMeaning(global);
  const extraction = copyOut(roots[0].parent as Module, roots, { defines, debugInfo: "outline" });
  const { module, globals, structs, metadata } = extraction;

  const isRoot = new Set<GlobalValue>(roots);
  for (const [original, copy] of globals) {
    if (!isRoot.has(original)) disguise(original, copy);
    if (copy.name === "") copy.setName("sandbox.unnamed");
  }
  for (const copy of structs.values()) if (copy.name === "") copy.setName("sandbox.unnamed");
  if (metadata.size > 0) module.setNamedMetadata(ANCHORS, [...metadata.values()]);

  const addresses = new Map<Constant, string>();
  for (const root of roots) {
    const copies = (globals.get(root) as IRFunction).blocks;
    for (const [i, block] of root.blocks.entries()) {
      if (!block.hasAddressTaken) continue;
      const initializer = BlockAddress.get(copies[i]);
      const holder = GlobalVariable.create(module, "sandbox.address", initializer.type, { initializer });
      addresses.set(BlockAddress.get(block), holder.name);
    }
  }
  return { ...extraction, addresses };
}

/** What other functions may refer to inside this one. That holds only while LLVM neither changes nor drops its body. */
function exposedPart(fn: IRFunction): string | null {
  if (fn.blocks.some((block) => block.hasAddressTaken)) return "the address of a block";
  const escapes = (inst: unknown): boolean =>
    inst instanceof CallBase && inst.calledFunction?.name === "llvm.localescape";
  return fn.blocks[0]?.instructions.some(escapes) ? "a stack slot" : null;
}

function inlinableCallees(fn: IRFunction): IRFunction[] {
  const callees = new Set(fn.instructions.map((inst) => (inst instanceof CallBase ? inst.calledFunction : null)));
  return [...callees].flatMap((callee) =>
    callee === null || callee.isInterposable || callee.hasFnAttr("noinline") || exposedPart(callee) ? [] : callee,
  );
}

/** Gives a global other than the roots a form that LLVM may read, but neither change nor presume on. */
function disguise(original: GlobalValue, copy: GlobalValue): void {
  if (original.isDeclaration) return;
  if (copy instanceof GlobalObject) copy.setComdat(null);
  // LLVM may want the name for something of its own, such as a call of `puts`, which must not reach ours.
  if (original.hasLocalLinkage) copy.setName(`local.${copy.name}`);

  if (copy.isDeclaration) {
    // LLVM takes two declarations to have different addresses, unless one is weak.
    if (original.isInterposable || original.kind !== copy.kind) copy.setLinkage("extern_weak");
  } else if (copy instanceof GlobalAlias) copy.setLinkage(original.isInterposable ? "weak" : "external");
  else if (copy instanceof GlobalVariable) copy.setLinkage(isPartOfMeaning(original) ? "weak_odr" : "weak");
  else {
    const part = exposedPart(original as IRFunction);
    if (part !== null) throw new Refusal(`it uses ${part} of ${original.ref}, which LLVM could change`);
    copy.setLinkage("available_externally");
  }

  if (copy instanceof IRFunction) {
    // A `malloc` that this module defines is not the library's, and it may well call back into the module.
    copy.addFnAttr("nobuiltin");
    copy.removeFnAttr("nocallback");
    // In LLVM 22 this also rules out volatile accesses, which cannot be checked without the whole call tree.
    if (copy.parent?.llvmVersion !== 22) copy.removeFnAttr("nosync");
  }
}
