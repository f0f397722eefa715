// Answers the page's requests. Every view is read from a trace, whether it was opened or is being recorded.

import { type Diagnostic, ParseError, parseModule, verifyModule } from "sandbox-ir";
import { PassRegistry } from "sandbox-ir/passes";
import { parseTrace, serializeTrace, type Trace, TraceError } from "sandbox-ir/trace";
import type {
  Command,
  EngineApi,
  Exercise,
  Finding,
  Handles,
  Input,
  Problem,
  Status,
  View,
  ViewRequest,
} from "../protocol.js";
import { checkFunction, runFunction } from "./execute.js";
import { grade } from "./grade.js";
import { handlesOf } from "./handles.js";
import { LiveModule } from "./live-module.js";
import { Viewer } from "./viewer.js";

const MAX_PROBLEMS = 100;

const problemOf = ({ message, severity, location }: Diagnostic): Problem => ({
  message,
  severity,
  line: location?.line ?? 0,
  column: location?.column ?? 0,
});

export class Engine implements EngineApi {
  private live: LiveModule | null = null;
  private current: Viewer | null = null;

  private get viewer(): Viewer {
    if (this.current === null) throw new Error("no IR is open");
    return this.current;
  }

  open({ kind, text }: Input): ReturnType<EngineApi["open"]> {
    const warnings: Diagnostic[] = [];
    try {
      if (kind === "trace") {
        const trace = parseTrace(text);
        this.live = null;
        return { status: this.show(trace), problems: [] };
      }
      const module = parseModule(text, { onWarning: (warning) => warnings.push(warning) });
      const problems = [...verifyModule(module), ...warnings].slice(0, MAX_PROBLEMS).map(problemOf);
      this.live = new LiveModule(module);
      return { status: this.show(this.live.trace), problems };
    } catch (error) {
      if (!(error instanceof ParseError || error instanceof TraceError)) throw error;
      const [message, location] = error instanceof ParseError ? [error.reason, error.location] : [error.message, null];
      return { status: null, problems: [problemOf({ severity: "error", message, location })] };
    }
  }

  perform(command: Command): ReturnType<EngineApi["perform"]> {
    if (this.live === null) throw new Error("there is no live IR to edit");
    const report = this.live.perform(command);
    return { ...report, status: this.show(this.live.trace) };
  }

  view(request: ViewRequest): View {
    return this.viewer.view(request);
  }

  handles(fn: string, id: number): Handles | null {
    return this.live && handlesOf(this.live.module, fn, id);
  }

  textAt(position: number): string {
    return this.viewer.trace.textAt(position);
  }

  traceText(): string {
    return serializeTrace(this.viewer.trace);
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

  passes(): string {
    return new PassRegistry().describe();
  }

  private show(trace: Trace): Status {
    this.current = new Viewer(trace);
    const state = this.live?.state ?? { text: "", problems: [], depth: 0, canUndo: false, canRedo: false };
    return { length: trace.steps.length, rows: this.current.rows, ...state };
  }
}
