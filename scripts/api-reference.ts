// Usage: pnpm docs:api [--check]
// Writes docs/api/ from the declarations in dist/, so the reference says what the package ships.
// With --check it writes nothing, and fails if a page is out of date.

import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./bundle.js";
import { ancestorsOf, type Declaration, declarationFile, findDeclaration, namesTakenBy } from "./declarations.js";
import { ENTRY_POINTS } from "./entry-points.js";

const NOTICE = "Generated from the package's declarations by `pnpm docs:api`.";

interface Export extends Declaration {
  readonly page: string;
  readonly exportedAs: string;
}

const EXPORTS = ENTRY_POINTS.flatMap(({ source, bundle }): Export[] => {
  const entry = declarationFile(source);
  const names = [...namesTakenBy(entry).keys()].sort((a, b) => a.localeCompare(b, "en"));
  return names.map((name) => {
    const declaration = findDeclaration(name, entry);
    if (declaration === null) throw new Error(`cannot find the declaration of ${name}, which ${source} exports`);
    return { ...declaration, page: `${bundle}.md`, exportedAs: name };
  });
});

/** A heading's anchor, which is numbered if an earlier heading differs from it only in case. */
function linkTo(target: Export): string {
  const anchor = target.exportedAs.toLowerCase();
  const alike = EXPORTS.filter(({ page, exportedAs }) => page === target.page && exportedAs.toLowerCase() === anchor);
  const index = alike.indexOf(target);
  return `[${target.exportedAs}](${target.page}#${anchor}${index === 0 ? "" : `-${index}`})`;
}

const codeBlock = (text: string): string => `\`\`\`ts\n${text}\`\`\`\n`;

/** An ancestor that has a section of its own is linked. Any other is shown in full. */
function sectionOf(exported: Export): string {
  const parts = [`## ${exported.exportedAs}\n`, codeBlock(exported.text)];
  const links: string[] = [];
  const shownElsewhere = new Set<string>();
  for (const ancestor of ancestorsOf(exported)) {
    const section = EXPORTS.find(({ name, file }) => name === ancestor.name && file === ancestor.file);
    if (section !== undefined) {
      links.push(linkTo(section));
      for (const { name } of ancestorsOf(section)) shownElsewhere.add(name);
    } else if (!shownElsewhere.has(ancestor.name)) {
      parts.push(`Inherited from \`${ancestor.name}\`, which is not exported:\n`, codeBlock(ancestor.text));
    }
  }
  if (links.length > 0) parts.push(`Inherits members from ${links.join(", ")}.\n`);
  return parts.join("\n");
}

function publish(page: string, text: string): void {
  const path = join(ROOT, "docs/api", page);
  if (!process.argv.includes("--check")) writeFileSync(path, text);
  else if (!existsSync(path) || readFileSync(path, "utf8") !== text) {
    console.error(`docs/api/${page} is out of date; \`pnpm docs:api\` writes it`);
    process.exitCode = 1;
  }
}

for (const { specifier, bundle } of ENTRY_POINTS) {
  const sections = EXPORTS.filter(({ page }) => page === `${bundle}.md`).map(sectionOf);
  publish(`${bundle}.md`, [`# ${specifier}\n\n${NOTICE}\n`, ...sections].join("\n"));
}
const rows = ENTRY_POINTS.map(({ specifier, bundle }) => `- [${specifier}](${bundle}.md)\n`);
publish("README.md", `# API reference\n\n${NOTICE}\n\n${rows.join("")}`);
