// Seeded damage to IR text, and the promises that the parser must keep whatever it is given.

import { readdirSync, readFileSync } from "node:fs";
import { ParseError, parseModule, printModule, VersionError, verifyModule } from "sandbox-ir";

/** Each fixture's path under `fixtures/`, and its text with one character per byte. */
export function readFixtures(...folders: string[]): [string, string][] {
  return folders.flatMap((folder) => {
    const directory = new URL(`fixtures/${folder}/`, import.meta.url);
    const read = (name: string): [string, string] => [
      `${folder}/${name}`,
      readFileSync(new URL(name, directory), "latin1"),
    ];
    return readdirSync(directory).sort().map(read);
  });
}

const TOKEN = /"[^"\n]*"|[+-](?:inf|q?s?nan)\b|[%@!#$^]?[-\w$.]+:?|\s+|[\s\S]/g;
const EXTREMES = [
  "0",
  "-1",
  "1",
  "255",
  "65536",
  "4294967295",
  "4294967296",
  "18446744073709551616",
  "1.5",
  "0x7FF8",
  "1.0e-5000",
  "0x1.8p99999999999",
];

/** Tokens of one sort can often stand for each other, so that the damage gets past the grammar. */
function sortOf(token: string): string {
  if (/^([ib]\d+|ptr|float|double|half|x86_fp80|fp128|ppc_fp128|token|label|metadata|void)$/.test(token)) return "type";
  return token.endsWith(":") ? "label" : /^[a-z]/i.test(token) ? "word" : token.replace(/^-?\d/, "0")[0];
}

export class Mutator {
  private state = 0;
  private readonly texts: string[][];
  private readonly bySort = new Map<string, string[]>();

  constructor(texts: readonly string[]) {
    this.texts = texts.map((text) => text.replace(/^;.*\n/gm, "").match(TOKEN) ?? []);
    for (const token of new Set(this.texts.flat())) {
      const peers = this.bySort.get(sortOf(token)) ?? [];
      peers.push(token);
      this.bySort.set(sortOf(token), peers);
    }
  }

  /** The same seed gives the same text. */
  mutant(seed: number): Buffer {
    this.state = seed;
    let tokens = [...this.pick(this.texts)];
    for (let edits = this.pick([1, 1, 1, 2, 4]); edits > 0; edits--) tokens = this.mutate(tokens);
    return Buffer.from(tokens.join(""), "latin1");
  }

  private mutate(tokens: string[]): string[] {
    if (tokens.length < 2) return tokens;
    let at = this.below(tokens.length - 1);
    if (tokens[at].trim() === "") at++;
    const sort = sortOf(tokens[at]);
    const choice = this.below(20);
    if (choice < 5) return tokens.with(at, this.pick(tokens.filter((token) => sortOf(token) === sort)));
    if (choice < 9) return tokens.with(at, this.pick(this.bySort.get(sort) ?? EXTREMES));
    if (choice < 11) return tokens.with(at, tokens[at].replace(/-?\d+/, this.pick(EXTREMES)));
    if (choice < 13) return tokens.toSpliced(at, this.pick([1, 1, 3, 6]));
    if (choice < 15) return tokens.toSpliced(at, 0, this.pick(this.pick(this.texts)), " ");
    if (choice === 15) return tokens.with(at, String.fromCharCode(this.below(256)));
    if (choice === 16) return tokens.slice(0, at);
    const lines = tokens.join("").split("\n");
    const line = this.below(lines.length);
    const moved = choice === 17 ? [] : [lines[line]];
    if (choice !== 18) lines.splice(line, 1);
    return (
      lines
        .toSpliced(this.below(lines.length + 1), 0, ...moved)
        .join("\n")
        .match(TOKEN) ?? []
    );
  }

  private pick<Item>(items: readonly Item[]): Item {
    return items[this.below(items.length)];
  }

  private below(limit: number): number {
    this.state = (this.state + 0x9e3779b9) | 0;
    let bits = Math.imul(this.state ^ (this.state >>> 16), 0x21f0aaad);
    bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
    return ((bits ^ (bits >>> 15)) >>> 0) % limit;
  }
}

const QUIET = { onWarning: () => {} };

export type Outcome = "refused" | "invalid" | "valid";

/** The order of predecessors follows the order in which branches were read, which printing may change. */
const withoutPreds = (text: string): string => text.replace(/; preds = .*/g, "");

/** Throws unless the text is refused with a `ParseError`, or is printable and, if valid, reads back the same. */
export function tryText(text: Uint8Array): Outcome {
  let module: ReturnType<typeof parseModule>;
  try {
    module = parseModule(text, QUIET);
  } catch (error) {
    if (error instanceof ParseError) return "refused";
    throw error;
  }
  const printed = printModule(module);
  if (verifyModule(module).length > 0) return "invalid";
  const again = parseModule(printed, { ...QUIET, llvmVersion: module.llvmVersion });
  const [problem] = verifyModule(again);
  if (problem !== undefined) throw new Error(`valid at first, but not once printed: ${problem.message}`);
  if (withoutPreds(printModule(again)) !== withoutPreds(printed))
    throw new Error("the printed text reads back differently");
  if (module.llvmVersion === 23) tryFor22(module, printed);
  return "valid";
}

/** Writing for LLVM 22 is refused with a `VersionError`, or gives valid text of LLVM 22. It leaves the module alone. */
function tryFor22(module: ReturnType<typeof parseModule>, printed: string): void {
  try {
    const [problem] = verifyModule(
      parseModule(printModule(module, { llvmVersion: 22 }), { ...QUIET, llvmVersion: 22 }),
    );
    if (problem !== undefined) throw new Error(`not valid once written for LLVM 22: ${problem.message}`);
  } catch (error) {
    if (!(error instanceof VersionError)) throw error;
  }
  if (printModule(module) !== printed) throw new Error("writing for LLVM 22 changed the module");
}
