// How pieces of work are told apart, and recognised when they are opened again.

import { handoutOf, parseLesson } from "./lesson.js";
import { type Summary, VERSION, WORK, type Work } from "./work.js";

export const newId = (): string => crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);

/** 64 bits. The browser's digests are missing on a page that is served without TLS, as in a classroom. */
export function fingerprint(value: unknown): string {
  const text = JSON.stringify(value);
  let [low, high] = [0x811c9dc5, 0x9e3779b9];
  for (let i = 0; i < text.length; i++) {
    low = Math.imul(low ^ text.charCodeAt(i), 0x01000193);
    high = Math.imul((high >>> 13) ^ high ^ low, 0x85ebca6b);
  }
  return [low, high].map((half) => (half >>> 0).toString(36)).join("-");
}

/** Whether work is a lesson as it is handed out, with no answer in it. */
export function isStarter({ lesson, script, commands, input }: Work): boolean {
  if (lesson === "" || commands.length > 0) return false;
  const { start, inputs } = parseLesson(lesson);
  return script === start.text && input.text === inputs[0].text;
}

/** Whether the script is the user's own. A starter that was only run is no answer. */
export const hasAnswer = ({ lesson, script }: Work): boolean =>
  lesson !== "" && script !== parseLesson(lesson).start.text;

export function lessonIdentity(lesson: string): Pick<Summary, "title" | "origin" | "course"> {
  const { title, inputs } = parseLesson(lesson);
  return {
    title,
    origin: fingerprint(handoutOf(lesson)),
    course: { key: fingerprint([title, inputs[0].text]), title },
  };
}

export function newSummary(fields: Pick<Summary, "title"> & Partial<Summary>): Summary {
  const blank = { origin: "", course: null, isEdited: false, isSolved: false, time: Date.now() };
  return { ...blank, ...fields, id: newId(), version: VERSION, revision: newId() };
}

/** The summary of work that has just been opened. Someone's answer to a lesson is no part of the user's course. */
export function summaryOf(work: Work, title: string): Summary {
  if (isStarter(work)) return newSummary(lessonIdentity(work.lesson));
  return newSummary({
    title: work.lesson === "" ? title : `${parseLesson(work.lesson).title}, as it was shared`,
    origin: fingerprint(WORK.parse(work)),
  });
}

/** The title, with a number if the list has it already. */
export function freeTitle(title: string, pieces: readonly Summary[]): string {
  const taken = new Set(pieces.map((piece) => piece.title));
  const stem = title.replace(/ \(\d+\)$/, "");
  let free = title;
  for (let number = 2; taken.has(free); number++) free = `${stem} (${number})`;
  return free;
}
