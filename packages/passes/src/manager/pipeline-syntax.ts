// pipeline := [element ("," element)*]
// element  := name ["(" [option (("," | ";") option)*] ")"] ["<" pipeline ">"]
// option   := name ["=" value]
//
// As in LLVM, the printer of an analysis is named `print<analysis>`. That is one name, and no nested pipeline.

import { PipelineError } from "./errors.js";

export const PASS_NAME = /^([A-Za-z_][\w.-]*|print<[\w.-]+>)$/;
const MAX_NESTING = 64;

export interface OptionSyntax {
  readonly name: string;
  readonly value: string | null;
  readonly offset: number;
}

export interface ElementSyntax {
  readonly name: string;
  readonly offset: number;
  readonly options: readonly OptionSyntax[];
  readonly nested: readonly ElementSyntax[] | null;
}

export function parseSyntax(text: string): ElementSyntax[] {
  let at = 0;
  const fail = (problem: string, offset = at): never => {
    throw new PipelineError(problem, text, offset);
  };
  const take = (pattern: RegExp): string | null => {
    while (/\s/.test(text[at] ?? "")) at++;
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

  function options(): OptionSyntax[] {
    const list: OptionSyntax[] = [];
    if (take(/\(/y) === null || take(/\)/y) !== null) return list;
    do {
      const option = word("an option's name");
      const value = take(/=/y) === null ? null : (take(/[^,;()<>]+/y) ?? expected("a value")).trim();
      list.push({ ...option, value });
    } while (take(/[,;]/y) !== null);
    return take(/\)/y) === null ? expected("',' or ')'") : list;
  }

  function pipeline(depth: number): ElementSyntax[] {
    if (depth > MAX_NESTING) fail(`pipelines nest at most ${MAX_NESTING} deep`);
    const end = depth === 0 ? /$/y : />/y;
    const elements: ElementSyntax[] = [];
    if (take(end) !== null) return elements;
    do {
      elements.push({ ...word("a pass name"), options: options(), nested: take(/</y) ? pipeline(depth + 1) : null });
    } while (take(/,/y) !== null);
    return take(end) === null ? expected(depth === 0 ? "','" : "',' or '>'") : elements;
  }

  return pipeline(0);
}
