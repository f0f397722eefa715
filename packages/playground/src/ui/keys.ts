import type { Controller } from "../page/controller.js";
import { isInLesson, isLive, type State } from "../page/store.js";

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

/** Some layouts need Alt to type a bracket. */
const isTyping = ({ target }: KeyboardEvent): boolean =>
  target instanceof Element && target.closest(".workbench, input:not([type])") !== null;

/** Moves the focus among a list's buttons by arrow keys, Home and End. Returns the button that got it. */
export function rove(event: KeyboardEvent, [back, forward]: readonly [string, string]): HTMLElement | undefined {
  const buttons = [...(event.currentTarget as HTMLElement).querySelectorAll<HTMLElement>("button:enabled")];
  const at = buttons.indexOf(document.activeElement as HTMLElement);
  const index = { [back]: Math.max(at, 0) - 1, [forward]: (at + 1) % buttons.length, Home: 0, End: -1 }[event.key];
  if (index === undefined) return undefined;
  event.preventDefault();
  buttons.at(index)?.focus();
  return buttons.at(index);
}

/** The page's keys. They go by a key's place, since Alt changes its character on a Mac. */
export function handleKey(event: KeyboardEvent, controller: Controller): void {
  const { state } = controller;
  if (document.querySelector("dialog[open]") !== null) return;
  const isAlt = event.altKey && !event.ctrlKey && !event.metaKey;
  const button = HISTORY_BUTTONS.find(({ code }) => code === event.code);
  if (isAlt && button !== undefined) {
    if (button.isEnabled(state)) controller.perform({ kind: button.kind });
  } else if (isAlt && (event.code === "Comma" || event.code === "Period"))
    controller.step(event.code === "Comma" ? -1 : 1);
  else if (isAlt && (event.code === "BracketLeft" || event.code === "BracketRight") && !isTyping(event))
    controller.jump(event.code === "BracketLeft" ? "start" : "end");
  else if ((event.ctrlKey || event.metaKey) && event.key === "Enter") {
    if (event.shiftKey && isInLesson(state)) controller.grade();
    else if (state.tab === "script" && isLive(state)) controller.runScript();
    else if (state.tab === "passes" && isLive(state)) controller.runPipeline();
  } else return;
  event.preventDefault();
}
