import type { JSX } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { isInLesson, positionOf } from "../page/store.js";
import type { Baseline } from "../protocol.js";
import { GraphPane } from "./graph.js";
import { HelpPane } from "./help.js";
import { Inspector } from "./inspector.js";
import { handleKey } from "./keys.js";
import { LessonPane } from "./lesson-pane.js";
import { Listing } from "./listing.js";
import { Notices } from "./notices.js";
import { OutputPane } from "./output.js";
import { Plans } from "./plans.js";
import type { Props } from "./props.js";
import { Timeline } from "./timeline.js";
import { Toolbar } from "./toolbar.js";
import { Workbench } from "./workbench.js";

const BASELINES: Record<Baseline, string> = {
  transaction: "this transaction",
  step: "this step",
  start: "all since the start",
};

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
      {view && (
        <Listing label="IR at this step" view={view} selected={selected} onSelect={(id) => controller.select(id)} />
      )}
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
      controller.opener.openFile(file.name, async () => file);
    };
    addEventListener("drop", onDrop, { capture: true });
  }, []);

  const [hasHelp, showHelp] = useState(false);
  const { view, selected, comparison, sides } = state;
  const isComparing = comparison !== null && sides.length > 0 && state.status?.rows[comparison.decision] !== undefined;
  const isReading = state.input.kind === "trace" && state.tab !== "run";
  const layout = isComparing ? "with-plans" : isInLesson(state) ? "with-lesson" : isReading ? "with-trace" : "";
  return (
    <div class="app" data-busy={state.busy > 0 || state.isSaving}>
      <Toolbar {...props} onHelp={() => showHelp(!hasHelp)} />
      <Notices {...props} />
      {/* Until work is open, what was typed would belong to nothing. */}
      <main class={`${layout} ${hasHelp ? "with-help" : ""}`}>
        {!isComparing && (
          <div class="side" inert={state.openings === 0}>
            {isInLesson(state) && <LessonPane {...props} />}
            <Workbench {...props} />
          </div>
        )}
        <OutputPane {...props} />
        {isComparing ? <Plans {...props} comparison={comparison} /> : <IRPane {...props} />}
        {!isComparing && !hasHelp && view === null && <section class="pane graph" />}
        {!isComparing && !hasHelp && view !== null && (
          <GraphPane
            view={view}
            kind={state.graph}
            selected={selected}
            onKind={(graph) => controller.store.set({ graph })}
            onSelect={(id) => controller.select(id)}
          />
        )}
        <Timeline {...props} />
        {!isComparing && !hasHelp && <Inspector {...props} />}
        {hasHelp && <HelpPane onClose={() => showHelp(false)} />}
      </main>
    </div>
  );
}
