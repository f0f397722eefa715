// Module hooks for pass plug-ins, in the two forms that Node takes.

import { existsSync } from "node:fs";
import { createRequire, type ResolveFnOutput, type ResolveHook, type ResolveHookContext } from "node:module";
import { basename, join } from "node:path";

const OURS = /^sandbox-ir(\/|$)/;
const ZOD = /^zod(\/|$)/;
/** A `.ts` or `.js` file outside `node_modules`. */
const USER_SOURCE = /^file:(?!.*\/node_modules\/).*\.[tj]s$/;

function hasOwnZod(importer: string | undefined): boolean {
  if (!importer?.startsWith("file:")) return false;
  const folders = createRequire(importer).resolve.paths("zod") ?? [];
  return folders.some((folder) => basename(folder) === "node_modules" && existsSync(join(folder, "zod")));
}

/** A second copy of the library would have other classes. Options are zod schemas, so a plug-in may borrow our zod. */
function contextFor(specifier: string, context: ResolveHookContext): ResolveHookContext {
  const fromHere = OURS.test(specifier) || (ZOD.test(specifier) && !hasOwnZod(context.parentURL));
  return fromHere ? { ...context, parentURL: import.meta.url } : context;
}

/** Without a package.json beside it, a plug-in would count as CommonJS and bypass these hooks. */
function withFormat(resolved: ResolveFnOutput, { conditions }: ResolveHookContext): ResolveFnOutput {
  const isImported = USER_SOURCE.test(resolved.url) && conditions.includes("import");
  return isImported ? { ...resolved, format: "module" } : resolved;
}

/** For `module.register`, which runs this file in a thread of its own. */
export const resolve: ResolveHook = async (specifier, context, nextResolve) =>
  withFormat(await nextResolve(specifier, contextFor(specifier, context)), context);

/** For `module.registerHooks`. */
export const resolveSync: ResolveHook = (specifier, context, nextResolve) =>
  withFormat(nextResolve(specifier, contextFor(specifier, context)) as ResolveFnOutput, context);
