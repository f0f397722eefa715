import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { Script } from "node:vm";

/** Runs a script from this file's folder. A V8 other than the one that made `cachedData` compiles it anew. */
export function runScript(name: string, cachedData: Buffer | undefined): Script {
  const filename = join(__dirname, `${name}.script`);
  const script = new Script(readFileSync(filename).toString(), { filename, cachedData });
  script.runInThisContext()(require, pathToFileURL(filename).href);
  return script;
}
