import { javascript } from "@codemirror/lang-javascript";
import { type Diagnostic, lintGutter, setDiagnostics } from "@codemirror/lint";
import { Prec, type Text } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { minimalSetup } from "codemirror";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Problem } from "../protocol.js";
import { colours, llvm } from "./languages.js";

interface EditorProps {
  readonly label: string;
  readonly language: "llvm" | "typescript";
  readonly text: string;
  /** The undo history lasts while this stays the same, even if the editor is hidden meanwhile. */
  readonly document: number;
  readonly problems?: readonly Problem[];
  /** Moves the cursor to this problem whenever it is a new object. */
  readonly reveal?: Problem | null;
  onChange(text: string): void;
}

/** Marks a change that the page makes, which the user can undo like their own. */
const FROM_PAGE = "replace";

function diagnosticOf({ line, column, message, severity }: Problem, doc: Text): Diagnostic {
  const { from: start, text } = doc.line(Math.min(Math.max(line, 1), doc.lines));
  // The parser counts bytes.
  const offset = new TextDecoder().decode(new TextEncoder().encode(text).slice(0, Math.max(0, column - 1))).length;
  const length = /^[^\s,()]*/.exec(text.slice(offset))?.[0].length ?? 0;
  return { from: start + offset, to: start + offset + length, message, severity };
}

interface Kept {
  readonly view: EditorView;
  readonly document: number;
  text: string;
  onChange(text: string): void;
}

/** The editors by their labels. They outlive their tabs. */
const editors = new Map<string, Kept>();

function editorFor({ label, language, text, document, onChange }: EditorProps): Kept {
  const old = editors.get(label);
  if (old?.document === document) return Object.assign(old, { onChange });
  old?.view.destroy();
  const extensions = [
    // The page runs and checks the script on these keys.
    Prec.highest(keymap.of([{ key: "Mod-Enter", run: () => true, shift: () => true }])),
    colours,
    minimalSetup,
    lineNumbers(),
    language === "llvm" ? [llvm, lintGutter()] : [javascript({ typescript: true }), EditorView.lineWrapping],
    EditorView.contentAttributes.of({ "aria-label": label }),
    EditorView.updateListener.of(({ docChanged, state, transactions }) => {
      if (!docChanged || transactions.some((each) => each.isUserEvent(FROM_PAGE))) return;
      kept.text = state.doc.toString();
      kept.onChange(kept.text);
    }),
  ];
  const kept: Kept = { view: new EditorView({ doc: text, extensions }), document, text, onChange };
  editors.set(label, kept);
  return kept;
}

export function Editor(props: EditorProps): JSX.Element {
  const { text, document, problems, reveal } = props;
  const parent = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView | null>(null);

  useLayoutEffect(() => {
    const kept = editorFor(props);
    view.current = kept.view;
    if (kept.view.dom.parentNode !== parent.current) parent.current?.append(kept.view.dom);
    if (kept.text === text) return;
    kept.text = text;
    kept.view.dispatch({ changes: { from: 0, to: kept.view.state.doc.length, insert: text }, userEvent: FROM_PAGE });
  }, [text, document]);

  useLayoutEffect(() => {
    const { state } = view.current as EditorView;
    if (problems)
      view.current?.dispatch(
        setDiagnostics(
          state,
          problems.map((problem) => diagnosticOf(problem, state.doc)),
        ),
      );
  }, [problems, document]);

  useLayoutEffect(() => {
    if (!reveal || view.current === null) return;
    view.current.dispatch({
      selection: { anchor: diagnosticOf(reveal, view.current.state.doc).from },
      scrollIntoView: true,
    });
    view.current.focus();
  }, [reveal]);

  return <div class="editor" ref={parent} />;
}
