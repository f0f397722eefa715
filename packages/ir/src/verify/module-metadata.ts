// Named metadata: module flags and the other lists that LLVM reads.

import { childrenOf, type Node } from "../core/node.js";
import { globalData } from "../core/payloads.js";
import type { MDNode } from "../metadata/metadata.js";
import { quote } from "../text/escape.js";
import { refText } from "../text/print.js";
import {
  constantOf,
  type Item,
  intOf,
  isAbsent,
  isNode,
  itemsOf,
  namedMetadata,
  stringOf,
  unsignedOf,
} from "./metadata-queries.js";
import { signedValue, underlying } from "./queries.js";
import { need, type Reason, type Run } from "./run.js";
import { accessTagProblem } from "./tbaa.js";

/** How the linker merges two flags of one name. They are numbered from 1. */
const BEHAVIORS = ["error", "warning", "require", "override", "append", "appendUnique", "max", "min"] as const;
const PAUTH_FLAGS = ["aarch64-elf-pauthabi-platform", "aarch64-elf-pauthabi-version"];

export function checkModuleMetadata(run: Run, module: Node): void {
  checkFlags(run, module);
  for (const name of ["llvm.ident", "llvm.commandline"]) {
    for (const entry of namedMetadata(module, name)) {
      const items = itemsOf(entry);
      if (items.length !== 1 || stringOf(items[0]) === null)
        run.add(entry, `each entry of !${name} must hold one string`);
    }
  }
  for (const tag of namedMetadata(module, "llvm.errno.tbaa")) {
    const reason = run.once(accessTagProblem, tag);
    if (reason !== null) run.add(tag, `invalid !llvm.errno.tbaa: ${reason}`);
  }
  const [first, ...others] = childrenOf(module).filter(
    ({ name, kind }) => kind === "function" && name.startsWith("llvm.experimental.deoptimize"),
  );
  for (const other of others) {
    if (globalData(other).callingConv !== globalData(first).callingConv)
      run.add(other, `${refText(other)} needs the calling convention of ${refText(first)}`);
  }
}

function checkFlags(run: Run, module: Node): void {
  const flags = new Map<string, MDNode>();
  const requirements: MDNode[] = [];
  for (const flag of namedMetadata(module, "llvm.module.flags")) {
    const items = itemsOf(flag);
    const behavior = BEHAVIORS[Number(unsignedOf(items[0])) - 1];
    const name = stringOf(items[1]);
    if (items.length !== 3 || behavior === undefined || name === null) {
      run.add(flag, `a module flag is a behavior from 1 to ${BEHAVIORS.length}, a name and a value`);
      continue;
    }
    const lack = behaviorLack(behavior, items[2]) ?? valueLack(module, name, items[2]);
    if (lack !== null) run.add(flag, `the module flag ${quote(name)} needs ${lack}`);
    if (behavior !== "require") {
      if (flags.has(name)) run.add(flag, `there is already a module flag ${quote(name)}`);
      else flags.set(name, flag);
    } else if (lack === null) requirements.push(flag);
  }
  for (const flag of requirements) {
    const [name, value] = itemsOf(itemsOf(flag)[2]);
    const found = flags.get(stringOf(name) as string);
    if (found !== undefined && itemsOf(found)[2] === value) continue;
    run.add(
      flag,
      `the module flag ${quote(stringOf(name) as string)} is required, but ${found === undefined ? "is missing" : "has another value"}`,
    );
  }
  const [one, other] = PAUTH_FLAGS.map((name) => flags.get(name)).filter((flag) => intOf(itemsOf(flag)[2]) !== null);
  if (one !== undefined && other === undefined)
    run.add(one, `the module flags ${PAUTH_FLAGS.map(quote).join(" and ")} go together`);
}

function behaviorLack(behavior: (typeof BEHAVIORS)[number], value: Item): Reason {
  const number = intOf(value);
  switch (behavior) {
    case "min":
      return need(
        number !== null && signedValue(number) >= 0n,
        "an integer that is not negative, to take the minimum of",
      );
    case "max":
      return need(number !== null, "an integer, to take the maximum of");
    case "require":
      return need(
        itemsOf(value).length === 2 && stringOf(itemsOf(value)[0]) !== null,
        "a pair of the name and the value that it requires",
      );
    case "append":
    case "appendUnique":
      return need(isNode(value), "a node to append to");
    default:
      return null;
  }
}

function valueLack(module: Node, name: string, value: Item): Reason {
  switch (name) {
    case "wchar_size":
    case "SemanticInterposition":
      return need(intOf(value) !== null, "an integer");
    case "Linker Options":
      return need(namedMetadata(module, "llvm.linker.options").length > 0, "to become !llvm.linker.options");
    case "CG Profile":
      return need(
        isNode(value) && itemsOf(value).every(isCallEdge),
        "a list of triples: a caller, a callee and a count",
      );
    default:
      return null;
  }
}

function isCallEdge(entry: Item): boolean {
  const items = itemsOf(entry);
  const isFunction = (item: Item): boolean => {
    const constant = constantOf(item);
    return constant === null ? isAbsent(item) : underlying(constant).kind === "function";
  };
  return (
    items.length === 3 && isFunction(items[0]) && isFunction(items[1]) && constantOf(items[2])?.type.isInteger === true
  );
}
