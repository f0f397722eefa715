// The function at the present position, as a diff. The cursor selects a value.

import { standardKeymap } from "@codemirror/commands";
import { Compartment, EditorState, type Range, type Text } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, keymap } from "@codemirror/view";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { View } from "../protocol.js";
import { colours, llvm } from "./languages.js";
import { hueOf, laneText, relationsOf } from "./relations.js";

interface ListingProps {
  readonly view: View;
  readonly selected: number | null;
  readonly label: string;
  onSelect(id: number): void;
}

const marks = new Compartment();

function decorate(view: View, selected: number | null, doc: Text): DecorationSet {
  const relations = relationsOf(view, selected);
  const ranges: Range<Decoration>[] = [];
  view.lines.forEach(({ id, presence, names }, index) => {
    const { from } = doc.line(index + 1);
    const item = view.items.get(id);
    const classes = [
      presence,
      (presence !== "removed" || item?.presence === "removed") && relations.get(id),
      item?.bundle && "bundle",
      id === view.target && "target",
    ].filter(Boolean);
    const attributes = {
      class: classes.join(" "),
      ...(item?.role && presence !== "removed" && { "data-role": item.role }),
      ...(item?.bundle && { "data-lane": laneText(item.bundle), style: `--hue: ${hueOf(item.bundle)}` }),
    };
    if (classes.length > 1 || presence !== "same") ranges.push(Decoration.line({ attributes }).range(from));
    for (const name of names) {
      const relation = relations.get(name.id);
      const isDefinition = id === name.id || (index === 0 && relation === "operand");
      const isOperandOfSelected = id === selected && relation === "operand";
      const isShown = relation === "selected" || (relation !== undefined && (isDefinition || isOperandOfSelected));
      if (isShown && name.to > name.from)
        ranges.push(Decoration.mark({ class: `name ${relation}` }).range(from + name.from, from + name.to));
    }
  });
  return Decoration.set(ranges, true);
}

/** The index of the first line that has changed, or 0. */
function firstChange({ lines }: View): number {
  const index = lines.findIndex(({ presence }) => presence !== "same");
  return Math.max(0, index);
}

export function Listing(props: ListingProps): JSX.Element {
  const { view, selected } = props;
  const parent = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView | null>(null);
  const latest = useRef({ props, shown: "", selected });
  latest.current.props = props;

  useLayoutEffect(() => {
    const select = EditorView.updateListener.of(({ transactions, state }) => {
      if (!transactions.some((transaction) => transaction.isUserEvent("select"))) return;
      const { view, onSelect } = latest.current.props;
      const { head } = state.selection.main;
      const { number, from } = state.doc.lineAt(head);
      const line = view.lines[number - 1];
      const name = line?.names.find(
        (name) => name.from <= head - from && head - from < name.to && view.items.has(name.id),
      );
      if (line === undefined) return;
      // Going up and down picks lines, wherever the cursor is in them.
      const isVertical = state.selection.main.goalColumn !== undefined;
      latest.current.selected = (isVertical ? undefined : name?.id) ?? line.id;
      onSelect(latest.current.selected);
    });
    const extensions = [
      llvm,
      colours,
      select,
      marks.of([]),
      keymap.of(standardKeymap),
      EditorState.readOnly.of(true),
      EditorView.contentAttributes.of({ "aria-label": props.label }),
    ];
    editor.current = new EditorView({ parent: parent.current as HTMLElement, extensions });
    return () => editor.current?.destroy();
  }, []);

  useLayoutEffect(() => {
    const cm = editor.current as EditorView;
    const texts = view.lines.map(({ text }) => text);
    const text = [...texts, ...(texts.length > 0 ? ["}"] : ["; the module defines no function"])].join("\n");
    const { scrollTop, scrollLeft } = cm.scrollDOM;
    const lineOf = (id: number | null): number => view.lines.findLastIndex((line) => line.id === id);
    if (text !== cm.state.doc.toString()) {
      cm.dispatch({ changes: { from: 0, to: cm.state.doc.length, insert: text }, effects: marks.reconfigure([]) });
      cm.dispatch({ selection: { anchor: cm.state.doc.line(Math.max(0, lineOf(selected)) + 1).from } });
      cm.scrollDOM.scrollTo(scrollLeft, scrollTop);
    }
    const effects = [marks.reconfigure(EditorView.decorations.of(decorate(view, selected, cm.state.doc)))];
    const shown = `${view.function} ${view.position} ${view.base}`;
    let focus = -1;
    if (shown !== latest.current.shown) focus = lineOf(view.target) >= 0 ? lineOf(view.target) : firstChange(view);
    else if (selected !== latest.current.selected) focus = lineOf(selected);
    Object.assign(latest.current, { shown, selected });
    cm.dispatch({ effects });
    if (focus >= 0)
      cm.dispatch({ effects: EditorView.scrollIntoView(cm.state.doc.line(focus + 1).from, { yMargin: 80 }) });
  }, [view, selected]);

  return <div class="editor listing" ref={parent} />;
}
