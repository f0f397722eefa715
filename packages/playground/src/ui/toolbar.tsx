import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import { courseOf } from "../page/course.js";
import { EXAMPLES } from "../page/library.js";
import { isInLesson } from "../page/store.js";
import { quietly } from "../storage/tab.js";
import { HISTORY_BUTTONS } from "./keys.js";
import { ProgressBadge } from "./lesson-pane.js";
import { Menu } from "./menu.js";
import { MyWork } from "./my-work.js";
import type { Props } from "./props.js";

const THEME = "sandbox-ir/theme";

export function restoreTheme(): void {
  document.documentElement.style.colorScheme = quietly(() => localStorage.getItem(THEME)) ?? "";
}

function switchTheme(): void {
  const { style } = document.documentElement;
  const isDark =
    style.colorScheme === "" ? matchMedia("(prefers-color-scheme: dark)").matches : style.colorScheme === "dark";
  style.colorScheme = isDark ? "light" : "dark";
  quietly(() => localStorage.setItem(THEME, style.colorScheme));
}

export function Toolbar({ state, controller, onHelp }: Props & { onHelp(): void }): JSX.Element {
  const picker = useRef<HTMLInputElement>(null);
  const [isListing, showList] = useState(false);
  const { status, piece } = state;
  const { opener, desk } = controller;
  const course = courseOf(state.pieces);
  const solved = course.filter(({ progress }) => progress === "solved").length;
  const openList = (): void => {
    showList(true);
    void desk.relist();
  };
  const onFile = ({ currentTarget }: { currentTarget: HTMLInputElement }): void => {
    const [file] = currentTarget.files ?? [];
    if (file !== undefined) opener.openFile(file.name, async () => file);
    currentTarget.value = "";
  };
  return (
    <header class="toolbar">
      <h1>sandbox-ir</h1>
      <div class="group work">
        <Menu
          label="Course"
          mark={
            <span class="muted">
              {" "}
              {solved}/{course.length}
            </span>
          }
          options={course.map(({ title, progress, opens }) => ({
            label: title,
            mark: <ProgressBadge progress={progress} />,
            pick: () => ("work" in opens ? opener.open(() => opens.work) : opener.reopen(opens.id)),
          }))}
        />
        <Menu
          label="Examples"
          options={EXAMPLES.map(({ title, work }) => ({ label: title, pick: () => opener.open(() => work, title) }))}
        />
        <button
          type="button"
          title="Open a .ll file, a trace, a lesson or downloaded work, or drop it on the page"
          onClick={() => picker.current?.click()}
        >
          Open…
        </button>
        <input type="file" hidden ref={picker} onChange={onFile} />
        <button type="button" class="current" aria-label="My work" title={piece?.title} onClick={openList}>
          My work<span class="muted">: {piece?.title}</span>
        </button>
        {isListing && <MyWork state={state} controller={controller} onClose={() => showList(false)} />}
      </div>
      <div class="group">
        {HISTORY_BUTTONS.map(({ kind, label, hint, isEnabled }) => (
          <button
            type="button"
            key={kind}
            title={hint}
            disabled={!isEnabled(state)}
            onClick={() => controller.perform({ kind })}
          >
            {label}
          </button>
        ))}
        <button
          type="button"
          title="Go back to the source. The steps stay in My work"
          disabled={state.commands.length === 0}
          onClick={() => controller.startOver()}
        >
          Start over
        </button>
        <span class={`badge open ${status?.depth ? "" : "absent"}`} title="Open checkpoints">
          {status?.depth} open
        </span>
      </div>
      <div class="group">
        <button type="button" onClick={() => controller.share(isInLesson(state) ? "starter" : "work")}>
          Share
        </button>
        <Menu
          label="Download"
          options={[
            { label: "IR at this step", pick: () => controller.downloadIR() },
            { label: "Trace", pick: () => controller.downloadTrace() },
            { label: "This work", pick: () => void opener.download(piece === null ? [] : [piece.id]) },
          ]}
        />
        <button type="button" onClick={onHelp}>
          Help
        </button>
        <button type="button" aria-label="Switch between light and dark" title="Light or dark" onClick={switchTheme}>
          ◐
        </button>
      </div>
    </header>
  );
}
