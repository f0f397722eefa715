// Finds top-level declarations in the `.d.ts` files under dist/types. It relies on the layout that tsc prints.

import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { ROOT } from "./bundle.js";
import { WORKSPACE_ENTRIES } from "./entry-points.js";

export interface Declaration {
  readonly name: string;
  readonly file: string;
  /** With its comment and its overloads, and without private members. */
  readonly text: string;
}

const NAME_LIST = /^(?:export|import)(?: type)? \{([^}]*)\} from "([^"]+)";$/gm;
/** A top-level statement with its comment. tsc indents all that is inside one, but for the line that closes it. */
const STATEMENT =
  /^(?:\/\*\*(?:(?!\*\/)[\s\S])*\*\/\n)?(?:export )?(?:declare )?(?:abstract )?(?:class|interface|type|function|const|namespace) (\w+).*\n(?:[ }\])>].*\n)*/gm;
const PRIVATE_MEMBER = /^( +\/\*\*((?!\*\/)[\s\S])*\*\/\n)? +private .*\n/gm;

/** The `.d.ts` file that the build makes of a source file. */
export function declarationFile(source: string): string {
  return join(ROOT, source.replace("packages/", "dist/types/").replace(/\.ts$/, ".d.ts"));
}

/** Each name that a file takes from another, with that file and the name that it has there. */
export function namesTakenBy(file: string): Map<string, { file: string; name: string }> {
  const origins = new Map<string, { file: string; name: string }>();
  for (const [, list, from] of readFileSync(file, "utf8").matchAll(NAME_LIST)) {
    const entry = WORKSPACE_ENTRIES.find(({ specifier }) => specifier === from);
    const path = entry ? declarationFile(entry.source) : join(dirname(file), from.replace(/\.js$/, ".d.ts"));
    for (const [, name, alias = name] of list.matchAll(/(\w+)(?: as (\w+))?\s*(?:,|$)/g))
      origins.set(alias, { file: path, name });
  }
  return origins;
}

/** What `name` means in `file`. Null for a global, such as `Error`. */
export function findDeclaration(name: string, file: string): Declaration | null {
  const statements = [...readFileSync(file, "utf8").matchAll(STATEMENT)].filter((match) => match[1] === name);
  if (statements.length === 0) {
    const origin = namesTakenBy(file).get(name);
    return origin === undefined ? null : findDeclaration(origin.name, origin.file);
  }
  const text = statements
    .map(([statement]) => statement)
    .join("")
    .replace(PRIVATE_MEMBER, "")
    .replace(/^(export )?(declare )?/gm, "")
    .replace(/import\("[^"]*"\)\./g, "")
    .replace(/^( {4})+/gm, (indent) => indent.slice(indent.length / 2));
  return { name, file, text };
}

/** The classes and interfaces that a declaration extends, directly or not, nearest first. */
export function ancestorsOf({ text, file }: Declaration): Declaration[] {
  const heading = /^(?:abstract )?(?:class|interface) \w+(?:<.*?>)? extends (.*?)(?: implements .*)? \{$/m.exec(text);
  // `Omit` and `Pick` take members from their first argument. No other type argument is a base.
  const bases = (heading?.[1] ?? "").replace(/\b(?:Omit|Pick)<(\w+)/g, "$1<").replace(/<.*?>+/g, "");
  return (bases.match(/\w+/g) ?? [])
    .flatMap((name) => findDeclaration(name, file) ?? [])
    .flatMap((base) => [base, ...ancestorsOf(base)]);
}
