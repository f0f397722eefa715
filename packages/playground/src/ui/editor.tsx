import { javascript } from "@codemirror/lang-javascript";
import { type Diagnostic, lintGutter, setDiagnostics } from "@codemirror/lint";
import { EditorState, Prec, type Text } from "@codemirror/state";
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
  readonly problems?: readonly Problem[];
  /** Moves the cursor to this problem whenever it is a new object. */
  readonly reveal?: Problem | null;
  onChange(text: string): void;
}

function diagnosticOf({ line, column, message, severity }: Problem, doc: Text): Diagnostic {
  const { from: start, text } = doc.line(Math.min(Math.max(line, 1), doc.lines));
  // The parser counts bytes.
  const offset = new TextDecoder().decode(new TextEncoder().encode(text).slice(0, Math.max(0, column - 1))).length;
  const length = /^[^\s,()]*/.exec(text.slice(offset))?.[0].length ?? 0;
  return { from: start + offset, to: start + offset + length, message, severity };
}

export function Editor({ label, language, text, problems, reveal, onChange }: EditorProps): JSX.Element {
  const parent = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView | null>(null);
  const latest = useRef({ text: null as string | null, onChange });
  latest.current.onChange = onChange;

  useLayoutEffect(() => {
    view.current = new EditorView({ parent: parent.current as HTMLElement });
    return () => view.current?.destroy();
  }, []);

  useLayoutEffect(() => {
    if (latest.current.text === text) return;
    latest.current.text = text;
    const extensions = [
      // The page runs the script on this key.
      Prec.highest(keymap.of([{ key: "Mod-Enter", run: () => true }])),
      colours,
      minimalSetup,
      lineNumbers(),
      language === "llvm" ? [llvm, lintGutter()] : [javascript({ typescript: true }), EditorView.lineWrapping],
      EditorView.contentAttributes.of({ "aria-label": label }),
      EditorView.updateListener.of(({ docChanged, state }) => {
        if (!docChanged) return;
        latest.current.text = state.doc.toString();
        latest.current.onChange(latest.current.text);
      }),
    ];
    view.current?.setState(EditorState.create({ doc: text, extensions }));
  }, [text]);

  useLayoutEffect(() => {
    const { state } = view.current as EditorView;
    if (problems)
      view.current?.dispatch(
        setDiagnostics(
          state,
          problems.map((problem) => diagnosticOf(problem, state.doc)),
        ),
      );
  }, [problems]);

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
