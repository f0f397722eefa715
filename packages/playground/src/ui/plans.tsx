// The plans of one decision with their costs, and two of them side by side.

import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { costText } from "../constants.js";
import { endOf, estimatesOf, lineageOf, plansOf } from "../page/rows.js";
import type { Comparison } from "../page/work.js";
import type { Row, View } from "../protocol.js";
import { GraphView } from "./graph.js";
import { omissionsOf, subgraphOf } from "./graph-model.js";
import { Listing } from "./listing.js";
import type { Props } from "./props.js";
import { Tabs } from "./tabs.js";

const FORMS = { ir: "IR", cfg: "CFG" };
const SIDES = ["Left", "Right"];
const BEFORE = "the code before";

/** A line of the table. The code before the decision has no row. */
interface Entry extends NonNullable<Row["before"]> {
  readonly row: Row | null;
  readonly name: string;
  readonly fate: string;
}

/** The cheapest plan is applied, but the attempt around the decision may still be reverted. */
function entriesOf(plans: readonly Row[], attempt: Row | undefined): Entry[] {
  const fateOf = ({ candidate, estimate, detail }: Row): string => {
    if (estimate !== undefined) return "only estimated";
    if (candidate?.best) return attempt?.outcome === "kept" ? "the cheapest, and kept" : "the cheapest, but not kept";
    return candidate?.cost === undefined ? detail : "";
  };
  const costOf = ({ cost }: Entry): number => cost ?? Number.MAX_VALUE;
  const entries = plans.map((row) => ({ name: "", ...row.candidate, ...row.estimate, row, fate: fateOf(row) }));
  const fate = attempt?.outcome === "reverted" ? ["stays", attempt.detail].filter(Boolean).join(": ") : "";
  return [{ ...attempt?.before, row: null, name: BEFORE, fate }, ...entries.sort((a, b) => costOf(a) - costOf(b))];
}

interface SideProps {
  readonly entry: Entry | undefined;
  readonly view: View;
  readonly as: Comparison["as"];
  onShow(row: Row): void;
}

function Side({ entry, view, as, onShow }: SideProps): JSX.Element {
  const [selected, select] = useState<number | null>(null);
  const subgraph = useMemo(() => subgraphOf(view, "cfg", selected), [view, selected]);
  // What both plans replace would only push their own code apart.
  const code = useMemo(
    () => ({ ...view, lines: view.lines.filter(({ presence }) => presence !== "removed"), target: null }),
    [view],
  );
  const { row = null, name = BEFORE, cost } = entry ?? {};
  return (
    <section class="plan" aria-label={name}>
      <header>
        <h3 title={name}>{name}</h3>
        {cost !== undefined && <span class="cost">cost {costText(cost)}</span>}
        <span class="muted grow">
          {as === "cfg" && subgraph.nodes.length < subgraph.total && omissionsOf(subgraph)}
        </span>
        {row && (
          <button type="button" onClick={() => onShow(row)}>
            Go to it
          </button>
        )}
      </header>
      {as === "ir" ? (
        <Listing label={`IR of ${name}`} view={code} selected={selected} onSelect={select} />
      ) : (
        <GraphView view={view} kind="cfg" subgraph={subgraph} zoom={1} selected={selected} onSelect={select} />
      )}
    </section>
  );
}

export function Plans({ state, controller, comparison }: Props & { readonly comparison: Comparison }): JSX.Element {
  const { decision, sides, as } = comparison;
  const rows = state.status?.rows ?? [];
  const attempt = lineageOf(rows, decision)[1];
  const entries = useMemo(
    () => entriesOf([...plansOf(rows, decision), ...estimatesOf(rows, decision)], attempt),
    [rows, decision],
  );
  const parts = [...new Set(entries.flatMap(({ parts }) => Object.keys(parts ?? {})))];
  const most = Math.max(...entries.map(({ cost = 0 }) => cost));
  const indexOf = ({ row }: Entry): number | null => row?.index ?? null;
  const pick = (side: number, entry: Entry): void =>
    controller.show({ comparison: { ...comparison, sides: sides.with(side, indexOf(entry)) as Comparison["sides"] } });
  const close = (): void => controller.show({ comparison: null });
  const goTo = (row: Row): void => {
    controller.store.set({ graph: as === "cfg" ? "cfg" : state.graph });
    close();
    controller.seek(endOf(row), row.index);
  };
  return (
    <section class="pane plans" aria-label="Plans">
      <header>
        <h2>Plans</h2>
        <span class="grow">
          {attempt?.label} <span class="muted">{rows[decision].functions.join(", ")}</span>
        </span>
        <Tabs names={FORMS} current={as} onPick={(as) => controller.store.set({ comparison: { ...comparison, as } })} />
        <button type="button" aria-label="Close the plans" onClick={close}>
          ×
        </button>
      </header>
      <div class="table">
        <table>
          <thead>
            <tr>
              {SIDES.map((side) => (
                <th key={side}>{side}</th>
              ))}
              <th class="words">Plan</th>
              <th>Cost</th>
              <td />
              {parts.map((part) => (
                <th key={part} class="muted">
                  {part}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {entries.map((entry) => (
              <tr key={indexOf(entry)} class={entry.row?.candidate?.best ? "best" : ""}>
                {SIDES.map((side, index) => (
                  <td key={side} class="pick">
                    <input
                      type="radio"
                      name={side}
                      disabled={entry.row?.estimate !== undefined}
                      aria-label={`${side}: ${entry.name}`}
                      checked={sides[index] === indexOf(entry)}
                      onChange={() => pick(index, entry)}
                    />
                  </td>
                ))}
                <td class="words">
                  <span class="plan-name">{entry.name}</span> <span class="muted">{entry.fate}</span>
                </td>
                <td class="cost">{entry.cost?.toFixed(2) ?? "–"}</td>
                <td class="bar">
                  {entry.cost !== undefined && <div style={{ width: `${(100 * entry.cost) / most}%` }} />}
                </td>
                {parts.map((part) => (
                  <td key={part} class="muted">
                    {entry.parts?.[part]?.toFixed(2)}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {entries.some(({ row }) => row?.estimate) && (
        <p class="caption muted">
          To see the code of an estimated plan, run <code>loop-vectorize(build-all)</code>
        </p>
      )}
      <div class="pair">
        {state.sides.map((view, index) => (
          <Side
            key={index}
            view={view}
            as={as}
            onShow={goTo}
            entry={entries.find((each) => indexOf(each) === sides[index])}
          />
        ))}
      </div>
    </section>
  );
}
