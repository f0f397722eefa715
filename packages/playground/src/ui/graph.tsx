import type { JSX } from "preact";
import { useId, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Item, View } from "../protocol.js";
import {
  type Drawing,
  draw,
  type GraphKind,
  LINE_HEIGHT,
  omissionsOf,
  type Subgraph,
  subgraphOf,
} from "./graph-model.js";
import { hueOf, relationsOf } from "./relations.js";
import { Tabs } from "./tabs.js";
import { useSize } from "./use-size.js";

interface GraphProps {
  readonly view: View;
  readonly selected: number | null;
  onSelect(id: number): void;
}

interface GraphViewProps extends GraphProps {
  readonly kind: GraphKind;
  readonly subgraph: Subgraph;
  readonly zoom: number;
}

const KINDS = { "def-use": "Def-use", cfg: "CFG" };
const ARROWS = ["same", "added", "removed", "operand", "user"];
const [LEAST_FIT, MOST_FIT, ZOOM_STEP] = [0.7, 1.25, 1.25];

function pathOf(points: Drawing["arrows"][number]["points"]): string {
  const curves = points.slice(1, -1).map(({ x, y }, i) => {
    const next = points[i + 2];
    return `Q${x},${y} ${(x + next.x) / 2},${(y + next.y) / 2}`;
  });
  return `M${points[0].x},${points[0].y}${curves.join("")}L${points.at(-1)?.x},${points.at(-1)?.y}`;
}

function neighbourOf(node: Element, key: string): Element | null {
  if (key === "ArrowRight" || key === "ArrowDown") return node.nextElementSibling;
  return key === "ArrowLeft" || key === "ArrowUp" ? node.previousElementSibling : null;
}

export function GraphPane(
  props: GraphProps & { readonly kind: GraphKind; onKind(kind: GraphKind): void },
): JSX.Element {
  const { view, selected, kind, onKind } = props;
  const [zoom, setZoom] = useState(1);
  const subgraph = useMemo(() => subgraphOf(view, kind, selected), [view, kind, selected]);
  return (
    <section class="pane graph" aria-label="Graphs">
      <header>
        <Tabs names={KINDS} current={kind} onPick={onKind} />
        <span class="muted grow" title={omissionsOf(subgraph)}>
          {omissionsOf(subgraph)}
        </span>
        <button type="button" aria-label="Zoom out" onClick={() => setZoom(Math.max(0.25, zoom / ZOOM_STEP))}>
          −
        </button>
        <button type="button" aria-label="Zoom in" onClick={() => setZoom(Math.min(4, zoom * ZOOM_STEP))}>
          +
        </button>
      </header>
      <GraphView {...props} subgraph={subgraph} zoom={zoom} />
    </section>
  );
}

export function GraphView({ view, selected, onSelect, kind, subgraph, zoom }: GraphViewProps): JSX.Element {
  const frame = useRef<HTMLDivElement>(null);
  const size = useSize(frame);
  // Two graphs may be on the page, and a marker is found by its id.
  const prefix = useId();
  const { boxes, arrows, width, height } = useMemo(() => draw(subgraph), [JSON.stringify(subgraph)]);
  const relations = relationsOf(view, selected);
  const scale = zoom * Math.max(LEAST_FIT, Math.min(MOST_FIT, (size.width - 4) / width, (size.height - 4) / height));

  useLayoutEffect(() => {
    const focus = [".node.selected", ".node.holds-selected", ".node.target", ".node.added"]
      .map((name) => frame.current?.querySelector(name))
      .find(Boolean);
    focus?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }, [boxes, selected]);

  const titleOf = ({ id, type, ref, presence }: Item): string =>
    view.lines.find((line) => line.id === id && (line.presence !== "removed" || presence === "removed"))?.text.trim() ??
    `${type} ${ref}`;
  const holder = view.items.get(selected ?? 0)?.parent;
  // The one node that the Tab key stops at.
  const entry = boxes.find(({ item }) => item.id === selected) ?? boxes[0];
  return (
    <div class="canvas" ref={frame}>
      <svg
        class={kind}
        viewBox={`0 0 ${width} ${height}`}
        width={width * scale}
        height={height * scale}
        aria-label={`${KINDS[kind]} graph of ${view.function}`}
      >
        <defs>
          {ARROWS.map((name) => (
            <marker
              key={name}
              id={`${prefix}-${name}`}
              class={name}
              viewBox="0 0 8 8"
              refX="7"
              refY="4"
              markerWidth="8"
              markerHeight="8"
              markerUnits="userSpaceOnUse"
              orient="auto"
            >
              <path d="M0,0.5L8,4L0,7.5z" />
            </marker>
          ))}
        </defs>
        {arrows.map(({ from, to, label, presence, points }) => {
          const relation = to === selected ? "operand" : from === selected ? "user" : null;
          const look = presence === "same" ? (relation ?? presence) : presence;
          return (
            <g key={`${from} ${to} ${label}`} class={`edge ${look}`}>
              <path d={pathOf(points)} marker-end={`url(#${prefix}-${look})`} />
              {kind === "cfg" && (
                <text x={points[1].x + 4} y={points[1].y + 2}>
                  {label}
                </text>
              )}
            </g>
          );
        })}
        {boxes.map(({ item, lines, x, y, width, height }) => (
          // biome-ignore lint/a11y/useSemanticElements: SVG has no button element
          <g
            key={item.id}
            role="button"
            data-role={item.role}
            tabindex={item === entry?.item ? 0 : -1}
            class={[
              "node",
              item.kind,
              item.presence,
              relations.get(item.id),
              item.bundle && "bundle",
              item.id === view.target && "target",
              item.id === holder && "holds-selected",
            ]
              .filter(Boolean)
              .join(" ")}
            style={{
              transform: `translate(${x - width / 2}px, ${y - height / 2}px)`,
              "--hue": item.bundle && hueOf(item.bundle),
            }}
            onClick={() => onSelect(item.id)}
            onKeyDown={(event) => {
              const next = neighbourOf(event.currentTarget, event.key);
              if (event.key === "Enter") onSelect(item.id);
              else if (next?.matches(".node") && !event.altKey) (next as SVGElement).focus();
            }}
          >
            <title>{titleOf(item)}</title>
            <rect width={width} height={height} rx={item.kind === "argument" ? 12 : 4} />
            {lines.map(({ id, text }, index) => (
              <text
                key={index}
                class={
                  index === 0 && (item.ref !== "" || kind === "cfg") ? "head" : kind === "cfg" ? relations.get(id) : ""
                }
                x={kind === "cfg" ? 8 : width / 2}
                y={(index + 1) * LINE_HEIGHT}
              >
                {text}
              </text>
            ))}
          </g>
        ))}
      </svg>
    </div>
  );
}
