import { fileURLToPath } from "node:url";
import manifest from "../package.json" with { type: "json" };

export interface EntryPoint {
  /** What users import, such as `sandbox-ir/passes`. */
  readonly specifier: string;
  /** The source file, from the project's root. */
  readonly source: string;
  /** The bundle's name under `dist/`, without `.js`. */
  readonly bundle: string;
}

const sourceOf = (declarations: string): string =>
  declarations.replace("./dist/types/", "packages/").replace(/\.d\.ts$/, ".ts");

/** The library's entry points, read from `exports` in package.json. */
export const ENTRY_POINTS: readonly EntryPoint[] = Object.entries(manifest.exports).flatMap(([path, target]) =>
  typeof target === "string"
    ? []
    : {
        specifier: manifest.name + path.slice(1),
        source: sourceOf(target.types),
        bundle: target.default.slice("./dist/".length, -".js".length),
      },
);

/** Every name by which one package may import another: the entry points, and the private `imports`. */
export const WORKSPACE_ENTRIES: readonly Pick<EntryPoint, "specifier" | "source">[] = [
  ...ENTRY_POINTS,
  ...Object.entries(manifest.imports).map(([specifier, { types }]) => ({ specifier, source: sourceOf(types) })),
];

/** The same as aliases, for Vite and vitest. */
export const WORKSPACE_ALIASES = WORKSPACE_ENTRIES.map(({ specifier, source }) => ({
  find: new RegExp(`^${specifier}$`),
  replacement: fileURLToPath(new URL(`../${source}`, import.meta.url)),
}));
