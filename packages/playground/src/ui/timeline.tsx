// The nested passes and transactions, and the scrubber. Only the rows in sight are drawn.

import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { attemptOf, badgeOf, decisionNear, endOf, matching } from "../page/rows.js";
import { positionOf } from "../page/store.js";
import type { Row } from "../protocol.js";
import type { Props } from "./props.js";
import { useSize } from "./use-size.js";

const ROW_HEIGHT = 24;
const [INDENT, MAX_INDENT] = [9, 6];
/** With more rows than this, there is a filter. */
const FEW_ROWS = 12;
const NO_ROWS: readonly Row[] = [];

/** Where a row is, unless its label says so. */
function placeOf({ functions, label }: Row): string {
  if (functions.length > 1) return `in ${functions.length} functions`;
  return functions.length === 0 || label.endsWith(` on ${functions[0]}`) ? "" : `in ${functions[0]}`;
}

export function Timeline({ state, controller }: Props): JSX.Element {
  const { status, view, filter, only, comparison } = state;
  const all = status?.rows ?? NO_ROWS;
  const rows = useMemo(() => matching(all, filter, only), [all, filter, only]);
  const functions = useMemo(() => [...new Set(all.flatMap((row) => row.functions))].sort(), [all]);
  const hasFunctions = functions.length > 1 || (only !== "" && all.length > 0);
  const hasFilter = all.length > FEW_ROWS || hasFunctions || rows.length < all.length;
  const [position, length] = [positionOf(state), status?.length ?? 0];
  const current = controller.row;
  const attempt = useMemo(() => attemptOf(all, current), [all, current]);
  const decision = useMemo(() => decisionNear(all, current), [all, current]);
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
    if (row === undefined) return;
    controller.seek(endOf(row), row.index);
    const near = decisionNear(all, row.index);
    if (comparison !== null && near !== undefined) controller.compare(near);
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
          aria-label="Go to the attempt's start"
          title="Go to the attempt's start (Alt+[)"
          disabled={attempt === undefined || position === attempt.from}
          onClick={() => controller.jump("start")}
        >
          «
        </button>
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
        <button
          type="button"
          aria-label="Go to the attempt's end"
          title="Go to the attempt's end (Alt+])"
          disabled={attempt === undefined || position === endOf(attempt)}
          onClick={() => controller.jump("end")}
        >
          »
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
      <div class="caption">
        <p class="step grow" title={view?.step}>
          {length > 0 ? view?.step : "No steps yet. Run a script or passes, or edit a value."}
        </p>
        {decision !== undefined && comparison === null && (
          <button type="button" class="primary" onClick={() => controller.compare(decision)}>
            Compare plans
          </button>
        )}
      </div>
      {hasFilter && (
        <div class="filter">
          {hasFunctions && (
            <select
              aria-label="Rows of one function"
              value={only}
              onChange={({ currentTarget: { value } }) =>
                controller.show({ only: value, function: value || state.function })
              }
            >
              <option value="">all functions</option>
              {functions.map((ref) => (
                <option key={ref}>{ref}</option>
              ))}
            </select>
          )}
          <input
            class="grow"
            aria-label="Filter the rows"
            placeholder="Filter: reverted"
            spellcheck={false}
            value={filter}
            onInput={({ currentTarget }) => controller.store.set({ filter: currentTarget.value })}
          />
          <span class="muted">{rows === all ? all.length : `${rows.length} of ${all.length}`} rows</span>
        </div>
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
            const isInAttempt = attempt !== undefined && row.from >= attempt.from && row.from <= attempt.to;
            return (
              // biome-ignore lint/a11y: the list has the focus and the keys
              <div
                key={index}
                id={`row-${index}`}
                role="option"
                aria-selected={index === current}
                class={`row ${row.kind} ${row.from > position ? "ahead" : ""} ${isInAttempt ? "in-attempt" : ""}`}
                style={{
                  top: `${(first + offset) * ROW_HEIGHT}px`,
                  height: `${ROW_HEIGHT}px`,
                  paddingLeft: `${8 + Math.min(row.depth, MAX_INDENT) * INDENT}px`,
                }}
                title={[row.label, row.cost, row.detail, placeOf(row)].filter(Boolean).join("\n")}
                onClick={() => choose(row)}
              >
                <span class={`badge ${row.outcome}`}>{badgeOf(row)}</span>
                <span class="label">{row.label}</span>
                {hasFunctions && only === "" && <span class="where muted">{placeOf(row)}</span>}
                <span class="detail muted">{row.detail}</span>
                {row.changes > 0 && (
                  <span class="count muted">
                    {row.changes} {row.changes === 1 ? "change" : "changes"}
                  </span>
                )}
                {row.cost !== "" && <span class="cost">{row.cost}</span>}
              </div>
            );
          })}
        </div>
      </div>
    </section>
  );
}
