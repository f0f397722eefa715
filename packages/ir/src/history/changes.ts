// Looks back at an open checkpoint. The tracker rewinds to it and replays, so each change is
// described in the state in which it was made.

import type { Context } from "../context.js";
import { functionOf, isEdge, isGraphNode, moduleOf, type Node } from "../core/node.js";
import { eventOf, type IREvent } from "../events.js";
import { moduleText } from "../text/printer/module.js";
import { fail } from "../values/checks.js";
import type { Module } from "../values/module.js";
import { ChangeWriter } from "./change-text.js";
import { checkModule } from "./check-module.js";

export interface CheckpointOptions {
  /** Which open checkpoint, from 1 for the outermost. The default is the innermost. */
  readonly depth?: number;
}

/** A change as a listener saw it, and as a line of text. */
export type ChangeRecord = IREvent & { readonly text: string };

/**
 * The changes since an open checkpoint, oldest first. An unnamed value goes by the number that it
 * had at the checkpoint, or by `%new1`, `%new2` and so on.
 */
export function listChanges(context: Context, { depth }: CheckpointOptions = {}): ChangeRecord[] {
  const tracker = context?.graph?.tracker ?? fail("expected a context, such as module.context");
  const functions = new Set<Node>();
  let module: Node | null = null;
  const note = (node: Node): void => {
    const fn = functionOf(node);
    if (fn !== null) functions.add(fn);
    module ??= moduleOf(node);
  };
  const targets: Node[] = [];
  tracker.replay(depth, {
    changed(_, target) {
      const node = isEdge(target) ? target.user : target;
      if (!isGraphNode(node)) return;
      targets.push(node);
      note(node);
    },
  });

  const records: ChangeRecord[] = [];
  let writer: ChangeWriter;
  tracker.replay(depth, {
    start() {
      targets.forEach(note);
      writer = new ChangeWriter(module, functions);
    },
    changed(kind, target, previous, state) {
      const event = eventOf(kind, target, previous);
      if (event !== null) records.push({ ...event, text: writer.change(event, { kind, target, previous, state }) });
    },
  });
  return records;
}

/** What `printModule` printed at an open checkpoint. */
export function textAtCheckpoint(module: Module, { depth }: CheckpointOptions = {}): string {
  const node = checkModule(module);
  let text = "";
  node.graph.tracker.replay(depth, {
    start() {
      text = moduleText(node);
    },
  });
  return text;
}
