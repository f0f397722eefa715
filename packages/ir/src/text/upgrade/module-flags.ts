// A module flag is `!{behaviour, key, value}`.

import type { Node } from "../../core/node.js";
import { bitsOf, moduleData } from "../../core/payloads.js";
import { type MDNode, MDString, type Stored, ValueAsMetadata } from "../../metadata/metadata.js";

const NAME = "llvm.module.flags";
const [ERROR, OVERRIDE, MAX] = [1, 4, 7];
export const MIN = 8;

const flagsOf = (module: Node): readonly MDNode[] => moduleData(module).namedMetadata.get(NAME) ?? [];

function keyOf({ form, values }: MDNode): string | null {
  return form === "tuple" && values.length === 3 && values[1] instanceof MDString ? values[1].value : null;
}

function intOf(value: Stored | undefined): number | null {
  return value instanceof ValueAsMetadata && value.target.kind === "int" ? Number(bitsOf(value.target)) : null;
}

export function flagValue(module: Node, key: string): number | null {
  return intOf(flagsOf(module).find((flag) => keyOf(flag) === key)?.values[2]);
}

function int({ graph }: Node, value: number, bits = 32): Stored {
  return graph.metadata.value(graph.constants.int(graph.types.int(bits), value));
}

function makeFlag(module: Node, behaviour: number, key: string, value: Stored): MDNode {
  const { metadata } = module.graph;
  return metadata.node("tuple", null, [int(module, behaviour), metadata.string(key), value], false);
}

function setFlags(module: Node, flags: readonly MDNode[]): void {
  const data = moduleData(module);
  module.data = { ...data, namedMetadata: new Map(data.namedMetadata).set(NAME, flags) };
}

/** Changes a flag that the module has. */
export function replaceFlag(module: Node, behaviour: number, key: string, value: number): void {
  const replacement = makeFlag(module, behaviour, key, int(module, value));
  setFlags(
    module,
    flagsOf(module).map((flag) => (keyOf(flag) === key ? replacement : flag)),
  );
}

export function upgradeModuleFlags(module: Node): void {
  const old = flagsOf(module);
  if (old.length === 0) return;
  const added: MDNode[] = [];
  const keys = old.map(keyOf);
  if (keys.includes("Objective-C Image Info Version") && !keys.includes("Objective-C Class Properties")) {
    added.push(makeFlag(module, OVERRIDE, "Objective-C Class Properties", int(module, 0)));
  }
  const upgraded = old.map((flag) => upgradeFlag(module, flag, added) ?? flag);
  setFlags(module, [...upgraded, ...added]);
}

function upgradeFlag(module: Node, flag: MDNode, added: MDNode[]): MDNode | null {
  const key = keyOf(flag);
  const [first, , value] = flag.values;
  const behaviour = intOf(first);
  if (key === null || behaviour === null) return null;
  if (key === "PIC Level") return behaviour === ERROR || behaviour === MAX ? makeFlag(module, MIN, key, value) : null;
  if (key === "PIE Level") return behaviour === ERROR ? makeFlag(module, MAX, key, value) : null;
  if (key === "branch-target-enforcement" || key.startsWith("sign-return-address")) {
    return behaviour === ERROR ? makeFlag(module, MIN, key, value) : null;
  }
  if (key === "amdgpu_code_object_version") return makeFlag(module, behaviour, "amdhsa_code_object_version", value);
  if (key === "Objective-C Image Info Section" && value instanceof MDString && value.value.includes(" ")) {
    return makeFlag(module, behaviour, key, module.graph.metadata.string(value.value.replaceAll(" ", "")));
  }
  const packed = key === "Objective-C Garbage Collection" ? intOf(value) : null;
  if (packed === null || (value as ValueAsMetadata).target.type === module.graph.context.i8) return null;
  // Swift once kept its versions in the upper bytes.
  if (packed > 0xff) {
    added.push(
      makeFlag(module, ERROR, "Swift ABI Version", int(module, (packed >> 8) & 0xff)),
      makeFlag(module, ERROR, "Swift Major Version", int(module, packed >>> 24, 8)),
      makeFlag(module, ERROR, "Swift Minor Version", int(module, (packed >> 16) & 0xff, 8)),
    );
  }
  return makeFlag(module, ERROR, key, int(module, packed & 0xff, 8));
}
