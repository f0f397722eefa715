import { deleteBody, eraseTogether, type FunctionType, type GlobalValue, IRFunction, replaceGlobal } from "sandbox-ir";
import { definitionsOf, eachEdit, type Reduction } from "../reduction.js";

/** An alias or an ifunc needs a definition behind it, so these go before the bodies. */
export const aliases = eachEdit("aliases", function* (module) {
  for (const alias of module.aliases) yield () => replaceGlobal(alias, alias.aliasee);
  for (const ifunc of module.ifuncs) {
    const { valueType, addressSpace } = ifunc;
    yield () => replaceGlobal(ifunc, IRFunction.create(module, "", valueType as FunctionType, { addressSpace }));
  }
});

/** The largest come first, so that of several that would do, a small one is left. */
export const functionBodies = eachEdit("function bodies", (module) =>
  definitionsOf(module)
    .map((fn) => ({ fn, size: fn.instructions.length }))
    .sort((a, b) => b.size - a.size)
    .map(({ fn }) => () => {
      deleteBody(fn);
    }),
);

export const initializers = eachEdit("initializers", function* (module) {
  for (const variable of module.globalVariables) {
    if (variable.isDeclaration) continue;
    yield () => {
      // Such as `llvm.used`, which cannot be a declaration.
      if (variable.linkage === "appending") return variable.eraseFromParent();
      variable.setInitializer(null);
      variable.setLinkage("external");
      variable.setComdat(null);
    };
  }
});

/** Functions with a body are left to `functionBodies`. */
export const unusedGlobals: Reduction<GlobalValue> = {
  name: "globals",
  find: (module) =>
    module.globals.filter((global) => !global.hasUses && (global.isDeclaration || global.kind !== "function")),
  apply: (globals) => eraseTogether(globals),
};
