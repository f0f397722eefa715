import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import { EXAMPLES, LESSONS } from "../page/library.js";
import { HISTORY_BUTTONS } from "./keys.js";
import { Menu } from "./menu.js";
import type { Props } from "./props.js";

const THEME = "sandbox-ir/theme";

export function restoreTheme(): void {
  document.documentElement.style.colorScheme = localStorage.getItem(THEME) ?? "";
}

function switchTheme(): void {
  const { style } = document.documentElement;
  const isDark =
    style.colorScheme === "" ? matchMedia("(prefers-color-scheme: dark)").matches : style.colorScheme === "dark";
  style.colorScheme = isDark ? "light" : "dark";
  localStorage.setItem(THEME, style.colorScheme);
}

export function Toolbar({ state, controller }: Props): JSX.Element {
  const picker = useRef<HTMLInputElement>(null);
  const { previous, status } = state;
  const onFile = ({ currentTarget }: { currentTarget: HTMLInputElement }): void => {
    const [file] = currentTarget.files ?? [];
    if (file !== undefined) controller.openFile(file.name, file);
    currentTarget.value = "";
  };
  return (
    <header class="toolbar">
      <h1>sandbox-ir</h1>
      <div class="group">
        <Menu
          label="Course"
          options={LESSONS.map(({ title }, index) => `${index + 1}. ${title}`)}
          onPick={(index) => controller.open(() => LESSONS[index].work)}
        />
        <Menu
          label="Examples"
          options={EXAMPLES.map(({ title }) => title)}
          onPick={(index) => controller.open(() => EXAMPLES[index].work)}
        />
        <button
          type="button"
          title="Open a .ll file, a trace or a lesson, or drop it on the page"
          onClick={() => picker.current?.click()}
        >
          Open…
        </button>
        <input type="file" hidden ref={picker} onChange={onFile} />
        {previous && (
          <button
            type="button"
            title={`Go back to ${previous.input.name}`}
            onClick={() => controller.open(() => previous)}
          >
            Previous work
          </button>
        )}
      </div>
      <div class="group middle">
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
          title="Go back to the source, with no history"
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
        <button type="button" onClick={() => controller.share()}>
          Share
        </button>
        <Menu
          label="Download"
          options={["IR at this step", "Trace"]}
          onPick={(index) => controller.download(index === 0 ? "ll" : "trace.json")}
        />
        <button type="button" aria-label="Switch between light and dark" title="Light or dark" onClick={switchTheme}>
          ◐
        </button>
      </div>
    </header>
  );
}
