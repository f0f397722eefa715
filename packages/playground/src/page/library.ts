// The lessons and examples that are built into the page, in the order of their files' names.

import { lessonIdentity } from "./identity.js";
import { lessonWork } from "./lesson.js";
import { type Work, workOn } from "./work.js";

const sorted = (files: Record<string, string>): [string, string][] =>
  Object.entries(files).sort(([a], [b]) => a.localeCompare(b, "en", { numeric: true }));

const lessons = import.meta.glob<string>("../../lessons/*.md", { query: "?raw", import: "default", eager: true });
const examples = import.meta.glob<string>("../../examples/*", { query: "?raw", import: "default", eager: true });

export const LESSONS = sorted(lessons).map(([, text]) => {
  const { title, course } = lessonIdentity(text);
  return { title, key: course?.key as string, work: lessonWork(text) };
});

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
