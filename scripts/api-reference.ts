// Usage: pnpm docs:api
// Writes docs/api/ from the declarations in dist/, so the reference says what the package ships.

import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { ROOT } from "./bundle.js";
import { ENTRY_POINTS, WORKSPACE_ENTRIES } from "./entry-points.js";

const FOLDER = join(ROOT, "docs/api");
const LISTED = /^(?:export|import)(?: type)? \{([^}]*)\} from "([^"]+)";$/gm;
/** A top-level statement with its comment. tsc indents all that is inside one, but for the line that closes it. */
const STATEMENT =
  /^(\/\*\*(?:(?!\*\/)[\s\S])*\*\/\n)?export (?:declare )?(?:abstract )?\w+ (\w+).*\n(?:[ }\])>].*\n)*/gm;

const declarationsOf = (source: string): string =>
  join(ROOT, source.replace("packages/", "dist/types/").replace(/\.ts$/, ".d.ts"));

/** Each name that a file takes from another, with that file. */
function listedIn(file: string): Map<string, string> {
  const entries = [...readFileSync(file, "utf8").matchAll(LISTED)].flatMap(([, names, from]) => {
    const entry = WORKSPACE_ENTRIES.find(({ specifier }) => specifier === from);
    const path =
      entry === undefined ? join(dirname(file), from.replace(/\.js$/, ".d.ts")) : declarationsOf(entry.source);
    return Array.from(names.matchAll(/(\w+)\s*(?:,|$)/g), ([, name]) => [name, path] as const);
  });
  return new Map(entries);
}

function declarationOf(name: string, file: string): string {
  const statements = [...readFileSync(file, "utf8").matchAll(STATEMENT)].filter((match) => match[2] === name);
  if (statements.length === 0) {
    const origin = listedIn(file).get(name);
    if (origin === undefined) throw new Error(`${file} does not declare ${name}`);
    return declarationOf(name, origin);
  }
  return statements
    .map(([text]) => text)
    .join("")
    .replace(/^( +\/\*\*((?!\*\/)[\s\S])*\*\/\n)? +private .*\n/gm, "")
    .replace(/^export (declare )?/gm, "")
    .replace(/import\("[^"]*"\)\./g, "")
    .replace(/^( {4})+/gm, (indent) => indent.slice(indent.length / 2));
}

mkdirSync(FOLDER, { recursive: true });
const notice = "Generated from the package's declarations by `pnpm docs:api`.";
const rows = ENTRY_POINTS.map(({ specifier, source, bundle }) => {
  const exported = [...listedIn(declarationsOf(source))].sort(([a], [b]) => a.localeCompare(b, "en"));
  const sections = exported.map(([name, file]) => `## ${name}\n\n\`\`\`ts\n${declarationOf(name, file)}\`\`\`\n`);
  writeFileSync(join(FOLDER, `${bundle}.md`), [`# ${specifier}\n\n${notice}\n`, ...sections].join("\n"));
  return `- [${specifier}](${bundle}.md)\n`;
});
writeFileSync(join(FOLDER, "README.md"), `# API reference\n\n${notice}\n\n${rows.join("")}`);
