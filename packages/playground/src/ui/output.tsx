import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Props } from "./props.js";

export function OutputPane({ state: { log, verdict, script, busy }, controller }: Props): JSX.Element {
  const body = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    // On a narrow screen the pane itself may be out of view.
    body.current?.scrollTo(0, 0);
    if (verdict !== null || log[0]?.tone === "bad") body.current?.scrollIntoView({ block: "nearest" });
  }, [log, verdict]);
  return (
    <section class="pane output" aria-label="Output">
      <header>
        <h2 class="grow">Output</h2>
        {busy > 0 && (
          <span class="working">
            Working…{" "}
            <button type="button" onClick={() => controller.session.stop()}>
              Stop
            </button>
          </span>
        )}
      </header>
      <div class="body" role="log" ref={body}>
        {verdict?.answer === script && <pre class={`verdict ${verdict.tone}`}>{verdict.text}</pre>}
        {verdict !== null && verdict.answer !== script && (
          <pre class="verdict muted">The answer has changed since it was checked.</pre>
        )}
        {/* What was wrong helps while it is being mended. */}
        {verdict?.tone === "bad" && verdict.answer !== script && <pre class="muted">{verdict.text}</pre>}
        {log.map(({ tone, text }, index) => (
          <pre key={index} class={tone}>
            {text}
          </pre>
        ))}
      </div>
    </section>
  );
}
