// The tabs in which the user writes: source, script, pipeline and arguments.

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { commandLine, stemOf, stepFileName } from "../page/files.js";
import { isInLesson, isLive, positionOf, type State, type Tab } from "../page/store.js";
import type { Item, Problem } from "../protocol.js";
import { Editor } from "./editor.js";
import { AnswerMenu } from "./lesson-pane.js";
import type { Props } from "./props.js";
import { Tabs } from "./tabs.js";

const TABS: Record<Tab, string> = { source: "Source", script: "Script", passes: "Passes", run: "Test" };

interface CommandLineProps extends Props {
  readonly title: string;
  /** Of the IR that the command reads. */
  readonly position: number;
  words(file: string): readonly string[];
}

function CommandLine({ state, controller, title, position, words }: CommandLineProps): JSX.Element {
  const file = stepFileName(state.input.name, position);
  return (
    <>
      <h3>{title}</h3>
      <p class="muted">
        <button type="button" disabled={state.status === null} onClick={() => controller.downloadIR(position)}>
          Download {file}
        </button>{" "}
        and run:
      </p>
      <pre class="command">{words(file).map((word, index) => [index > 0 && " ", <span key={index}>{word}</span>])}</pre>
    </>
  );
}

/** The IR that the pipeline has just run on, or else that it would run on now. */
function pipelineInput({ commands, pipeline, status }: State): number {
  const last = commands.at(-1);
  const hasRun = last?.kind === "pipeline" && last.text === pipeline.trim();
  const run = hasRun ? status?.rows.findLast(({ label }) => label === `passes ${last.text}`) : undefined;
  return run === undefined ? (status?.length ?? 0) : run.from - 1;
}

function Source({ state, controller }: Props): JSX.Element {
  const [reveal, setReveal] = useState<Problem | null>(null);
  return (
    <>
      <Editor
        label="Source IR"
        language="llvm"
        text={state.input.text}
        document={state.openings}
        problems={state.problems}
        reveal={reveal}
        onChange={(text) => controller.editSource(text)}
      />
      <ul class="problems">
        {state.problems.map((problem, index) => (
          <li key={index}>
            <button type="button" onClick={() => setReveal({ ...problem })}>
              {problem.line > 0 && `${problem.line}:${problem.column}: `}
              {problem.severity}: {problem.message}
            </button>
          </li>
        ))}
      </ul>
    </>
  );
}

function Script({ state, controller }: Props): JSX.Element {
  return (
    <>
      <Editor
        label="Script"
        language="typescript"
        text={state.script}
        document={state.openings}
        onChange={(script) => controller.store.set({ script })}
      />
      <footer>
        <button
          type="button"
          class={isInLesson(state) ? "" : "primary"}
          title="Ctrl+Enter"
          disabled={!isLive(state)}
          onClick={() => controller.runScript()}
        >
          Run script
        </button>
        {!isInLesson(state) ? (
          <span class="muted">
            It has <code>module</code>, <code>ctx</code> and <code>fn</code>, and may import <code>sandbox-ir</code>.
          </span>
        ) : (
          <>
            <button type="button" class="primary" title="Ctrl+Shift+Enter" onClick={() => controller.grade()}>
              Check my answer
            </button>
            <span class="muted grow shortcut">Ctrl+Shift+Enter</span>
            <AnswerMenu state={state} controller={controller} />
          </>
        )}
      </footer>
    </>
  );
}

function Passes({ state, controller }: Props): JSX.Element {
  const run = (event: Event): void => {
    event.preventDefault();
    controller.runPipeline();
  };
  return (
    <div class="body">
      <form onSubmit={run}>
        <input
          class="grow"
          aria-label="Pipeline"
          spellcheck={false}
          value={state.pipeline}
          onInput={({ currentTarget }) => controller.store.set({ pipeline: currentTarget.value })}
        />
        <button type="submit" class="primary" title="Ctrl+Enter" disabled={!isLive(state)}>
          Run passes
        </button>
      </form>
      <CommandLine
        state={state}
        controller={controller}
        title="The same on the command line"
        position={pipelineInput(state)}
        words={(file) =>
          commandLine("opt", "-S", `-passes=${state.pipeline.trim()}`, `-trace=${stemOf(file)}.trace.json`, file)
        }
      />
      <h3>What a pipeline may name</h3>
      {state.passes
        .split(/\n+/)
        .filter(Boolean)
        .map((line, index) => (
          <div
            key={index}
            class={line.startsWith("   ") ? "about muted" : line.startsWith(" ") ? "entry" : "family muted"}
          >
            {line.split(/(?<=[,<])/).map((part, key) => [part, <wbr key={key} />])}
          </div>
        ))}
    </div>
  );
}

