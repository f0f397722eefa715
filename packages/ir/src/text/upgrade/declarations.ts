import { linkNew, newGlobal, unlinkNode } from "../../core/build.js";
import type { Node } from "../../core/node.js";
import { globalData, moduleData, newGlobalData, signatureOf } from "../../core/payloads.js";
import {
  hasUnnamedStruct,
  type Intrinsic,
  intrinsicAttributes,
  mangleName,
  matchSignature,
} from "../../intrinsics/index.js";
import type { FunctionType } from "../../types/derived-types.js";
import type { Type } from "../../types/type.js";
import type { LLVMVersion } from "../../versions/version.js";

/** The `llvm.*` names of a module. New declarations go to its end, which is where LLVM puts them. */
export class Declarations {
  private readonly byName: Map<string, Node>;
  /** For names over numbered structs: the suffix of each function type, and the next one to try. */
  private readonly suffixes = new Map<string, { taken: Map<Type, number>; next: number }>();

  constructor(
    readonly module: Node,
    declared: readonly Node[],
  ) {
    this.byName = new Map(declared.map((global) => [global.name, global]));
  }

  get version(): LLVMVersion {
    return moduleData(this.module).llvmVersion;
  }

  /** The name that an intrinsic of this type must have, or null if it has no such overload. */
  nameFor(intrinsic: Intrinsic, type: FunctionType): string | null {
    const match = matchSignature(intrinsic, type);
    if (!match.ok) return null;
    const name = mangleName(intrinsic, match.overloads);
    return match.overloads.some(hasUnnamedStruct) ? `${name}.${this.suffixFor(name, type)}` : name;
  }

  /** Finds or declares an overload; null if there is none of this type. `origin` gives a new one its place. */
  overload(intrinsic: Intrinsic, type: FunctionType, origin: Node): Node | null {
    const name = this.nameFor(intrinsic, type);
    if (name === null) return null;
    const fn = this.declare(name, type, origin);
    fn.data = { ...globalData(fn), attributes: intrinsicAttributes(intrinsic, type) };
    return fn;
  }

  declare(name: string, type: FunctionType, origin: Node): Node {
    const known = this.byName.get(name);
    if (known?.kind === "function" && signatureOf(known) === type) return known;
    // Whatever holds the name is outdated itself, or else invalid.
    if (known !== undefined) this.moveAside(known);
    const { module } = this;
    const { programAddressSpace } = moduleData(module).dataLayout;
    const fn = newGlobal(module.graph, "function", programAddressSpace, newGlobalData(type));
    fn.name = name;
    fn.pos = origin.pos;
    linkNew(fn, module);
    this.byName.set(name, fn);
    return fn;
  }

  /** Frees the name of a declaration that is about to be replaced. */
  release(fn: Node): void {
    if (this.byName.get(fn.name) === fn) this.byName.delete(fn.name);
  }

  remove(fn: Node): void {
    this.release(fn);
    unlinkNode(fn);
  }

  private moveAside(global: Node): void {
    do global.name += ".renamed";
    while (this.byName.has(global.name));
    this.byName.set(global.name, global);
  }

  private suffixFor(name: string, type: FunctionType): number {
    const state = this.suffixes.get(name) ?? { taken: new Map<Type, number>(), next: 0 };
    this.suffixes.set(name, state);
    while (!state.taken.has(type)) {
      const holder = this.byName.get(`${name}.${state.next}`);
      const held = holder === undefined ? type : signatureOf(holder);
      if (!state.taken.has(held)) state.taken.set(held, state.next);
      state.next++;
    }
    return state.taken.get(type) as number;
  }
}
