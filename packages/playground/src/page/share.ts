// Share links: `#share=VERSION.DATA`, where DATA is the work as JSON, deflated, in base64url.

import { firstIssue, IN_ENGLISH, newerVersion, VERSION, WORK, type Work } from "./work.js";

export const SHARE_PREFIX = "#share=";
const MAX_LINK = 500_000;
const MAX_MEGABYTES = 16;

class TooLarge extends Error {}

async function through(bytes: BlobPart, stream: GenericTransformStream): Promise<Uint8Array> {
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      size += chunk.length;
      if (size > MAX_MEGABYTES * 2 ** 20) controller.terminate();
      else controller.enqueue(chunk);
    },
  });
  const result = await new Response(new Blob([bytes]).stream().pipeThrough(stream).pipeThrough(limit)).arrayBuffer();
  if (size > result.byteLength) throw new TooLarge(`This link holds more than the limit of ${MAX_MEGABYTES} MB.`);
  return new Uint8Array(result);
}

export async function toFragment(work: Work): Promise<string> {
  const json = new TextEncoder().encode(JSON.stringify(work));
  const bytes = json.length > MAX_MEGABYTES * 2 ** 20 ? null : await through(json, new CompressionStream("deflate"));
  if (bytes === null || (bytes.length * 4) / 3 > MAX_LINK)
    throw new Error("This is too large for a link. Download this work, or its trace, and send that instead.");
  const data = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return `${SHARE_PREFIX}${VERSION}.${data.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

export async function fromFragment(fragment: string): Promise<Work> {
  const [, version, data] = /^(\d+)\.(.*)$/s.exec(fragment.slice(SHARE_PREFIX.length)) ?? [];
  if (Number(version) > VERSION) throw newerVersion("This link", Number(version));
  let json: unknown;
  try {
    const bytes = Uint8Array.from(atob(data.replaceAll("-", "+").replaceAll("_", "/")), (char) => char.charCodeAt(0));
    json = JSON.parse(new TextDecoder().decode(await through(bytes, new DecompressionStream("deflate"))));
  } catch (error) {
    throw error instanceof TooLarge
      ? error
      : new Error("This link is damaged or was cut short. Ask for the whole link again.");
  }
  const work = WORK.safeParse(json, IN_ENGLISH);
  if (work.success) return work.data;
  throw new Error(`This link is damaged: ${firstIssue(work.error)}.`);
}
