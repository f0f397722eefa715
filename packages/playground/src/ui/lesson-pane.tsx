import type { MarkedToken, Token } from "marked";
import type { ComponentChild, JSX } from "preact";
import { useMemo } from "preact/hooks";
import { parseLesson } from "../page/lesson.js";
import { LESSONS } from "../page/library.js";
import type { Props } from "./props.js";

/** A lesson may come from a link, so its Markdown becomes elements and text, never HTML. */
function prose(tokens: readonly Token[] = []): ComponentChild[] {
  return (tokens as MarkedToken[]).map((token, key) => {
    switch (token.type) {
      case "paragraph":
        return <p key={key}>{prose(token.tokens)}</p>;
      case "heading":
        return <h3 key={key}>{prose(token.tokens)}</h3>;
      case "list":
        return (
          <ul key={key} class={token.ordered ? "ordered" : ""}>
            {prose(token.items)}
          </ul>
        );
      case "list_item":
        return <li key={key}>{prose(token.tokens)}</li>;
      case "strong":
        return <strong key={key}>{prose(token.tokens)}</strong>;
      case "em":
        return <em key={key}>{prose(token.tokens)}</em>;
      case "codespan":
        return <code key={key}>{token.text}</code>;
      case "code":
        return <pre key={key}>{token.text}</pre>;
      case "text":
        return token.tokens === undefined ? token.text : prose(token.tokens);
      default:
        return token.raw;
    }
  });
}

export function LessonPane({ state, controller }: Props): JSX.Element {
  const lesson = useMemo(() => parseLesson(state.lesson), [state.lesson]);
  const index = LESSONS.findIndex(({ work }) => work.lesson === state.lesson);
  const next = index < 0 ? undefined : LESSONS[index + 1];
  return (
    <section class="pane lesson" aria-label="Lesson">
      <header>
        <h2 class="grow">
          {index >= 0 && `${index + 1}. `}
          {lesson.title}
        </h2>
        {next && (
          <button type="button" title={next.title} onClick={() => controller.open(() => next.work)}>
            Next lesson
          </button>
        )}
        <button type="button" aria-label="Close the lesson" onClick={() => controller.store.set({ lesson: "" })}>
          ×
        </button>
      </header>
      <div class="body" key={state.lesson}>
        {prose(lesson.prose)}
        <details>
          <summary>Show a solution</summary>
          <pre>{lesson.solution}</pre>
        </details>
      </div>
    </section>
  );
}
