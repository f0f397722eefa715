// Files in and out of the page.

import { messageOf } from "../protocol.js";
import { lessonWork } from "./lesson.js";
import { type Work, workOn } from "./work.js";

const MAX_IR_MEGABYTES = 16;
const MAX_TRACE_MEGABYTES = 256;

/** Opens IR, a trace or a lesson. */
export async function workOfFile(name: string, file: Blob): Promise<Work> {
  const head = await file.slice(0, 256).text();
  const isTrace = /\.json$/i.test(name) || /^\s*\{/.test(head);
  const limit = isTrace ? MAX_TRACE_MEGABYTES : MAX_IR_MEGABYTES;
  if (file.size > limit * 2 ** 20) throw new Error(`${name} is larger than the playground's limit of ${limit} MB.`);
  if (/\.bc$/i.test(name) || head.startsWith("BC\ufffd"))
    throw new Error(`${name} is bitcode. Open it with 'sandbox-ir play FILE', or turn it into text with llvm-dis.`);
  let text: string;
  try {
    text = new TextDecoder("utf-8", { fatal: true }).decode(await file.arrayBuffer());
  } catch {
    throw new Error(`${name} is not UTF-8 text. Save it as UTF-8 and open it again.`);
  }
  if (!/\.(md|markdown)$/i.test(name))
    return workOn(isTrace ? { kind: "trace", name, text } : { kind: "ir", name, text: text.replaceAll("\r\n", "\n") });
  try {
    return lessonWork(text);
  } catch (error) {
    throw new Error(`${name}: ${messageOf(error)}.`);
  }
}

export const stemOf = (name: string): string => name.replace(/(\.trace)?\.\w+$/i, "");

export function download(name: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  URL.revokeObjectURL(href);
}

/** The words of a command line, quoted for a POSIX shell. */
export function commandLine(...words: string[]): string[] {
  const quoted = (word: string): string => {
    const [, flag = "", value] = /^(-[\w-]+=)?(.*)$/s.exec(word) as string[];
    return /^[\w.,/@=-]+$/.test(value) ? word : `${flag}'${value.replaceAll("'", "'\\''")}'`;
  };
  return ["sandbox-ir", ...words.map(quoted)];
}
