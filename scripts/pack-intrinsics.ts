// Shortens the rows of intrinsics as they are bundled or tested, so that there is less to load at each start.
// packages/ir/src/intrinsics/lookup.ts describes both forms, and reads either.

import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import type { Plugin as EsbuildPlugin } from "esbuild";
import type { Plugin as VitePlugin } from "vite";

const ROW_FILES = /[\\/]intrinsics[\\/]rows[\\/]\w+\.ts$/;

function pack(rows: string): string {
  const shapes = new Map<string, number>();
  let previous = "";
  const packed = rows
    .trim()
    .split("\n")
    .map((row) => {
      const [name, shape] = row.split(";");
      let shared = 0;
      while (shared < name.length && name[shared] === previous[shared]) shared++;
      previous = name;
      const earlier = shapes.get(shape);
      if (earlier === undefined) shapes.set(shape, shapes.size);
      return `${shared},${name.slice(shared)};${earlier ?? shape}`;
    });
  return packed.join("\n");
}

/** A file of rows is one template literal. */
function packedRows(path: string): string {
  return pack(readFileSync(path, "utf8").split("`")[1]);
}

function packedSource(path: string): string {
  // V8 scans a string without line breaks faster.
  return `export default () => ${JSON.stringify(packedRows(path).replaceAll("\n", "~"))}.replaceAll("~", "\\n");`;
}

/** For CommonJS, which can load a target's rows when they are first needed. */
export const intrinsicsInFiles = (folder: string): EsbuildPlugin => ({
  name: "intrinsics-in-files",
  setup(bundler) {
    mkdirSync(join(folder, "intrinsics"), { recursive: true });
    bundler.onResolve({ filter: /^\.\/intrinsics\/\w+\.json$/ }, () => ({ external: true }));
    bundler.onLoad({ filter: ROW_FILES }, ({ path }) => {
      const file = `./intrinsics/${basename(path, ".ts")}.json`;
      writeFileSync(join(folder, file), JSON.stringify(packedRows(path)));
      return { contents: `export default () => require("${file}");` };
    });
  },
});

export const packIntrinsicsInEsbuild: EsbuildPlugin = {
  name: "pack-intrinsics",
  setup: (bundler) => bundler.onLoad({ filter: ROW_FILES }, ({ path }) => ({ contents: packedSource(path) })),
};

export const packIntrinsicsInVite: VitePlugin = {
  name: "pack-intrinsics",
  enforce: "pre",
  load: (path) => (ROW_FILES.test(path) ? packedSource(path) : null),
};