function zeroOf(type: string): string {
  if (type === "ptr") return "null";
  const isNumber = /^(i\d+|half|bfloat|float|double|\w*fp\d+)$/.test(type);
  return isNumber ? "0" : "zeroinitializer";
}

function Test({ state, controller }: Props): JSX.Element {
  const { view } = state;
  const [words, setWords] = useState<Record<number, string>>({});
  const args = (view?.args ?? []).map((id) => view?.items.get(id) as Item);
  const given = args.map(({ type }, index) => words[index]?.trim() || zeroOf(type));
  const run = (event: Event): void => {
    event.preventDefault();
    controller.runFunction(given);
  };
  return (
    <div class="body">
      <h3>Run {view?.function} as it is at this step</h3>
      <form class="arguments" onSubmit={run}>
        {args.map(({ id, ref, type }, index) => (
          <label key={id}>
            <code>
              {type} {ref}
            </code>
            <input
              placeholder={given[index]}
              value={words[index] ?? ""}
              onInput={({ currentTarget }) => setWords({ ...words, [index]: currentTarget.value })}
            />
          </label>
        ))}
        <button type="submit" class="primary" disabled={!view?.function}>
          Run function
        </button>
      </form>
      {args.some(({ type }) => type === "ptr") && (
        <p class="muted">
          A pointer is <code>null</code> or a global such as <code>@data</code>.
        </p>
      )}
      <h3>Does it still do what it did before?</h3>
      <p class="muted">
        Before is the start, and after is this step. Both run on up to 1,000 inputs. A difference is a counterexample;
        agreement is not a proof.
      </p>
      <button type="button" class="primary" disabled={!view?.function} onClick={() => controller.checkFunction()}>
        Check before against after
      </button>
      <CommandLine
        state={state}
        controller={controller}
        position={positionOf(state)}
        words={(file) =>
          commandLine(
            "run",
            file,
            `-entry-function=${view?.function.slice(1).replace(/^"(.*)"$/, "$1") ?? ""}`,
            ...given,
          )
        }
        title="The run on the command line"
      />
    </div>
  );
}

function ReadOnly({ state, controller }: Props): JSX.Element {
  return (
    <div class="body">
      <p>
        <strong>{state.input.name}</strong> is a trace: a record of {state.status?.length} steps, with the attempts that
        were taken back. Pick a row of the timeline, or scrub through it.
      </p>
      <button type="button" class="primary" onClick={() => controller.editFromHere()}>
        Edit the IR from this step
      </button>
    </div>
  );
}

const BODIES = { source: Source, script: Script, passes: Passes, run: Test };

export function Workbench(props: Props): JSX.Element {
  const { tab, input, problems, lesson, isLessonClosed, openings } = props.state;
  const isTrace = input.kind === "trace";
  const current = isTrace && tab !== "run" ? "source" : tab;
  const Body = isTrace && current === "source" ? ReadOnly : BODIES[current];
  const source = problems.length === 0 ? TABS.source : `${TABS.source} (${problems.length})`;
  const names: Partial<typeof TABS> = isTrace ? { source: "Trace", run: TABS.run } : { ...TABS, source };
  return (
    <section class="pane workbench" aria-label="Edit">
      <header>
        <Tabs names={names} current={current} onPick={(tab) => props.controller.store.set({ tab })} />
        <span class="muted grow file-name">{input.name}</span>
        {lesson !== "" && isLessonClosed && (
          <button type="button" onClick={() => props.controller.store.set({ isLessonClosed: false })}>
            Show the lesson
          </button>
        )}
      </header>
      <Body key={openings} {...props} />
    </section>
  );
}
