// What all globals have in common, and the rules of variables, aliases and ifuncs.

import { isNullValue } from "../core/constant-pool.js";
import { GLOBAL, type Node, operandsOf } from "../core/node.js";
import {
  type GlobalData,
  globalData,
  hasLocalLinkage,
  isDeclaration,
  isImplicitlyDsoLocal,
  signatureOf,
} from "../core/payloads.js";
import { lookupName } from "../core/scope.js";
import type { MDNode } from "../metadata/metadata.js";
import { describe, refText } from "../text/print.js";
import type { Type } from "../types/type.js";
import { attachmentsNamed, constantOf, itemsOf } from "./metadata-queries.js";
import { constantProblem } from "./operands.js";
import { isInterposable, operand, targetTypesIn, underlying } from "./queries.js";
import { rangesProblem } from "./ranges.js";
import { firstReason, need, type Reason, type Run } from "./run.js";

/** Whether this module emits no definition for it. */
const isDefinedElsewhere = (global: Node): boolean =>
  isDeclaration(global) || globalData(global).linkage === "available_externally";

export function checkGlobal(run: Run, global: Node): void {
  const data = globalData(global);
  for (const { value } of global.operands) run.check(global, constantProblem(run, value, global));
  const reasons = [
    linkageProblem(global, data),
    storageProblem(global, data),
    data.comdat === null ? null : comdatProblem(run, global, data.comdat.name),
    global.attachments === null ? null : attachmentsProblem(run, global),
    global.kind === "variable"
      ? (variableProblem(run, global, data) ?? reservedVariableProblem(run, global, data))
      : null,
    global.kind === "alias" ? aliasProblem(run, global) : null,
    global.kind === "ifunc" ? ifuncProblem(global) : null,
  ];
  for (const reason of reasons) if (reason !== null) run.add(global, `${refText(global)} ${reason}`);
}

function linkageProblem(global: Node, { linkage, valueType }: GlobalData): Reason {
  const { kind } = global;
  if (isDeclaration(global))
    return linkage === "external" || linkage === "extern_weak" ? null : `is only declared, so it cannot be ${linkage}`;
  if (linkage === "appending")
    return need(kind === "variable" && valueType.kind === "array", "cannot be appending, which is only for arrays");
  if (linkage === "common") return need(kind === "variable", "cannot be common, which is only for variables");
  if (linkage === "extern_weak") return "is defined, so it cannot be extern_weak";
  return need(
    kind !== "ifunc" || linkage !== "available_externally",
    "is an ifunc, so it cannot be available_externally",
  );
}

function storageProblem(global: Node, data: GlobalData): Reason {
  const { dllStorage, visibility, linkage } = data;
  if (hasLocalLinkage(data) && (visibility !== "default" || dllStorage !== null))
    return `is ${linkage}, so it cannot be ${dllStorage ?? visibility}`;
  if (dllStorage === "dllexport") return need(visibility !== "hidden", "cannot be both dllexport and hidden");
  if (dllStorage === null) return null;
  return (
    need(visibility === "default", `cannot be both dllimport and ${visibility}`) ??
    need(!data.dsoLocal && !isImplicitlyDsoLocal(data), "cannot be both dllimport and dso_local") ??
    need(isDefinedElsewhere(global), "is dllimport, so it must be a declaration or available_externally")
  );
}

function isCoff(triple: string): boolean {
  return /^[^-]*-[^-]*-(windows|win32|uefi|[^-]*-.*coff$)/.test(triple) && !/(elf|macho|xcoff)$/.test(triple);
}

function comdatProblem(run: Run, global: Node, name: string): Reason {
  if (isDefinedElsewhere(global)) return "is not defined here, so it cannot be in a comdat";
  const key = run.module !== null && run.once(isCoff, run.triple) ? lookupName(run.module, name) : null;
  return need(
    key === null || globalData(key).linkage !== "private",
    "is in a comdat that is named after a private global, which COFF cannot express",
  );
}

function attachmentsProblem(run: Run, global: Node): Reason {
  const [associated] = attachmentsNamed(global, "associated");
  const [absolute] = attachmentsNamed(global, "absolute_symbol");
  const references = attachmentsNamed(global, "implicit.ref");
  const bounds = absolute && rangesProblem(absolute, run.layout.getIntPtrType(global.type), true);
  if (bounds) return `has an invalid !absolute_symbol: ${bounds}`;
  if (associated !== undefined && !namesOtherPointer(associated, global))
    return "needs one pointer, other than itself, in !associated";
  return need(
    references.every((reference) => namesOtherPointer(reference, global) && !isDeclaration(global)),
    "needs a definition, and one pointer other than itself, for !implicit.ref",
  );
}

function namesOtherPointer(metadata: MDNode, global: Node): boolean {
  const items = itemsOf(metadata);
  const pointer = constantOf(items[0]);
  return items.length === 1 && pointer?.type.isPointer === true && underlying(pointer, "aliases") !== global;
}

