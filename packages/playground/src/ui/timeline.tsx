// The nested passes and transactions, and the scrubber. Only the rows in sight are drawn.

import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { positionOf } from "../page/store.js";
import type { Row } from "../protocol.js";
import type { Props } from "./props.js";
import { useSize } from "./use-size.js";

const ROW_HEIGHT = 24;
const MAX_INDENT = 12;
/** With more rows than this, there is a filter. */
const FEW_ROWS = 12;
const NO_ROWS: readonly Row[] = [];

const badgeOf = ({ outcome, kind }: Row): string => (outcome === "none" ? kind : outcome);

/** The rows that have every word of the filter. */
function matching(rows: readonly Row[], filter: string): readonly Row[] {
  const words = filter.toLowerCase().match(/\S+/g);
  if (words === null) return rows;
  return rows.filter((row) => {
    const text = `${badgeOf(row)} ${row.label} ${row.detail} ${row.function ?? ""}`.toLowerCase();
    return words.every((word) => text.includes(word));
  });
}

export function Timeline({ state, controller }: Props): JSX.Element {
  const { status, view } = state;
  const all = status?.rows ?? NO_ROWS;
  const [filter, setFilter] = useState("");
  const hasFilter = all.length > FEW_ROWS;
  const rows = useMemo(() => matching(all, hasFilter ? filter : ""), [all, filter]);
  const [position, length] = [positionOf(state), status?.length ?? 0];
  const current = state.row ?? view?.row ?? -1;
  // The present row, or the last before it that the filter lets through.
  const place = useMemo(() => rows.findLastIndex(({ index }) => index <= current), [rows, current]);
  const frame = useRef<HTMLDivElement>(null);
  const [scrolled, setScrolled] = useState(0);
  const { height } = useSize(frame);
  const first = Math.max(0, Math.floor(scrolled / ROW_HEIGHT) - 4);

  useLayoutEffect(() => {
    const list = frame.current as HTMLElement;
    const top = Math.max(0, place) * ROW_HEIGHT;
    list.scrollTop = Math.min(top, Math.max(list.scrollTop, top + ROW_HEIGHT - list.clientHeight));
    setScrolled(list.scrollTop);
  }, [place, rows]);

  const choose = (row: Row | undefined): void => {
    if (row !== undefined) controller.seek(row.outcome === "kept" ? row.to : row.peak, row.index);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const above = rows[place]?.index === current ? place - 1 : place;
    const index = { ArrowDown: place + 1, ArrowUp: above, Home: 0, End: rows.length - 1 }[event.key];
    const by = event.altKey ? undefined : { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (index !== undefined) choose(rows[index]);
    else if (by !== undefined) controller.step(by);
    else return;
    event.preventDefault();
  };

  return (
    <section class="pane timeline" aria-label="Timeline">
      <header>
        <h2>Timeline</h2>
        <button
          type="button"
          aria-label="Step back"
          title="Step back (Alt+,)"
          disabled={position === 0}
          onClick={() => controller.step(-1)}
        >
          ‹
        </button>
        <button
          type="button"
          aria-label="Step forward"
          title="Step forward (Alt+.)"
          disabled={position === length}
          onClick={() => controller.step(1)}
        >
          ›
        </button>
        <input
          class="grow"
          type="range"
          aria-label="Position"
          min={0}
          max={length}
          value={position}
          disabled={length === 0}
          onInput={({ currentTarget }) => controller.seek(currentTarget.valueAsNumber)}
        />
        <span class="position">
          {position} / {length}
        </span>
      </header>
      <p class="step" title={view?.step}>
        {length > 0 ? view?.step : "No steps yet. Run a script or passes, or edit a value."}
      </p>
      {hasFilter && (
        <label class="filter">
          <input
            class="grow"
            aria-label="Filter the rows"
            placeholder="Filter, such as: reverted inline"
            spellcheck={false}
            value={filter}
            onInput={({ currentTarget }) => setFilter(currentTarget.value)}
          />
          <span class="muted">{rows === all ? all.length : `${rows.length} of ${all.length}`} rows</span>
        </label>
      )}
      <div
        class="rows"
        ref={frame}
        role="listbox"
        tabIndex={0}
        aria-label="Transactions"
        aria-activedescendant={`row-${current}`}
        onScroll={({ currentTarget }) => setScrolled(currentTarget.scrollTop)}
        onKeyDown={onKeyDown}
      >
        <div style={{ height: `${rows.length * ROW_HEIGHT}px` }}>
          {rows.slice(first, first + Math.ceil(height / ROW_HEIGHT) + 8).map((row, offset) => {
            const { index } = row;
            return (
              // biome-ignore lint/a11y: the list has the focus and the keys
              <div
                key={index}
                id={`row-${index}`}
                role="option"
                aria-selected={index === current}
                class={`row ${row.kind} ${row.from > position ? "ahead" : ""}`}
                style={{
                  top: `${(first + offset) * ROW_HEIGHT}px`,
                  height: `${ROW_HEIGHT}px`,
                  paddingLeft: `${8 + Math.min(row.depth, MAX_INDENT) * 14}px`,
                }}
                title={`${row.label}\n${row.detail}`}
                onClick={() => choose(row)}
              >
                <span class={`badge ${row.outcome}`}>{badgeOf(row)}</span>
                <span class="label">{row.label}</span>
                <span class="detail muted">{row.detail}</span>
                {row.changes > 0 && (
                  <span class="count muted">
                    {row.changes} {row.changes === 1 ? "change" : "changes"}
                  </span>
                )}
              </div>
            );
          })}
        </div>
      </div>
    </section>
  );
}
