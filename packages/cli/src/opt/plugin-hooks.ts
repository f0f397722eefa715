// Module hooks for pass plug-ins. Node runs them in a thread of their own.

import type { ResolveHook } from "node:module";

const OURS = /^sandbox-ir(\/|$)/;
const ZOD = /^zod(\/|$)/;
const OWN_SOURCE = /^file:(?!.*\/node_modules\/).*\.[tj]s$/;

export const resolve: ResolveHook = async (specifier, context, nextResolve) => {
  const fromHere = { ...context, parentURL: import.meta.url };
  // A second copy would have other classes, and `instanceof` would fail.
  if (OURS.test(specifier)) return nextResolve(specifier, fromHere);
  try {
    const resolved = await nextResolve(specifier, context);
    // Without a package.json beside it, a plug-in would count as CommonJS and bypass these hooks.
    return OWN_SOURCE.test(resolved.url) ? { ...resolved, format: "module" } : resolved;
  } catch (error) {
    // Options are zod schemas, so a plug-in may borrow our zod.
    if (ZOD.test(specifier)) return nextResolve(specifier, fromHere);
    throw error;
  }
};
