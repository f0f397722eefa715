// Matches what LLVM printed with our module, and takes over the new bodies.

import {
  type Constant,
  ConstantInt,
  ConstantStruct,
  type GlobalValue,
  GlobalVariable,
  IRFunction,
  type MDNode,
  type Module,
  type StructType,
} from "sandbox-ir";
import { Refusal } from "sandbox-ir/passes";
import { Importer } from "#ir";
import { dialectOf, findTool } from "../tools.js";
import { ANCHORS, type Isolation } from "./isolate.js";
import { restoreAttributes } from "./restore-attributes.js";

/** Returns the functions that changed. A `Refusal` comes before any edit. */
export function bringBack(roots: readonly IRFunction[], isolation: Isolation, result: Module): IRFunction[] {
  const module = roots[0].parent as Module;
  const functions = roots.map((root) => {
    const fn = result.getFunction(isolation.globals.get(root)?.name as string);
    if (fn === null || fn.isDeclaration) throw new Refusal(`LLVM removed ${root.ref}`);
    return fn;
  });
  const globals = matchGlobals(module, isolation, result);
  const metadata = matchMetadata(isolation, result);
  const structs = new Map<StructType, StructType>();
  for (const [ours, { name }] of isolation.structs) {
    const theirs = result.context.getStructByName(name);
    if (theirs !== null) structs.set(theirs, ours);
  }
  // Only a name tells which struct is which. The text is printed only if one is missing.
  if (structs.size < isolation.structs.size && /^%\d+ = type /m.test(`${result}`))
    throw new Refusal("LLVM took away the names of the structs");
  const addresses = new Map<Constant, Constant>();
  for (const [ours, name] of isolation.addresses) {
    const theirs = result.getGlobalVariable(name)?.initializer;
    if (!theirs) throw new Refusal(`LLVM lost track of ${ours}`);
    addresses.set(ours, theirs);
  }

  if (dialectOf(findTool("opt")) < module.llvmVersion)
    for (const [i, root] of roots.entries()) restoreAttributes(root, functions[i]);

  const constants = [...isolation.globals.keys()].filter((global) => isPrivateConstant(global) && global.hasUses);
  return module.context.tracker.atomically(() => {
    const changed = new Importer(module, { globals, structs, metadata }).replaceBodies(functions, addresses);
    // A table that one attempt made and the next one dropped would otherwise stay in the object file.
    for (const constant of constants) if (!constant.hasUses) constant.eraseFromParent();
    return changed;
  });
}

function matchGlobals(
  module: Module,
  { globals, addresses }: Isolation,
  result: Module,
): Map<GlobalValue, GlobalValue> {
  const sent = new Map([...globals].map(([ours, copy]) => [copy.name, { ours, copy }]));
  const holders = new Set(addresses.values());
  const matches = new Map<GlobalValue, GlobalValue>();
  for (const theirs of result.globals) {
    const known = sent.get(theirs.name);
    if (known !== undefined) {
      if (interfaceOf(theirs) !== interfaceOf(known.copy))
        throw new Refusal(`LLVM changed the type or linkage of ${known.ours.ref}, which other code may rely on`);
      if (theirs instanceof GlobalVariable && fieldsOf(theirs) !== fieldsOf(known.copy as GlobalVariable))
        throw new Refusal(`LLVM changed the value of ${known.ours.ref}, which other code may rely on`);
      matches.set(theirs, known.ours);
    } else if (theirs.isDeclaration) checkNameIsFree(module, theirs);
    else if (theirs.hasLocalLinkage) {
      const twin = isPrivateConstant(theirs) ? findTwin(module, theirs) : undefined;
      if (twin !== undefined) matches.set(theirs, twin);
    } else if (!holders.has(theirs.name))
      throw new Refusal(`LLVM defined ${theirs.ref} for the whole module, which one function cannot bring along`);
  }
  return matches;
}

/** What the code that LLVM did not see assumes about a global. */
function interfaceOf(global: GlobalValue): string {
  // A default pipeline drops the bodies that were there to be inlined.
  const linkage = global.linkage === "available_externally" ? "external" : global.linkage;
  const own = global instanceof IRFunction ? global.callingConv : global instanceof GlobalVariable && global.isConstant;
  return [global.kind, global.type, global.valueType, linkage, own].join();
}

/**
 * The numbers in a struct, where passes record such things as an async coroutine's frame size or a kernel's mode.
 * Addresses are left out, since LLVM respells them.
 */
function fieldsOf({ initializer }: GlobalVariable): string {
  const numbersIn = (value: unknown): string =>
    value instanceof ConstantStruct
      ? `{${value.operands.map(numbersIn)}}`
      : value instanceof ConstantInt
        ? `${value}`
        : "";
  return numbersIn(initializer);
}

/** A library function that LLVM has begun to call must be the one that the name means in our module. */
function checkNameIsFree(module: Module, declaration: GlobalValue): void {
  const ours = module.getNamedValue(declaration.name);
  if (ours === null || !declaration.hasUses) return;
  const isAlike =
    ours.kind === declaration.kind &&
    `${ours.type} ${ours.valueType}` === `${declaration.type} ${declaration.valueType}` &&
    (ours as IRFunction).callingConv === (declaration as IRFunction).callingConv;
  // A definition here could even be what calls the function: `calloc`, written with `malloc` and `memset`.
  if (!isAlike || !ours.isDeclaration)
    throw new Refusal(`LLVM would use the library's ${declaration.ref}, and this module has one of its own`);
}

function isPrivateConstant(global: GlobalValue): global is GlobalVariable {
  return (
    global instanceof GlobalVariable &&
    global.linkage === "private" &&
    global.unnamedAddr === "unnamed_addr" &&
    global.isConstant &&
    global.hasDefinitiveInitializer &&
    global.section === "" &&
    global.comdat === null &&
    global.threadLocalMode === null
  );
}

/** A table or a string of ours with the same contents. */
function findTwin(module: Module, theirs: GlobalVariable): GlobalVariable | undefined {
  const shapeOf = ({ type, valueType, alignment }: GlobalVariable): string => [type, valueType, alignment].join();
  const [shape, contents] = [shapeOf(theirs), `${theirs.initializer}`];
  // Names of globals and structs mean other things in the two modules.
  if (contents.includes("@") || shape.includes("%")) return undefined;
  return module.globalVariables.find(
    (ours) => isPrivateConstant(ours) && shapeOf(ours) === shape && `${ours.initializer}` === contents,
  );
}

function matchMetadata({ module: sent, metadata }: Isolation, result: Module): Map<MDNode, MDNode> {
  const anchors = result.getNamedMetadata(ANCHORS);
  const unitsOf = (module: Module): number => module.getNamedMetadata("llvm.dbg.cu").length;
  if (anchors.length !== metadata.size || unitsOf(result) > unitsOf(sent))
    throw new Refusal("LLVM changed the metadata of the whole module");
  return new Map([...metadata.keys()].map((ours, i) => [anchors[i], ours]));
}
