// The layers, read from the import graph that the bundler sees. Biome forbids cycles between files.

import { readFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { dirname, join } from "node:path";
import { build } from "esbuild";
import { expect, test } from "vitest";
import { bundle, ROOT } from "../scripts/bundle.js";
import { ENTRY_POINTS, WORKSPACE_ENTRIES } from "../scripts/entry-points.js";
import { scratchFolder } from "./support/command.js";

const MAY_IMPORT = {
  tracker: [],
  ir: ["tracker"],
  analysis: ["tracker", "ir"],
  passes: ["tracker", "ir", "analysis"],
  check: ["tracker", "ir", "analysis"],
  reduce: ["tracker", "ir", "analysis"],
  llvm: ["tracker", "ir", "analysis", "passes", "check"],
  cli: ["tracker", "ir", "analysis", "passes", "check", "reduce", "llvm"],
};

const scratch = scratchFolder();
const { inputs, outputs } = await bundle(scratch);
const packageOf = (file) => /^packages\/(\w+)\//.exec(file)?.[1];
const edges = Object.entries(inputs)
  .filter(([from]) => packageOf(from) !== undefined)
  .flatMap(([from, { imports }]) => imports.map(({ path, original }) => ({ from, to: path, original })));
const crossings = edges.filter(({ from, to }) => packageOf(to) !== undefined && packageOf(to) !== packageOf(from));
const mayUseNode = (file) => file.startsWith("packages/cli/") || file.startsWith("packages/llvm/");

/** The source files and outside packages that loading a source file loads at once. */
function loadedBy(...sources) {
  const chunks = new Set(Object.keys(outputs).filter((chunk) => sources.includes(outputs[chunk].entryPoint)));
  expect(chunks.size).toBe(sources.length);
  for (const chunk of chunks)
    for (const { path, kind } of outputs[chunk]?.imports ?? []) if (kind === "import-statement") chunks.add(path);
  return [...chunks].flatMap((chunk) => (chunk in outputs ? Object.keys(outputs[chunk].inputs) : chunk));
}

test("imports between packages run one way", () => {
  expect(crossings.length).toBeGreaterThan(0);
  expect(crossings.filter(({ from, to }) => !MAY_IMPORT[packageOf(from)].includes(packageOf(to)))).toEqual([]);
});

test("packages reach each other only through their entries", () => {
  const entries = WORKSPACE_ENTRIES.map(({ specifier }) => specifier);
  expect(crossings.filter(({ original }) => !entries.includes(original))).toEqual([]);
});

const PASSES = "packages/passes/src/";
const FOLDER_ORDER = [
  "manager",
  "utils",
  "scalar",
  "loop",
  "vectorize/shared",
  "vectorize/slp",
  "vectorize/loop",
  "print",
];
const isInPasses = (file) => file.startsWith(PASSES);

/** The files outside any folder list and export the passes, so they come last. */
function rankOf(file) {
  const rank = FOLDER_ORDER.findIndex((folder) => file.startsWith(`${PASSES}${folder}/`));
  if (rank >= 0) return rank;
  expect(dirname(file), "a new folder needs its place in the order").toBe(PASSES.slice(0, -1));
  return FOLDER_ORDER.length;
}

/** The bundler does not see imports of types, so these are read from the text. */
function namedImports(file, keyword = "import") {
  const statement = new RegExp(`^${keyword} (?:type )?\\{([^}]*)\\} from "(.*)";`, "gm");
  return [...readFileSync(join(ROOT, file), "utf8").matchAll(statement)].flatMap(([, list, specifier]) => {
    const to = specifier.startsWith(".") ? join(dirname(file), specifier).replace(/js$/, "ts") : specifier;
    const names = list.split(",").flatMap((item) => /(?:type )?(\w+)/.exec(item)?.[1] ?? []);
    return names.map((name) => ({ from: file, to, name }));
  });
}

const passImports = Object.keys(inputs)
  .filter(isInPasses)
  .flatMap((file) => namedImports(file));

test("imports between the folders of passes run one way", () => {
  const within = [...edges, ...passImports].filter(({ from, to }) => isInPasses(from) && isInPasses(to));
  expect(within.filter(({ from, to }) => rankOf(from) > rankOf(to)).length).toBeGreaterThan(0);
  expect(within.filter(({ from, to }) => rankOf(from) < rankOf(to))).toEqual([]);
});

test("built-in passes import only what a plug-in can", () => {
  const lists = [`${PASSES}index.ts`, `${PASSES}utils/index.ts`];
  const exported = lists.flatMap((list) => namedImports(list, "export")).map(({ name }) => name);
  const familyOf = (file) => /^packages\/passes\/src\/(scalar|loop|vectorize|print)\//.exec(file)?.[1];
  const borrowed = passImports.filter(
    ({ from, to }) => familyOf(from) !== undefined && familyOf(to) !== familyOf(from) && !/^(sandbox-ir|zod)/.test(to),
  );
  expect(borrowed.length).toBeGreaterThan(0);
  expect(borrowed.filter(({ to, name }) => to === "#ir" || !exported.includes(name))).toEqual([]);
});

test("only sandbox-ir/llvm and the command import Node's modules, or each other", () => {
  const needNode = edges.filter(({ to, original }) => isBuiltin(original ?? to) || mayUseNode(to));
  expect(needNode.length).toBeGreaterThan(0);
  expect(needNode.filter(({ from }) => !mayUseNode(from))).toEqual([]);
});

test("no other entry point uses Node's globals", async () => {
  const { outputFiles } = await build({
    absWorkingDir: ROOT,
    entryPoints: ENTRY_POINTS.map(({ source }) => source).filter((source) => !mayUseNode(source)),
    outdir: scratch,
    bundle: true,
    write: false,
    format: "esm",
    external: ["zod", "immer", "diff", "z3-solver"],
    // `define` replaces only names that nothing declares.
    define: Object.fromEntries(["process", "Buffer", "global", "setImmediate"].map((name) => [name, `NODE_${name}`])),
  });
  expect(
    outputFiles.flatMap(({ text }) => text.match(/\bNODE_(process|Buffer|global|setImmediate)\b.*/g) ?? []),
  ).toEqual([]);
});

test("sandbox-ir alone loads no zod, immer or tsx", () => {
  const heavy = /(^|node_modules\/)(zod|immer|tsx|z3-solver)\b/;
  expect(loadedBy("packages/ir/src/index.ts").filter((file) => heavy.test(file))).toEqual([]);
  expect(loadedBy("packages/ir/src/trace/index.ts").some((file) => heavy.test(file))).toBe(true);
});

test("opt without passes loads neither them nor the checker", () => {
  const loaded = loadedBy("packages/cli/src/program.ts", "packages/cli/src/commands/opt.ts");
  expect(
    loaded.filter((file) => /(^|node_modules\/)(packages\/(analysis|passes|check)|zod|immer|tsx)\b/.test(file)),
  ).toEqual([]);
});
