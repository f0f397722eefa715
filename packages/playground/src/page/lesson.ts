// Lessons are Markdown files. Fenced blocks with a role in their info string hold the exercise.

import { lexer, type Token, type Tokens } from "marked";
import type { Exercise } from "../protocol.js";
import { type Work, workOn } from "./work.js";

export interface Lesson extends Exercise {
  readonly title: string;
  readonly prose: readonly Token[];
  readonly start: string;
  readonly solution: string;
}

const ROLES = ["llvm input", "ts start", "ts solution", "ts check", "ts wrong"];

export function parseLesson(text: string): Lesson {
  const tokens = lexer(text);
  const isPart = (token: Token): token is Tokens.Code => token.type === "code" && ROLES.includes(token.lang ?? "");
  const blocks = (role: string): string[] => {
    const found = tokens.filter(isPart).filter(({ lang }) => lang === role);
    if (found.length === 0) throw new Error(`the lesson has no block that starts with \`\`\`${role}`);
    return found.map((block) => `${block.text}\n`);
  };
  const heading = tokens.find((token): token is Tokens.Heading => token.type === "heading" && token.depth === 1);
  if (heading === undefined) throw new Error("the lesson has no title, such as '# Values and uses'");
  return {
    title: heading.text,
    prose: tokens.filter((token) => token !== heading && !isPart(token)),
    modules: blocks("llvm input"),
    start: blocks("ts start")[0],
    solution: blocks("ts solution")[0],
    check: blocks("ts check")[0],
  };
}

export function lessonWork(lesson: string): Work {
  const { modules, start } = parseLesson(lesson);
  return workOn({ kind: "ir", name: "lesson.ll", text: modules[0] }, { lesson, script: start });
}
