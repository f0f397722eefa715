// As in LLVM, debug info that is outdated or broken is dropped with a warning rather than refused.

import { unlinkNode } from "../../core/build.js";
import { childrenOf, forEachWithMetadata, type Node } from "../../core/node.js";
import { moduleData } from "../../core/payloads.js";
import { MAX_NESTING } from "../../limits.js";
import { type Attachment, MDNode, type Stored } from "../../metadata/metadata.js";
import { checkOnReading } from "../../verify/debug-info.js";
import { flagValue } from "./module-flags.js";
import type { Reporter } from "./reporter.js";

const VERSION = 3;

const isDebugKind = (kind: string): boolean => kind === "dbg" || kind === "heapallocsite" || kind === "DIAssignID";

export function upgradeDebugInfo(module: Node, brokenCall: number | null, reporter: Reporter): void {
  const version = flagValue(module, "Debug Info Version");
  if (version !== VERSION) {
    const cause =
      version === null
        ? 'the module flag "Debug Info Version" is missing'
        : `its version is ${version}, not ${VERSION}`;
    if (new Stripper(module).run()) reporter.warn(-1, `debug info is dropped: ${cause}`);
    return;
  }
  const [problem] = brokenCall === null ? checkOnReading(module) : [];
  if (problem === undefined && brokenCall === null) return;
  const cause = problem?.message ?? "this call lacks the metadata that a debug record needs";
  const subject = problem?.value instanceof MDNode ? problem.value : problem?.value.node;
  reporter.warn(subject?.pos ?? brokenCall, `debug info is dropped, as it is invalid: ${cause}`);
  new Stripper(module).run();
}

class Stripper {
  private changed = false;
  private readonly stripped = new Map<MDNode, MDNode | null>();

  constructor(private readonly module: Node) {}

  /** Tells whether there was any debug info. */
  run(): boolean {
    const { module } = this;
    const data = moduleData(module);
    const kept = [...data.namedMetadata].filter(([name]) => !name.startsWith("llvm.dbg.") && name !== "llvm.gcov");
    this.changed = kept.length < data.namedMetadata.size;
    module.data = { ...data, namedMetadata: new Map(kept) };
    for (const global of childrenOf(module))
      this.rewriteAttachments(global, ({ kind, node }) => (kind === "dbg" ? null : node));
    forEachWithMetadata(module, (node) => this.strip(node));
    return this.changed;
  }

  private strip(node: Node): void {
    this.changed ||= node.dbg !== null;
    node.dbg = null;
    if (node.kind === "record") unlinkNode(node);
    this.rewriteAttachments(node, ({ kind, node: attached }) => {
      if (isDebugKind(kind)) return null;
      return kind === "llvm.loop" ? this.withoutLocations(attached, 0) : attached;
    });
  }

  private rewriteAttachments(owner: Node, rewrite: (attachment: Attachment) => MDNode | null): void {
    if (owner.attachments === null || owner.attachments.every((entry) => rewrite(entry) === entry.node)) return;
    const kept = owner.attachments.map((entry) => ({ kind: entry.kind, node: rewrite(entry) }));
    const attachments = kept.filter((entry): entry is Attachment => entry.node !== null);
    owner.attachments = attachments.length === 0 ? null : attachments;
    this.changed = true;
  }

  /** A loop's properties without the source range among them, or null if nothing else is left. */
  private withoutLocations(node: MDNode, depth: number): MDNode | null {
    if (node.form === "DILocation") return null;
    if (node.form !== "tuple" || depth > MAX_NESTING) return node;
    const known = this.stripped.get(node);
    if (known !== undefined) return known;
    this.stripped.set(node, node);
    const values = node.values.flatMap((value): Stored[] => {
      const kept = value instanceof MDNode ? this.withoutLocations(value, depth + 1) : value;
      return kept === null && value !== null ? [] : [kept];
    });
    if (values.length === node.values.length && values.every((value, i) => value === node.values[i])) return node;
    let result: MDNode | null = null;
    if (values.some((value) => value !== node)) {
      const copy = this.module.graph.metadata.node("tuple", null, values, node.distinct);
      if (node.distinct) copy.values = values.map((value) => (value === node ? copy : value));
      result = copy;
    }
    this.stripped.set(node, result);
    return result;
  }
}
