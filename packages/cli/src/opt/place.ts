import { dirname, isAbsolute, relative } from "node:path";
import { fileURLToPath } from "node:url";

const FRAME = /^\s+at (?:async )?(?:.*? \()?(.+):(\d+):(\d+)\)?$/gm;

/** Where a plug-in's own code threw or made the faulty call, as ` (at my-pass.ts:5:3)`. Empty for our errors. */
export function placeOf(error: unknown): string {
  if (!(error instanceof Error)) return "";
  const ours = dirname(fileURLToPath(import.meta.url));
  for (const [, source, line, column] of (error.stack ?? "").matchAll(FRAME)) {
    const file = source.startsWith("file:") ? fileURLToPath(source) : source;
    if (isAbsolute(file) && dirname(file) !== ours && !file.includes("node_modules"))
      return ` (at ${relative(".", file)}:${line}:${column})`;
  }
  return "";
}
