// Lessons are Markdown files. Fenced blocks with a role in their info string hold the exercise.

import { lexer, type Token, walkTokens } from "marked";
import type { Exercise, Part } from "../protocol.js";
import { type Work, workOn } from "./work.js";

export interface Lesson extends Exercise {
  readonly title: string;
  readonly prose: readonly Token[];
  /** Slips in the file that do not keep it from opening. */
  readonly faults: readonly string[];
}

const ANSWERS = ["ts solution", "ts right", "ts wrong"];
const SINGLES = ["ts start", "ts check", "ts solution"];
const ROLES = [...new Set(["llvm input", ...SINGLES, ...ANSWERS])];

const infoOf = (token: Token): string => (token.type === "code" ? (token.lang ?? "") : "");

const plainText = (token: Token): string =>
  "tokens" in token && token.tokens ? token.tokens.map(plainText).join("") : "text" in token ? token.text : "";

/** Blocks that look as if they had a role, but would be shown as prose. */
function strayBlocks(token: Token, line: number): string[] {
  const faults: string[] = [];
  walkTokens([token], (inner) => {
    const info = infoOf(inner);
    if (ROLES.includes(info) && inner !== token)
      faults.push(`line ${line}: the block '${info}' is inside a list or a quote, so it is shown as prose`);
    else if (!ROLES.includes(info) && /\s/.test(info))
      faults.push(`line ${line}: '${info}' is no role, so the block is shown as prose. Roles: ${ROLES.join(", ")}`);
  });
  return faults;
}

export function parseLesson(text: string): Lesson {
  const parts = new Map<string, Part[]>(ROLES.map((role) => [role, []]));
  const prose: Token[] = [];
  const faults: string[] = [];
  let title: string | null = null;
  let line = 1;
  for (const token of lexer(text)) {
    const role = infoOf(token);
    const found = parts.get(role);
    if (found?.length === 1 && SINGLES.includes(role))
      faults.push(`line ${line}: this is a second block '${role}', and only the first is used`);
    faults.push(...strayBlocks(token, line));
    if (found !== undefined && token.type === "code") found.push({ text: `${token.text}\n`, line });
    else if (title === null && token.type === "heading" && token.depth === 1) title = plainText(token);
    else prose.push(token);
    line += token.raw.split("\n").length - 1;
  }
  if (title === null) throw new Error("the lesson has no title, such as '# Values and uses'");
  const all = (role: string): Part[] => parts.get(role) as Part[];
  const required = (role: string): Part[] => {
    if (all(role).length === 0) throw new Error(`the lesson has no block that starts with \`\`\`${role}`);
    return all(role);
  };
  return {
    title,
    prose,
    faults,
    inputs: required("llvm input"),
    start: required("ts start")[0],
    check: required("ts check")[0],
    solution: all("ts solution")[0] ?? null,
    right: all("ts right"),
    wrong: all("ts wrong"),
  };
}

/** A lesson's text without its answers. */
export function handoutOf(lesson: string): string {
  const kept = lexer(lesson).filter((token) => !ANSWERS.includes(infoOf(token)));
  return kept.map(({ raw }) => raw).join("");
}

export function lessonWork(lesson: string): Work {
  const { inputs, start } = parseLesson(lesson);
  return workOn({ kind: "ir", name: "lesson.ll", text: inputs[0].text }, { lesson, script: start.text });
}
