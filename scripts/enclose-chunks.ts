// V8 takes any variable at the top of a module for mutable, and checks a function's identity at each inlined
// call. Inside a function it knows better, which makes edits about an eighth faster. An export is then read
// once, so it must not be assigned later.

import { readFileSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import type { Metafile } from "esbuild";

const CHUNK = /^((?:import\s*(?:\{[^}]*\}\s*from\s*)?"[^"]*";\s*)*)(.*)export\s*\{([^}]*)\};\s*$/s;
const HOT_SOURCE = /^packages\/(tracker\/src|ir\/src\/core)\//;

/** Moves the code of the chunks that hold the core into a function. */
export function encloseChunks(root: string, { outputs }: Metafile): void {
  for (const [name, { inputs }] of Object.entries(outputs)) {
    if (!Object.entries(inputs).some(([source, { bytesInOutput }]) => HOT_SOURCE.test(source) && bytesInOutput > 0))
      continue;
    const path = resolve(root, name);
    const [, imports, body, exports] = CHUNK.exec(readFileSync(path, "utf8")) as RegExpExecArray;
    const locals = exports.split(",").map((entry) => entry.trim().split(/\s/)[0]);
    writeFileSync(path, `${imports}const[${locals}]=(()=>{\n${body}\nreturn[${locals}]})();\nexport{${exports}};\n`);
  }
}
