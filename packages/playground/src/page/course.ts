// The user's progress through the built-in lessons and those that were shared with them.

import { LESSONS } from "./library.js";
import type { Summary, Work } from "./work.js";

export interface Entry {
  readonly title: string;
  readonly progress: "new" | "started" | "solved";
  /** A built-in lesson, or else the latest piece of work on a shared one. */
  readonly opens: { readonly work: Work } | { readonly id: string };
}

/** `pieces` has the latest first. */
export function courseOf(pieces: readonly Summary[]): Entry[] {
  const progressOf = (key: string): Entry["progress"] => {
    const answers = pieces.filter(({ course }) => course?.key === key);
    if (answers.some(({ isSolved }) => isSolved)) return "solved";
    return answers.some(({ isEdited }) => isEdited) ? "started" : "new";
  };
  const entries = new Map<string, Entry>(
    LESSONS.map(({ title, key, work }, index) => [
      key,
      { title: `${index + 1}. ${title}`, progress: progressOf(key), opens: { work } },
    ]),
  );
  for (const { course, id } of pieces)
    if (course !== null && !entries.has(course.key))
      entries.set(course.key, { title: course.title, progress: progressOf(course.key), opens: { id } });
  return [...entries.values()];
}
