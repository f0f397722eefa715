import manifest from "../package.json" with { type: "json" };

export interface EntryPoint {
  /** What users import, such as `sandbox-ir/passes`. */
  readonly specifier: string;
  /** The source file, from the project's root. */
  readonly source: string;
  /** The bundle's name under `dist/`, without `.js`. */
  readonly bundle: string;
}

/** The library's entry points, read from `exports` in package.json. */
export const ENTRY_POINTS: readonly EntryPoint[] = Object.entries(manifest.exports).flatMap(([path, target]) =>
  typeof target === "string"
    ? []
    : {
        specifier: manifest.name + path.slice(1),
        source: target.types.replace("./dist/types/", "packages/").replace(/\.d\.ts$/, ".ts"),
        bundle: target.default.slice("./dist/".length, -".js".length),
      },
);
