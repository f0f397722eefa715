// Files in and out of the page.

import * as z from "zod/mini";
import { messageOf } from "../protocol.js";
import { lessonWork } from "./lesson.js";
import { firstIssue, IN_ENGLISH, newerVersion, type Piece, SUMMARY, VERSION, type Work, workOn } from "./work.js";

const MAX_IR_MEGABYTES = 16;
const MAX_TRACE_MEGABYTES = 256;
const MAX_WORK_MEGABYTES = 500;

function assertWithin(name: string, { size }: Blob, megabytes: number): void {
  if (size > megabytes * 2 ** 20) throw new Error(`${name} is larger than the playground's limit of ${megabytes} MB.`);
}

/** Opens IR, a trace or a lesson. */
export async function workOfFile(name: string, file: Blob): Promise<Work> {
  const head = await file.slice(0, 256).text();
  const isTrace = /\.json$/i.test(name) || /^\s*\{/.test(head);
  assertWithin(name, file, isTrace ? MAX_TRACE_MEGABYTES : MAX_IR_MEGABYTES);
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

const WORK_FORMAT = "sandbox-ir-work";
const PIECES = z.object({
  version: z.int(),
  pieces: z.array(z.object({ summary: SUMMARY, content: z.record(z.string(), z.unknown()) })).check(z.minLength(1)),
});

export const workFile = (pieces: readonly Piece[]): string =>
  JSON.stringify({ format: WORK_FORMAT, version: VERSION, pieces });

export async function isWorkFile(file: Blob): Promise<boolean> {
  return new RegExp(`^\\s*\\{\\s*"format"\\s*:\\s*"${WORK_FORMAT}"`).test(await file.slice(0, 256).text());
}

export async function piecesOfFile(name: string, file: Blob): Promise<Piece[]> {
  assertWithin(name, file, MAX_WORK_MEGABYTES);
  let json: { version?: unknown };
  try {
    json = JSON.parse(await file.text());
  } catch {
    throw new Error(`${name} is not JSON, or was cut short.`);
  }
  if (Number(json.version) > VERSION) throw newerVersion(name, Number(json.version));
  const { data, error } = PIECES.safeParse(json, IN_ENGLISH);
  if (data === undefined) throw new Error(`${name} is damaged: ${firstIssue(error)}.`);
  return data.pieces;
}

export const stemOf = (name: string): string => name.replace(/(\.trace|\.step\d+)?\.\w+$/i, "");

/** The IR at a step has a name of its own, so that a command never names the user's original by mistake. */
export const stepFileName = (name: string, position: number): string =>
  `${stemOf(name)
    .replace(/[^\p{L}\p{N}._-]+/gu, "_")
    .replace(/^[.-]+/, "")}.step${position}.ll`;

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
