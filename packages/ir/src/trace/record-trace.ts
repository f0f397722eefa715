import { isEdge } from "../core/node.js";
import { eventOf, type IREvent } from "../events.js";
import { checkModule } from "../history/check-module.js";
import type { Module } from "../values/module.js";
import { addedNode } from "./apply.js";
import type { Source } from "./capture.js";
import { TraceError } from "./error.js";
import type { Patch } from "./model.js";
import { Recorder } from "./recorder.js";
import { MAX_LENGTH, patchLength, refuseLength } from "./size.js";
import type { Step, StepEvent, TraceCandidate, TraceRemark } from "./steps.js";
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

/** A run of a pass. A `PassRun` of `sandbox-ir/passes` is one. */
interface PassInput {
  readonly pass: string;
  readonly function?: Identified | null;
  /** The number of passes that are running around it. The default is 0. */
  readonly depth?: number;
}

/** A recording under way. It can be given to a pipeline as instrumentation. */
export interface TraceRecording {
  /** The number of steps so far. */
  readonly position: number;
  beforePass(run: PassInput): void;
  /** A pass also ends when the next of its depth starts, and with the checkpoint in which it started. */
  afterPass(run: PassInput): void;
  remark(remark: RemarkInput): void;
  /** What has been recorded so far. The recording goes on. */
  peek(): Trace;
  /** Detaches the recorder, and returns what it recorded. */
  stop(): Trace;
}

interface RunningPass {
  /** Of its step. */
  readonly index: number;
  readonly depth: number;
  /** How many were open when it started. */
  readonly checkpoints: number;
}

/** Leaves out what JSON cannot hold: undefined, and costs that are not finite. */
function storable<Fields extends object>(fields: Fields): Fields {
  const isStorable = (value: unknown): boolean =>
    typeof value === "number" ? Number.isFinite(value) : value !== undefined;
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => isStorable(value))) as Fields;
}

function storableCandidate({ name, index, count, best, cost, parts, refusal }: TraceCandidate): TraceCandidate {
  return storable({ name, index, count, best, cost, parts: parts && storable(parts), refusal });
}

export interface RecordOptions {
  /**
   * Throws a `TraceError`, from the edit or remark at hand, as soon as the trace is too large for `serializeTrace`.
   * Every later use of the recording throws too, and `stop` also detaches it.
   */
  readonly forFile?: boolean;
}

/** How much of the width of wide nodes one change pays for. Changes share a step until they have paid for all. */
const WIDTH_PER_CHANGE = 32;
/** No step is shorter, even without patches. */
const STEP_LENGTH = '{"kind":"save"}'.length;

/** Records every change to a module from now on, reverted ones too. */
export function recordTrace(module: Module, { forFile = false }: RecordOptions = {}): TraceRecording {
  const root = checkModule(module);
  const recorder = new Recorder(root);
  let length = 0;
  const grow = (more: number): void => {
    length += more;
    if (forFile && length > MAX_LENGTH) refuseLength();
  };
  const flush = (): Patch[] =>
    Array.from(recorder.flush(), (patch) => {
      grow(patchLength(patch));
      return patch;
    });
  const nodes = flush().flatMap((patch) => addedNode(patch) ?? []);
  const steps: Step[] = [];
  let trace: Trace | null = null;
  let inCheckpointEvent = false;
  const running: RunningPass[] = [];
  let checkpoints = 0;
  /** The first of the changes that have no step yet, and their number. */
  let waiting: { readonly change: IREvent["kind"]; readonly source: Source; count: number } | null = null;

  /** Gives the waiting changes their step. Returns the position after it. */
  const catchUp = (): number => {
    grow(0);
    if (waiting === null) return steps.length;
    const { change, source } = waiting;
    waiting = null;
    const patches = flush();
    // Without patches, the change was to something that the module does not reach.
    if (patches.length > 0) steps.push({ kind: "change", change, target: recorder.idOf(source), patches });
    return steps.length;
  };
  const endNow = ({ index }: RunningPass): void => {
    steps[index] = { ...steps[index], end: catchUp() } as Step;
  };
  const endPasses = (isOver: (pass: RunningPass) => boolean): void => {
    while (running.length > 0 && isOver(running[running.length - 1])) endNow(running.pop() as RunningPass);
  };
  const peek = (): Trace => {
    catchUp();
    running.forEach(endNow);
    return trace ?? new Trace(root.id, nodes, [...steps]);
  };
  const add = (event: StepEvent): void => {
    if (trace !== null) throw new TraceError("cannot add to a recording that has been stopped");
    catchUp();
    grow(STEP_LENGTH + (event.kind === "remark" ? event.message.length : 0));
    steps.push({ ...storable(event), patches: flush() });
  };
  const detach = root.graph.tracker.observeFirst({
    changed(kind, target, previous) {
      recorder.changed(kind, target, previous);
      const event = inCheckpointEvent ? null : eventOf(kind, target, previous);
      if (event === null) return;
      waiting ??= { change: event.kind, source: isEdge(target) ? target.user : (target as Source), count: 0 };
      if (++waiting.count * WIDTH_PER_CHANGE >= recorder.backlog) catchUp();
    },
    before() {
      catchUp();
      inCheckpointEvent = true;
    },
    after(kind) {
      inCheckpointEvent = false;
      if (kind === "save") checkpoints++;
      else if (kind !== "apply") checkpoints--;
      endPasses((pass) => pass.checkpoints > checkpoints);
      add({ kind });
    },
  });

  return {
    get position() {
      return catchUp();
    },
    beforePass({ pass, function: fn, depth = 0 }) {
      endPasses((other) => other.depth >= depth);
      add({ kind: "pass", pass, function: fn?.id, end: catchUp() + 1 });
      running.push({ index: steps.length - 1, depth, checkpoints });
    },
    afterPass: ({ depth = 0 }) => endPasses((pass) => pass.depth >= depth),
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
        costBefore: rest.costBefore,
        costAfter: rest.costAfter,
        partsBefore: rest.partsBefore && storable(rest.partsBefore),
        candidate: rest.candidate && storableCandidate(rest.candidate),
      }),
    peek,
    stop() {
      detach();
      trace = peek();
      return trace;
    },
  };
}
