import type { JSX } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { download } from "../page/files.js";
import { positionOf } from "../page/store.js";
import type { Baseline, Command } from "../protocol.js";
import { GraphPane } from "./graph.js";
import { Inspector } from "./inspector.js";
import { handleKey } from "./keys.js";
import { LessonPane } from "./lesson-pane.js";
import { Listing } from "./listing.js";
import type { Props } from "./props.js";
import { Timeline } from "./timeline.js";
import { Toolbar } from "./toolbar.js";
import { Workbench } from "./workbench.js";

const BASELINES: Record<Baseline, string> = {
  transaction: "this transaction",
  step: "this step",
  start: "all since the start",
};

const textOf = (command: Command): string =>
  command.kind === "script"
    ? command.code
    : `// ${command.kind}${command.kind === "pipeline" ? ` ${JSON.stringify(command.text)}` : ""}`;

function Notices({ state: { notice, pending, unreadable }, controller }: Props): JSX.Element {
  return (
    <div role="alert">
      {notice && (
        <div class={`notice ${notice.tone}`}>
          <span class="grow">{notice.text}</span>
          <button type="button" aria-label="Dismiss" onClick={() => controller.store.set({ notice: null })}>
            ×
          </button>
        </div>
      )}
      {unreadable && (
        <div class="notice bad">
          <span class="grow">Your stored work cannot be opened, and is kept aside: {unreadable.problem}.</span>
          <button type="button" onClick={() => download("stored-work.json", unreadable.json)}>
            Download it
          </button>
          <button type="button" onClick={() => controller.store.set({ unreadable: null })}>
            Discard it
          </button>
        </div>
      )}
      {pending.length > 0 && (
        <div class="notice">
          <details class="grow">
            <summary>This link's history has scripts, which have not been run. Read them</summary>
            <pre>{pending.map(textOf).join("\n\n")}</pre>
          </details>
          <button type="button" class="primary" onClick={() => controller.runPending()}>
            Run them
          </button>
          <button type="button" onClick={() => controller.store.set({ pending: [] })}>
            Discard
          </button>
        </div>
      )}
    </div>
  );
}

function IRPane({ state, controller }: Props): JSX.Element {
  const { view, status, selected } = state;
  const problems = status !== null && positionOf(state) === status.length ? status.problems : [];
  return (
    <section class={`pane ir ${status === null ? "stale" : ""}`} aria-label="IR">
      <header>
        <h2>IR</h2>
        <select
          class="function"
          aria-label="Function"
          value={view?.function}
          onChange={({ currentTarget }) => controller.show({ function: currentTarget.value, selected: null })}
        >
          {view?.functions.map(({ ref, changed }) => (
            <option key={ref} value={ref}>
              {ref}
              {changed ? " •" : ""}
            </option>
          ))}
        </select>
        <span class="grow" />
        <label class="muted">
          Diff of
          <select
            value={state.baseline}
            onChange={({ currentTarget }) => controller.show({ baseline: currentTarget.value as Baseline })}
          >
            {Object.entries(BASELINES).map(([value, name]) => (
              <option key={value} value={value}>
                {name}
              </option>
            ))}
          </select>
        </label>
      </header>
      {view && <Listing view={view} selected={selected} onSelect={(id) => controller.select(id)} />}
      <ul class="problems">
        {status === null && state.problems.length > 0 && <li>The source has an error, so there is no live IR.</li>}
        {problems.map((problem, index) => (
          <li key={index}>verifier: {problem}</li>
        ))}
      </ul>
    </section>
  );
}

export function App(props: Props): JSX.Element {
  const { state, controller } = props;
  useLayoutEffect(() => {
    addEventListener("keydown", (event) => handleKey(event, controller));
    const hasFiles = (event: DragEvent): boolean => event.dataTransfer?.types.includes("Files") === true;
    addEventListener("dragover", (event) => hasFiles(event) && event.preventDefault());
    const onDrop = (event: DragEvent): void => {
      const [file] = event.dataTransfer?.files ?? [];
      if (file === undefined) return;
      event.preventDefault();
      // An editor would paste the file.
      event.stopPropagation();
      controller.openFile(file.name, file);
    };
    addEventListener("drop", onDrop, { capture: true });
  }, []);

  const isReading = state.input.kind === "trace" && state.tab !== "run";
  return (
    <div class="app" data-busy={state.busy > 0}>
      <Toolbar {...props} />
      <Notices {...props} />
      <main class={state.lesson !== "" ? "with-lesson" : isReading ? "with-trace" : ""}>
        <div class="side">
          {state.lesson !== "" && <LessonPane {...props} />}
          <Workbench {...props} />
        </div>
        <section class="pane output" aria-label="Output">
          <header>
            <h2 class="grow">Output</h2>
            {state.busy > 0 && (
              <span class="working">
                Working…{" "}
                <button type="button" onClick={() => controller.session.stop()}>
                  Stop
                </button>
              </span>
            )}
          </header>
          <div class="body" role="log">
            {state.log.map(({ tone, text }, index) => (
              <pre key={index} class={tone}>
                {text}
              </pre>
            ))}
          </div>
        </section>
        <IRPane {...props} />
        {state.view ? (
          <GraphPane view={state.view} selected={state.selected} onSelect={(id) => controller.select(id)} />
        ) : (
          <section class="pane graph" />
        )}
        <Timeline {...props} />
        <Inspector {...props} />
      </main>
    </div>
  );
}
