import { lexer } from "marked";
import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import guide from "../../help.md?raw";
import { searchReference } from "../page/reference.js";
import { markdown } from "./markdown.js";

const MAX_TOPICS = 30;

export function HelpPane({ onClose }: { onClose(): void }): JSX.Element {
  const [query, setQuery] = useState("");
  const field = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => field.current?.focus(), []);
  const overview = useMemo(() => markdown(lexer(guide)), []);
  const topics = useMemo(() => (query.trim() === "" ? null : searchReference(query)), [query]);
  return (
    <section class="pane help" aria-label="Help">
      <header>
        <h2>Help</h2>
        <input
          class="grow"
          aria-label="Search the API"
          placeholder="Search the API"
          spellcheck={false}
          ref={field}
          value={query}
          onInput={({ currentTarget }) => setQuery(currentTarget.value)}
        />
        <button type="button" aria-label="Close the help" onClick={onClose}>
          ×
        </button>
      </header>
      <div class="body prose" key={query}>
        {topics === null && overview}
        {topics?.length === 0 && <p class="muted">The API has nothing by that name. Try a part of it.</p>}
        {topics?.slice(0, MAX_TOPICS).map(({ name, from, text }, index) => (
          <article key={index}>
            <h3>
              {name} <span class="muted">{from}</span>
            </h3>
            <pre>{text}</pre>
          </article>
        ))}
        {topics !== null && topics.length > MAX_TOPICS && <p class="muted">And {topics.length - MAX_TOPICS} more.</p>}
      </div>
    </section>
  );
}
