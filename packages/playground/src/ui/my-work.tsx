// The list of the user's pieces of work.

import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { summaryOf } from "../page/identity.js";
import { EXAMPLES, LESSONS } from "../page/library.js";
import type { Summary } from "../page/work.js";
import { ProgressBadge } from "./lesson-pane.js";
import type { Props } from "./props.js";

const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

interface ListProps extends Props {
  onClose(): void;
}

function PieceRow({
  piece,
  state,
  controller: { opener },
  onClose,
}: ListProps & { readonly piece: Summary }): JSX.Element {
  const { id, title, time, isEdited, isSolved } = piece;
  const [mode, setMode] = useState<"plain" | "rename" | "delete">("plain");
  const row = useRef<HTMLLIElement>(null);
  useLayoutEffect(() => {
    const field = row.current?.querySelector<HTMLInputElement>("[data-first]");
    field?.focus();
    if (mode === "rename") field?.select();
  }, [mode]);
  const rename = (event: Event): void => {
    event.preventDefault();
    const name = row.current?.querySelector("input")?.value.trim();
    if (name) opener.rename(id, name);
    setMode("plain");
  };
  const open = (): void => {
    if (id !== state.piece?.id) opener.reopen(id);
    onClose();
  };
  return (
    <li ref={row} aria-current={id === state.piece?.id}>
      {mode === "rename" && (
        <form class="grow" onSubmit={rename}>
          <input class="grow" aria-label="Name" defaultValue={title} maxLength={200} data-first />
          <button type="submit" class="primary">
            Save the name
          </button>
        </form>
      )}
      {mode === "delete" && (
        <>
          <span class="grow">Delete “{title}”? This cannot be undone.</span>
          <button type="button" class="danger" onClick={() => opener.remove(id)}>
            Delete for good
          </button>
          <button type="button" data-first onClick={() => setMode("plain")}>
            Keep it
          </button>
        </>
      )}
      {mode === "plain" && (
        <>
          <button type="button" class="title grow" title={title} onClick={open}>
            {title}
          </button>
          {isSolved && <ProgressBadge progress="solved" />}
          <span class="muted">{isEdited ? WHEN.format(time) : "not edited"}</span>
          <button type="button" onClick={() => setMode("rename")}>
            Rename
          </button>
          <button type="button" onClick={() => void opener.download([id])}>
            Download
          </button>
          <button type="button" onClick={() => setMode("delete")}>
            Delete
          </button>
        </>
      )}
    </li>
  );
}

export function MyWork(props: ListProps): JSX.Element {
  const { state, controller, onClose } = props;
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const builtIn = useMemo(() => [...LESSONS, ...EXAMPLES].map(({ work, title }) => summaryOf(work, title).origin), []);
  const pieces = state.pieces.filter(
    ({ id, isEdited, origin }) => isEdited || id === state.piece?.id || !builtIn.includes(origin),
  );
  return (
    <dialog class="pane my-work" aria-label="My work" ref={dialog} onClose={onClose}>
      <header>
        <h2 class="grow">My work</h2>
        <button type="button" onClick={() => void controller.opener.download()}>
          Download all
        </button>
        <button type="button" aria-label="Close the list" onClick={() => dialog.current?.close()}>
          ×
        </button>
      </header>
      <ul>
        {pieces.map((piece) => (
          <PieceRow key={piece.id} piece={piece} {...props} />
        ))}
      </ul>
      <footer class="muted">
        {state.storageFault === null
          ? "Every edit is kept in this browser until you delete it. To move to another, download it and open the file there."
          : `Your latest work is only in this tab: ${state.storageFault}.`}
      </footer>
    </dialog>
  );
}
