import { isEdge } from "../core/node.js";
import { eventOf } from "../events.js";
import { checkModule } from "../history/check-module.js";
import type { Module } from "../values/module.js";
import type { Source } from "./capture.js";
import { TraceError } from "./error.js";
import { Recorder } from "./recorder.js";
import type { Step, StepEvent, TraceRemark } from "./steps.js";
import { Trace } from "./trace.js";

interface Identified {
  readonly id: number;
}

/** A remark as a pass makes it. A `Remark` of `sandbox-ir/passes` is one. */
export interface RemarkInput extends Omit<TraceRemark, "verdict" | "function" | "at"> {
  readonly kind?: TraceRemark["verdict"];
  readonly function?: Identified | null;
  readonly at?: Identified;
}

/** A recording under way. It can be given to a pipeline as instrumentation. */
export interface TraceRecording {
  /** The number of steps so far. */
  readonly position: number;
  beforePass(run: { readonly pass: string; readonly function?: Identified | null }): void;
  remark(remark: RemarkInput): void;
  /** What has been recorded so far. The recording goes on. */
  peek(): Trace;
  /** Detaches the recorder, and returns what it recorded. */
  stop(): Trace;
}

/** JSON has no infinity. */
const finite = (cost: number | undefined): number | undefined => (Number.isFinite(cost) ? cost : undefined);

/** Records every change to a module from now on, reverted ones too. */
export function recordTrace(module: Module): TraceRecording {
  const root = checkModule(module);
  const recorder = new Recorder(root);
  const nodes = recorder.flush().flatMap((patch) => (patch.op === "add" ? [patch.value] : []));
  const steps: Step[] = [];
  let trace: Trace | null = null;
  let inCheckpointEvent = false;

  const peek = (): Trace => trace ?? new Trace(root.id, nodes, [...steps]);
  const add = (event: StepEvent): void => {
    if (trace !== null) throw new TraceError("cannot add to a recording that has been stopped");
    const stated = Object.entries(event).filter(([, value]) => value !== undefined);
    steps.push({ ...(Object.fromEntries(stated) as StepEvent), patches: recorder.flush() });
  };
  const detach = root.graph.tracker.observeFirst({
    changed(kind, target, previous) {
      recorder.changed(kind, target, previous);
      const event = inCheckpointEvent ? null : eventOf(kind, target, previous);
      const patches = event === null ? [] : recorder.flush();
      // Without patches, the change was to something that the module does not reach.
      if (event === null || patches.length === 0) return;
      const source = isEdge(target) ? target.user : (target as Source);
      steps.push({ kind: "change", change: event.kind, target: recorder.idOf(source), patches });
    },
    before() {
      inCheckpointEvent = true;
    },
    after(kind) {
      inCheckpointEvent = false;
      add({ kind });
    },
  });

  return {
    get position() {
      return steps.length;
    },
    beforePass: (run) => add({ kind: "pass", pass: run.pass, function: run.function?.id }),
    remark: ({ pass, kind = "note", message, reason, location, transaction, ...rest }) =>
      add({
        kind: "remark",
        pass,
        verdict: kind,
        message,
        function: rest.function?.id,
        at: rest.at?.id,
        reason,
        location,
        transaction,
        costBefore: finite(rest.costBefore),
        costAfter: finite(rest.costAfter),
      }),
    peek,
    stop() {
      detach();
      trace = peek();
      return trace;
    },
  };
}
