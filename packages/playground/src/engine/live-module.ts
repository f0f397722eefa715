// A module under edit. Each script or pipeline is one step of an undo history, so one that throws changes nothing.

import { type Module, UndoHistory, verifyModule } from "sandbox-ir";
import { parsePipeline, runPipeline } from "sandbox-ir/passes";
import { type RemarkInput, recordTrace, type Trace, type TraceRecording } from "sandbox-ir/trace";
import type { Command, Report, Status } from "../protocol.js";
import { Dice } from "./luck.js";
import { compileScript, Output, scopeOf, whileEditable } from "./script.js";
import { notesOn, scriptError } from "./slips.js";
import { PAGE } from "./timeline.js";
import { Verifier } from "./verifier.js";

const MAX_PROBLEMS = 20;

export class LiveModule {
  readonly verifier: Verifier;
  private readonly recording: TraceRecording;
  private readonly history: UndoHistory;

  constructor(readonly module: Module) {
    this.verifier = new Verifier(module);
    this.recording = recordTrace(module);
    this.history = new UndoHistory(module.context.tracker);
  }

  get trace(): Trace {
    return this.recording.peek();
  }

  get state(): Omit<Status, "length" | "rows"> {
    const { module, history } = this;
    // Places in the source mean nothing after an edit, so the value itself is named.
    const problems = this.verifier
      .problems()
      .slice(0, MAX_PROBLEMS)
      .map(({ message, value, location }) =>
        location !== null && "opcode" in value ? `${message} (at '${`${value}`.trim()}')` : message,
      );
    const { canUndo, canRedo } = history;
    return { problems, depth: module.context.tracker.depth, canUndo, canRedo };
  }

  perform(command: Command): Report & { readonly command: Command } {
    const output = new Output();
    const dice = new Dice(command.kind === "script" ? command.luck : undefined);
    let error: string | null = null;
    try {
      whileEditable(this.module, () => this.dispatch(command, output, dice));
    } catch (thrown) {
      error = scriptError(thrown);
    }
    const { luck } = dice;
    return { output: output.lines, error, command: command.kind === "script" && luck ? { ...command, luck } : command };
  }

  private dispatch(command: Command, output: Output, dice: Dice): void {
    const { module } = this;
    switch (command.kind) {
      case "script": {
        const script = compileScript(command.code);
        this.step(command.label, () => script({ ...scopeOf(module, command.function, output), ...dice.globals }));
        for (const note of notesOn(command.code)) output.add(`note: ${note}`);
        break;
      }
      case "pipeline": {
        const pipeline = parsePipeline(command.text);
        const [problem] = verifyModule(module);
        if (problem !== undefined) throw new Error(`passes need valid IR, and the verifier says: ${problem.message}`);
        this.step(`passes ${command.text}`, () => {
          const options = { instrumentation: [this.recording], print: (text: string) => output.add(text.trimEnd()) };
          const { notes, statistics } = runPipeline(module, pipeline, options);
          for (const note of notes) output.add(`note: ${note}`);
          for (const { pass, name, value } of statistics) output.add(`${pass}: ${name}: ${value}`);
        });
        break;
      }
      case "undo":
      case "redo": {
        const label = this.history[command.kind]();
        if (label !== null) this.remark({ message: `${command.kind} ${label}` });
        break;
      }
      default:
        module.context[command.kind]();
    }
  }

  private step(message: string, body: () => void): void {
    try {
      this.history.step(message, body);
    } catch (error) {
      this.remark({ kind: "reverted", message, reason: scriptError(error).split("\n")[0] });
      throw error;
    }
    this.remark({ kind: "kept", message });
  }

  private remark(remark: Omit<RemarkInput, "pass">): void {
    this.recording.remark({ pass: PAGE, ...remark });
  }
}
