import type { Controller } from "../page/controller.js";
import { isLive, type State } from "../page/store.js";

const inCheckpoint = (state: State): boolean => (state.status?.depth ?? 0) > 0;

export const HISTORY_BUTTONS = [
  { kind: "save", code: "KeyS", label: "Save", hint: "Open a checkpoint (Alt+S)", isEnabled: isLive },
  {
    kind: "accept",
    code: "KeyA",
    label: "Accept",
    hint: "Keep the edits since the checkpoint (Alt+A)",
    isEnabled: inCheckpoint,
  },
  {
    kind: "revert",
    code: "KeyR",
    label: "Revert",
    hint: "Undo the edits since the checkpoint (Alt+R)",
    isEnabled: inCheckpoint,
  },
  {
    kind: "undo",
    code: "KeyZ",
    label: "Undo",
    hint: "Take back the last step (Alt+Z)",
    isEnabled: (state: State) => state.status?.canUndo === true,
  },
  {
    kind: "redo",
    code: "KeyY",
    label: "Redo",
    hint: "Do it again (Alt+Y)",
    isEnabled: (state: State) => state.status?.canRedo === true,
  },
] as const;

/** The page's keys. They go by a key's place, since Alt changes its character on a Mac. */
export function handleKey(event: KeyboardEvent, controller: Controller): void {
  const { state } = controller;
  const isAlt = event.altKey && !event.ctrlKey && !event.metaKey;
  const button = HISTORY_BUTTONS.find(({ code }) => code === event.code);
  if (isAlt && button !== undefined) {
    if (button.isEnabled(state)) controller.perform({ kind: button.kind });
  } else if (isAlt && (event.code === "Comma" || event.code === "Period"))
    controller.step(event.code === "Comma" ? -1 : 1);
  else if ((event.ctrlKey || event.metaKey) && event.key === "Enter" && isLive(state)) {
    if (state.tab === "script") controller.runScript();
    else if (state.tab === "passes") controller.runPipeline();
  } else return;
  event.preventDefault();
}
