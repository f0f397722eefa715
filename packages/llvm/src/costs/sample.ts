// A function as it is now, in a module of its own that says no more than decides its machine code.

import { createHash } from "node:crypto";
import {
  Constant,
  GlobalValue,
  GlobalVariable,
  Instruction,
  type IRFunction,
  type Module,
  type Value,
} from "sandbox-ir";
import { checkFunctions, copyOut, moduleBytes } from "#ir";

/** What a machine cost keeps of a function until it is priced. */
export interface MachineSample {
  /** Equal for functions that differ only in names and debug info. */
  readonly key: string;
  /** The function's name, for messages. */
  readonly ref: string;
  /** @internal The copy. Its blocks are named `b0`, `b1` and so on. */
  readonly fn: IRFunction;
  /** @internal The copies of the constants that nothing else uses. */
  readonly data: readonly GlobalVariable[];
  /** @internal The size of its text. */
  readonly bytes: number;
}

/** What the symbols of a sample's function and of its own constants start with. */
export const OWN_SYMBOL = "sandbox.own";
/** The code generator turns a copy from a short string into stores of numbers, so it needs to see the string. */
const LONGEST_SHOWN_STRING = 1024;

export function takeSample(original: IRFunction): MachineSample {
  checkFunctions(original);
  const owned = new Set<GlobalValue>();
  const defines = (global: GlobalValue): boolean => {
    if (!(global instanceof GlobalVariable && global.isConstant && global.hasDefinitiveInitializer)) return false;
    if (isOwnedBy(original, global)) owned.add(global);
    const { node } = global.initializer as Constant;
    return owned.has(global) || (node.kind === "string" && (node.data as string).length <= LONGEST_SHOWN_STRING);
  };
  const { module, globals } = copyOut(original.parent as Module, [original], { defines, debugInfo: "none" });
  const fn = globals.get(original) as IRFunction;
  const data = [...owned].map((global) => globals.get(global) as GlobalVariable);

  for (const variable of module.globalVariables.filter(({ isDeclaration }) => !isDeclaration)) {
    variable.setName("sandbox.shown");
    variable.setLinkage("available_externally");
    variable.setComdat(null);
  }
  // Each gets a section of its own, which tells its size.
  for (const global of [fn, ...data]) {
    global.setName(OWN_SYMBOL);
    global.setSection("");
    global.setComdat(null);
    global.setUnnamedAddr(null);
  }
  for (const variable of data) variable.setLinkage("internal");
  for (const value of [...fn.args, ...fn.blocks, ...fn.instructions]) value.setName("");
  for (const [i, block] of fn.blocks.entries()) block.setName(`b${i}`);
  module.node.name = "";
  module.setSourceFileName("");
  for (const name of module.namedMetadata.keys()) if (name !== "llvm.module.flags") module.setNamedMetadata(name, null);

  const text = moduleBytes(module.node);
  const key = createHash("sha256").update(`${module.llvmVersion}`).update(text).digest("base64");
  return { key, ref: original.ref, fn, data, bytes: text.length };
}

/** Whether a constant would go away with the function: only that uses it, perhaps through other local constants. */
function isOwnedBy(fn: IRFunction, variable: GlobalVariable): boolean {
  const reached = new Set<Value>([variable]);
  for (const value of reached) {
    if (value instanceof GlobalValue && !(value instanceof GlobalVariable && value.isConstant && value.hasLocalLinkage))
      return false;
    for (const user of value.users) {
      if (user instanceof Constant) reached.add(user);
      else if (!(user instanceof Instruction) || user.parent?.parent !== fn) return false;
    }
  }
  return true;
}
