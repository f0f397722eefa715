// pipeline := [element ("," element)*]
// element  := name [brackets(options)] [brackets(pipeline)]  |  name [brackets(text)]
// options  := [option (("," | ";") option)* [";"]]
// option   := name ["=" value]
//
// Brackets are (…) or <…>. We write `a(option)<b>` and LLVM writes `a<option>(b)`, so it is the name, and not the kind
// of bracket, that says what is inside. As in LLVM, `print<analysis>` is one name.

import { PipelineError } from "./errors.js";

export const PASS_NAME = /^([A-Za-z_][\w.-]*|print<[\w.-]+>)$/;
const MAX_NESTING = 64;
const CLOSERS: Readonly<Record<string, string | undefined>> = { "(": ")", "<": ">" };

/** What the brackets after a name hold. Options may come before passes. */
export type Content = "options" | "passes" | "text";

export interface OptionSyntax {
  readonly name: string;
  readonly value: string | null;
  readonly offset: number;
}

export interface ElementSyntax {
  readonly name: string;
  readonly offset: number;
  /** All of it, as it was written. */
  readonly source: string;
  readonly options: readonly OptionSyntax[];
  readonly nested: readonly ElementSyntax[] | null;
  /** What was in the brackets of a name that takes text. */
  readonly text: string | null;
}

export function parseSyntax(text: string, contentOf: (name: string) => Content): ElementSyntax[] {
  let at = 0;
  const fail = (problem: string, offset = at): never => {
    throw new PipelineError(problem, text, offset);
  };
  const peek = (): string => {
    while (/\s/.test(text[at] ?? "")) at++;
    return text[at] ?? "";
  };
  const take = (pattern: RegExp): string | null => {
    peek();
    pattern.lastIndex = at;
    const token = pattern.exec(text)?.[0] ?? null;
    at += token?.length ?? 0;
    return token;
  };
  const expected = (what: string): never =>
    fail(`expected ${what}, but ${at < text.length ? `found '${text[at]}'` : "the pipeline ends"}`);
  const word = (what: string): { name: string; offset: number } => {
    const name = take(/print<[\w.-]+>|[\w.-]+/y) ?? expected(what);
    return { name, offset: at - name.length };
  };

  // `opt -print-pipeline-passes` ends some lists of options with a `;`.
  const isMore = (separator: string | null, closer: string): boolean =>
    separator === "," || (separator === ";" && peek() !== closer);

  /** Reads items up to `closer`, which is empty for the end of the text. */
  function list<Item>(closer: string, separator: RegExp, item: () => Item): Item[] {
    const items: Item[] = [];
    if (peek() !== closer) {
      do items.push(item());
      while (isMore(take(separator), closer));
    }
    if (peek() !== closer) expected(closer === "" ? "','" : `',' or '${closer}'`);
    at += closer.length;
    return items;
  }

  /** Takes an opening bracket, if one comes next, and returns the one that closes it. */
  const open = (): string | undefined => CLOSERS[take(/[(<]/y) ?? ""];

  function options(): OptionSyntax[] {
    const closer = open();
    if (closer === undefined) return [];
    return list(closer, /[,;]/y, () => {
      const option = word("an option's name");
      const value = take(/=/y) === null ? null : (take(/[^,;()<>]+/y) ?? expected("a value")).trim();
      return { ...option, value };
    });
  }

  function bracketedText(): string | null {
    const first = open();
    if (first === undefined) return null;
    const start = at;
    for (const closers = [first]; closers.length > 0; ) {
      take(/[^()<>]*/y);
      const inner = open();
      if (inner !== undefined) closers.push(inner);
      else if (peek() !== closers.at(-1)) expected(`'${closers.at(-1)}'`);
      else at += (closers.pop() as string).length;
    }
    return text.slice(start, at - 1).trim();
  }

  /** Before passes, options are told by a second pair of brackets, or by an `=`. */
  function optionsComeNext(): boolean {
    const pattern = /\s*[(<](?:[^()<>]*[)>]\s*[(<]|\s*[\w.-]+\s*=)/y;
    pattern.lastIndex = at;
    return pattern.test(text);
  }

  function element(depth: number): ElementSyntax {
    const { name, offset } = word("a pass name");
    const content = contentOf(name);
    const inside = content === "text" ? bracketedText() : null;
    const given = content === "options" || (content === "passes" && optionsComeNext()) ? options() : [];
    const closer = content === "passes" ? open() : undefined;
    const nested = closer === undefined ? null : pipeline(closer, depth + 1);
    return { name, offset, source: text.slice(offset, at).trimEnd(), options: given, nested, text: inside };
  }

  function pipeline(closer: string, depth: number): ElementSyntax[] {
    if (depth > MAX_NESTING) fail(`pipelines nest at most ${MAX_NESTING} deep`);
    return list(closer, /,/y, () => element(depth));
  }

  return pipeline("", 0);
}
