// Traces as JSON text.

import { toDotPath } from "zod/v4/core";
import { addedNode } from "./apply.js";
import { checkConsistency } from "./consistency.js";
import { damaged, TraceError } from "./error.js";
import { DEFAULTS, FIELDS, type Patch, type SnapshotNode, sameValue } from "./model.js";
import { FILE, FORMAT, HEADER, IN_ENGLISH, VERSION } from "./schema.js";
import { MAX_LENGTH, MAX_MEGABYTES, refuseLength } from "./size.js";
import type { Step } from "./steps.js";
import { Trace } from "./trace.js";
import { fromVersion1 } from "./version-1.js";

function compactNode(node: SnapshotNode): object {
  const stated = FIELDS.filter((field) => !sameValue(node[field], DEFAULTS[field]));
  return { id: node.id, kind: node.kind, ...Object.fromEntries(stated.map((field) => [field, node[field]])) };
}

function compactStep({ patches, ...event }: Step): object {
  const compact = (patch: Patch): object => {
    const node = addedNode(patch);
    return node === null ? patch : { ...patch, value: compactNode(node) };
  };
  return patches.length === 0 ? event : { ...event, patches: patches.map(compact) };
}

/** A trace as JSON, with one line for each node and each step. */
export function serializeTrace(trace: Trace): string {
  if (!(trace instanceof Trace)) throw new TraceError("expected a trace, as a recording's stop() returns it");
  // The frame around the lines is shorter than this.
  let length = 200;
  const line = (item: object): string => {
    const text = JSON.stringify(item);
    length += text.length + 2;
    if (length > MAX_LENGTH) refuseLength();
    return `\n${text}`;
  };
  const nodes = trace.nodes.map((node) => line(compactNode(node)));
  const steps = trace.steps.map((step) => line(compactStep(step)));
  return `{"format":"${FORMAT}","version":${VERSION},\n"start":{"root":${trace.root},"nodes":[${nodes}\n]},\n"steps":[${steps}\n]}\n`;
}

function decode(bytes: Uint8Array): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new TraceError("the trace is not UTF-8 text, or was cut short");
  }
}

/** Reads a trace, and checks all of it. Throws a `TraceError` if it is damaged or from a newer version. */
export function parseTrace(json: string | Uint8Array): Trace {
  if (typeof json !== "string" && !(json instanceof Uint8Array))
    throw new TraceError("expected a trace's JSON, as a string or as bytes");
  if (json.length > MAX_LENGTH) throw new TraceError(`the trace is over the limit of ${MAX_MEGABYTES} MB`);
  const text = typeof json === "string" ? json.replace(/^\ufeff/, "") : decode(json);
  let data: unknown;
  try {
    data = JSON.parse(text);
  } catch (error) {
    throw new TraceError(`the trace is not JSON, or was cut short: ${(error as Error).message}`);
  }
  const header = HEADER.safeParse(data);
  if (!header.success) throw new TraceError(`this is not a trace: it lacks "format": "${FORMAT}" and a version`);
  if (header.data.version > VERSION) {
    throw new TraceError(
      `the trace has version ${header.data.version}, and this sandbox-ir reads up to version ${VERSION}; upgrade it`,
    );
  }
  const file = FILE.safeParse(data, IN_ENGLISH);
  if (!file.success) {
    const [{ path, message }] = file.error.issues;
    damaged(toDotPath(path) || "top level", message);
  }
  const { root, nodes } = file.data.start;
  const stored = file.data.steps as Step[];
  const steps = file.data.version === 1 ? fromVersion1(stored) : stored;
  checkConsistency(root, nodes, steps);
  return new Trace(root, nodes, steps);
}
