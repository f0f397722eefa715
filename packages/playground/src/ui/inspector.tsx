// The selected value, its operands and users, and the edits that can be made to it.

import type { JSX } from "preact";
import { isLive, positionOf } from "../page/store.js";
import type { Edge, Item, View } from "../protocol.js";
import { Actions } from "./actions.js";
import type { Props } from "./props.js";
import { laneText } from "./relations.js";

const MAX_CHIPS = 40;

export function Inspector({ state, controller }: Props): JSX.Element {
  const { view, selected, handles, status } = state;
  const item = view?.items.get(selected ?? 0);
  const chips = (
    relation: "operand" | "user",
    end: (edge: Edge) => number,
    other: (edge: Edge) => number,
  ): JSX.Element => {
    const edges = (view?.uses ?? []).filter(
      (edge) => end(edge) === selected && (edge.presence !== "removed" || item?.presence === "removed"),
    );
    return (
      <dd>
        {edges.length === 0 && <span class="muted">none</span>}
        {edges.slice(0, MAX_CHIPS).map((edge) => {
          const { id, ref, opcode } = (view as View).items.get(other(edge)) as Item;
          return (
            <button
              type="button"
              key={`${id} ${edge.label}`}
              class={`chip ${relation}`}
              onClick={() => controller.select(id)}
            >
              {ref || opcode}
            </button>
          );
        })}
        {edges.length > MAX_CHIPS && <span class="muted">and {edges.length - MAX_CHIPS} more</span>}
      </dd>
    );
  };
  const isPast = positionOf(state) < (status?.length ?? 0);

  return (
    <section class="pane inspector" aria-label="Selection">
      <header>
        <h2>Selection</h2>
        {item && <code class="chip selected">{item.ref || item.opcode}</code>}
        {item && (
          <span class="muted grow">
            {[
              item.opcode || item.kind,
              item.type,
              item.bundle && laneText(item.bundle),
              item.role,
              item.presence === "removed" && "erased",
            ]
              .filter(Boolean)
              .join(" · ")}
          </span>
        )}
      </header>
      <div class="body">
        {item === undefined ? (
          <p class="muted">
            Click a value in the IR or in a graph to see its <span class="chip operand">operands</span> and{" "}
            <span class="chip user">users</span>, and to edit it.
          </p>
        ) : (
          <dl>
            <dt>Operands</dt>
            {chips(
              "operand",
              ({ to }) => to,
              ({ from }) => from,
            )}
            <dt>Users</dt>
            {chips(
              "user",
              ({ from }) => from,
              ({ to }) => to,
            )}
            {handles !== null && !isPast && (
              <Actions
                key={item.id}
                id={item.id}
                name={item.ref || item.opcode}
                handles={handles}
                controller={controller}
              />
            )}
          </dl>
        )}
        {item?.kind === "instruction" && isLive(state) && isPast && (
          <p class="muted">
            This is the past.{" "}
            <button type="button" onClick={() => controller.seek(Number.POSITIVE_INFINITY)}>
              Go to the end
            </button>{" "}
            to edit.
          </p>
        )}
      </div>
    </section>
  );
}
