import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import type { Entry } from "../page/course.js";
import { parseLesson } from "../page/lesson.js";
import { LESSONS } from "../page/library.js";
import { markdown } from "./markdown.js";
import { Menu } from "./menu.js";
import type { Props } from "./props.js";

export function ProgressBadge({ progress }: Pick<Entry, "progress">): JSX.Element | null {
  return progress === "new" ? null : <span class={`badge ${progress}`}>{progress}</span>;
}

export function AnswerMenu({ state: { accepted, script }, controller }: Props): JSX.Element {
  const restore = (): void =>
    controller.desk.branch({ script: accepted as string }, "This is your last correct answer.");
  const options = [
    { label: "Share my answer", pick: () => controller.share("work") },
    { label: "Go back to the starter", pick: () => controller.opener.restartLesson() },
    { label: "Go back to my correct answer", isDisabled: accepted === null || accepted === script, pick: restore },
  ];
  return <Menu label="My answer" options={options} />;
}

export function LessonPane({ state, controller }: Props): JSX.Element {
  const { accepted, script, piece } = state;
  const lesson = useMemo(() => parseLesson(state.lesson), [state.lesson]);
  const prose = useMemo(() => markdown(lesson.prose), [lesson]);
  const index = LESSONS.findIndex(({ key }) => key === piece?.course?.key);
  const next = index < 0 ? undefined : LESSONS[index + 1];
  return (
    <section class="pane lesson" aria-label="Lesson">
      <header>
        <h2 class="grow" title={lesson.title}>
          {index >= 0 && `${index + 1}. `}
          {lesson.title}
        </h2>
        {accepted === script && <ProgressBadge progress="solved" />}
        {accepted !== null && accepted !== script && <span class="badge">changed since solved</span>}
        {next && (
          <button type="button" title={next.title} onClick={() => controller.opener.open(() => next.work)}>
            Next lesson
          </button>
        )}
        <button
          type="button"
          aria-label="Close the lesson"
          onClick={() => controller.store.set({ isLessonClosed: true })}
        >
          ×
        </button>
      </header>
      <div class="body prose" key={state.lesson}>
        {prose}
        {lesson.solution && (
          <details>
            <summary>Show a solution</summary>
            <pre>{lesson.solution.text}</pre>
          </details>
        )}
      </div>
    </section>
  );
}
