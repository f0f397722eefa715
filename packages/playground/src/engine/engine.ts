// Answers the page's requests. Every view is read from a trace, whether it was opened or is being recorded.

import { type Diagnostic, ParseError, parseModule } from "sandbox-ir";
import { PassRegistry } from "sandbox-ir/passes";
import { parseTrace, serializeTrace, type Trace, TraceError } from "sandbox-ir/trace";
import type {
  Command,
  EngineApi,
  Exercise,
  Finding,
  Handles,
  Input,
  IRFile,
  Outcome,
  Problem,
  Status,
  View,
  ViewRequest,
} from "../protocol.js";
import { checkFunction, runFunction } from "./execute.js";
import { fileAt } from "./file.js";
import { grade } from "./grade.js";
import { handlesOf } from "./handles.js";
import { haveSameEdits, journalEntry, traceOfJournal } from "./journal.js";
import { LiveModule } from "./live-module.js";
import { review } from "./review.js";
import { Viewer } from "./viewer.js";

const MAX_PROBLEMS = 100;

const problemOf = ({ message, severity, location }: Diagnostic): Problem => ({
  message,
  severity,
  line: location?.line ?? 0,
  column: location?.column ?? 0,
});

const READ_ONLY = { problems: [], depth: 0, canUndo: false, canRedo: false };

interface Opened {
  readonly live: LiveModule | null;
  readonly viewer: Viewer;
  /** It keeps the snapshots that it has made, so it is replaced only when there are more steps. */
  trace: Trace;
}

export class Engine implements EngineApi {
  private current: Opened | null = null;

  private get opened(): Opened {
    if (this.current === null) throw new Error("no IR is open");
    return this.current;
  }

  open({ kind, text }: Input): ReturnType<EngineApi["open"]> {
    const warnings: Diagnostic[] = [];
    try {
      if (kind === "trace") return { status: this.show(parseTrace(text), null), problems: [] };
      const module = parseModule(text, { onWarning: (warning) => warnings.push(warning) });
      const live = new LiveModule(module);
      const problems = [...live.verifier.problems(), ...warnings].slice(0, MAX_PROBLEMS).map(problemOf);
      return { status: this.show(live.trace, live), problems };
    } catch (error) {
      if (!(error instanceof ParseError || error instanceof TraceError)) throw error;
      const [message, location] = error instanceof ParseError ? [error.reason, error.location] : [error.message, null];
      return { status: null, problems: [problemOf({ severity: "error", message, location })] };
    }
  }

  perform(command: Command): Outcome {
    const { opened } = this;
    const { live, viewer } = opened;
    if (live === null) throw new Error("there is no live IR to edit");
    const [from, stamp] = [viewer.length, live.module.stamp];
    const report = live.perform(command);
    opened.trace = live.trace;
    const rows = viewer.extend(opened.trace.steps.slice(from));
    return {
      ...report,
      entry: journalEntry(opened.trace, from),
      status: { length: viewer.length, rows, ...live.state },
      hasChanged: live.module.stamp !== stamp || viewer.hasChangedSince(from),
    };
  }

  traceOf(journal: readonly string[]): string {
    return traceOfJournal(journal);
  }

  repeats(journal: readonly string[]): boolean {
    return haveSameEdits(this.opened.trace, parseTrace(traceOfJournal(journal)));
  }

  view(request: ViewRequest): View {
    return this.opened.viewer.view(request);
  }

  handles(fn: string, id: number): Handles | null {
    const { live } = this.opened;
    return live && handlesOf(live.module, fn, id);
  }

  textAt(position: number): string {
    return this.opened.trace.textAt(position);
  }

  fileAt(position: number): IRFile {
    return fileAt(this.opened.trace, position);
  }

  traceText(): string {
    return serializeTrace(this.opened.trace);
  }

  run(position: number, fn: string, args: readonly string[]): Finding {
    return runFunction(this.textAt(position), fn, args);
  }

  check(position: number, fn: string): Finding {
    return checkFunction(this.textAt(0), this.textAt(position), fn);
  }

  grade(exercise: Exercise, answer: string): Finding {
    return grade(exercise, answer);
  }

  review(exercise: Exercise, isTrusted: boolean): ReturnType<EngineApi["review"]> {
    return { faults: review(exercise, isTrusted) };
  }

  passes(): string {
    return new PassRegistry().describe();
  }

  private show(trace: Trace, live: LiveModule | null): Status {
    const viewer = new Viewer(trace.snapshotAt(0));
    const rows = viewer.extend(trace.steps);
    this.current = { live, viewer, trace };
    return { length: viewer.length, rows, ...(live?.state ?? READ_ONLY) };
  }
}
