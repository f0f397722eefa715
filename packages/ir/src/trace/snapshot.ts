import type { Node } from "../core/node.js";
import { checkModule } from "../history/check-module.js";
import type { Module } from "../values/module.js";
import { patched, type Snapshot } from "./model.js";
import { Recorder } from "./recorder.js";

interface Watch {
  readonly recorder: Recorder;
  readonly detach: () => void;
  latest: Snapshot;
}

const watches = new WeakMap<Node, Watch>();

/**
 * A frozen plain-data view of a module. The first call attaches a recorder. Each later one shares
 * with the one before it all that has not changed, and takes time in step with what has.
 */
export function snapshot(module: Module): Snapshot {
  const node = checkModule(module);
  let watch = watches.get(node);
  if (watch === undefined) {
    const recorder = new Recorder(node);
    watch = { recorder, detach: node.graph.tracker.observeFirst(recorder), latest: { root: node.id, pages: {} } };
    watches.set(node, watch);
  }
  watch.latest = patched(watch.latest, [...watch.recorder.flush()]);
  return watch.latest;
}

/** Detaches the recorder that `snapshot` attached, so that edits cost nothing extra again. Snapshots stay valid. */
export function stopSnapshots(module: Module): void {
  const node = checkModule(module);
  watches.get(node)?.detach();
  watches.delete(node);
}