function globalTypeProblem(type: Type): Reason {
  if (type.isScalable) return `cannot have the type ${type}, whose size is not fixed`;
  const stray = targetTypesIn(type).find((inner) => !inner.canBeGlobal);
  return stray === undefined ? null : `cannot hold ${stray}, which is not for globals`;
}

function variableProblem(run: Run, variable: Node, { valueType, linkage, isConstant, comdat }: GlobalData): Reason {
  const reason = run.once(globalTypeProblem, valueType);
  if (reason !== null || isDeclaration(variable)) return reason;
  const initializer = operand(variable, 0);
  if (initializer.type !== valueType) return `has type ${valueType}, but its initializer has ${initializer.type}`;
  if (!valueType.isSized) return `has an initializer, but ${valueType} has no size`;
  return need(
    linkage !== "common" || (isNullValue(initializer) && !isConstant && comdat === null),
    "is common, so it must be zero, not constant, and in no comdat",
  );
}

function reservedVariableProblem(run: Run, variable: Node, { valueType, linkage }: GlobalData): Reason {
  const isUsedList = variable.name === "llvm.used" || variable.name === "llvm.compiler.used";
  if (!isUsedList && variable.name !== "llvm.global_ctors" && variable.name !== "llvm.global_dtors") return null;
  if (!isDeclaration(variable) && linkage !== "appending") return "must be appending";
  if (variable.firstUse !== null) return "is read by the compiler alone, so nothing may use it";
  if (valueType.kind !== "array") return null;
  const [element] = valueType.parts;
  if (!isUsedList) {
    const { context, types } = variable.graph;
    const [priority, code, data, extra] = element.kind === "struct" ? element.parts : [];
    const fits =
      priority === context.i32 &&
      code === types.pointer(run.layout.programAddressSpace) &&
      data?.isPointer &&
      extra === undefined;
    return need(fits, "must be an array of { i32, ptr, ptr }: a priority, a function, and its data or null");
  }
  if (!element.isPointer) return "must be an array of pointers";
  if (isDeclaration(variable)) return null;
  if (operand(variable, 0).kind !== "aggregate") return "must list at least one global";
  return firstReason(operandsOf(operand(variable, 0)), (member) => {
    const { kind, name } = underlying(member);
    const fits = (kind === "variable" || kind === "function" || kind === "alias") && name !== "";
    return fits ? null : `may list only named variables, functions and aliases, but has ${describe(member)}`;
  });
}

/** The globals that an alias refers to directly. */
function targetsOf(alias: Node): Node[] {
  const parts = new Set(operandsOf(alias));
  for (const part of parts) if ((part.state & GLOBAL) === 0) for (const { value } of part.operands) parts.add(value);
  return [...parts].filter((part) => (part.state & GLOBAL) !== 0);
}

function aliasProblem(run: Run, alias: Node): Reason {
  const aliasee = operand(alias, 0);
  const direct = (aliasee.state & GLOBAL) !== 0;
  if (aliasee.type !== alias.type) return `has type ${alias.type}, but its aliasee has ${aliasee.type}`;
  if (!direct && aliasee.kind !== "expr") return "must alias a global or a constant expression";
  const isExternalCopy = globalData(alias).linkage === "available_externally";
  if (isExternalCopy && !(direct && globalData(aliasee).linkage === "available_externally"))
    return "is available_externally, so it must alias a global that is too";
  return (
    firstReason(targetsOf(alias), (target) => {
      if (!isExternalCopy && isDefinedElsewhere(target))
        return `must alias a definition, but ${refText(target)} is not defined here`;
      return target.kind === "alias" && isInterposable(target)
        ? `cannot alias ${refText(target)}, an alias that the linker may replace`
        : null;
    }) ?? need(!leadsToCycle(run, alias), "leads to a cycle of aliases")
  );
}

function leadsToCycle(run: Run, start: Node): boolean {
  // An alias counts as cyclic while the walk is below it, so meeting it again is a cycle.
  const cyclic = run.table<Node, boolean>(leadsToCycle);
  const isCyclic = (alias: Node): boolean => cyclic.get(alias) === true;
  const pending: [alias: Node, walked: Node[] | null][] = [[start, null]];
  for (let step = pending.pop(); step !== undefined; step = pending.pop()) {
    const [alias, walked] = step;
    if (walked !== null) cyclic.set(alias, walked.some(isCyclic));
    if (cyclic.has(alias)) continue;
    const targets = targetsOf(alias).filter(({ kind }) => kind === "alias");
    cyclic.set(alias, true);
    pending.push([alias, targets]);
    for (const target of targets) pending.push([target, null]);
  }
  return isCyclic(start);
}

function ifuncProblem(ifunc: Node): Reason {
  const resolver = underlying(operand(ifunc, 0), "aliases");
  if (resolver.kind !== "function" || isDefinedElsewhere(resolver))
    return "needs a function that is defined here as its resolver";
  return (
    need(signatureOf(resolver).returnType.isPointer, "needs a resolver that returns a pointer") ??
    need(operand(ifunc, 0).type === ifunc.type, "needs a resolver in its own address space") ??
    need(attachmentsNamed(ifunc, "prof").length === 0, "is an ifunc, so it cannot have !prof")
  );
}
