// The lessons and examples that are built into the page, in the order of their files' names.

import { fingerprint, lessonIdentity } from "./identity.js";
import { handoutOf, lessonWork } from "./lesson.js";
import { type Work, workOn } from "./work.js";

const sorted = (files: Record<string, string>): [string, string][] =>
  Object.entries(files).sort(([a], [b]) => a.localeCompare(b, "en", { numeric: true }));

const lessons = import.meta.glob<string>("../../lessons/*.md", { query: "?raw", import: "default", eager: true });
const examples = import.meta.glob<string>("../../examples/*", { query: "?raw", import: "default", eager: true });

export const LESSONS = sorted(lessons).map(([, text]) => {
  const { title, course } = lessonIdentity(text);
  return { title, key: course?.key as string, work: lessonWork(text) };
});

/** The fingerprints of the lessons in links and stored work of version 1. Some of their checks misjudge answers. */
const FIRST_EDITIONS = [
  "9p2ies-o8ouqf",
  "p64d9h-1lfdexc",
  "108txpj-17sh18e",
  "11eh9nf-1rtiirj",
  "1bj9jxy-19q1i4x",
  "1dnrk2q-2ftinn",
  "1vk21p7-89ofcn",
  "1uxzfvx-6q2ieq",
];

/** The built-in lesson of which a text is the handout or the first edition. */
export function builtInLesson(text: string): string | undefined {
  const oldKey = FIRST_EDITIONS.includes(fingerprint(text)) ? lessonIdentity(text).course?.key : undefined;
  return LESSONS.find(({ key, work }) => key === oldKey || handoutOf(work.lesson) === text)?.work.lesson;
}

/** An example's first line is its title, and its second its pipeline. A `.script` file of the same name is its script. */
export const EXAMPLES: readonly { readonly title: string; readonly work: Work }[] = sorted(examples)
  .filter(([path]) => path.endsWith(".ll"))
  .map(([path, text]) => {
    const [, title, pipeline, body] = /^; (.*)\n; passes: (.*)\n+([\s\S]*)$/.exec(text) as string[];
    const script = examples[path.replace(/ll$/, "script")] ?? "";
    return {
      title,
      work: workOn({ kind: "ir", name: path.replace(/^.*\/\d+-/, ""), text: body }, { pipeline, script }),
    };
  });

export const STARTS: readonly Work[] = [...LESSONS, ...EXAMPLES].map(({ work }) => work);
