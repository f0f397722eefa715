import type { JSX } from "preact";
import { NO_HISTORY } from "../page/store.js";
import type { Command } from "../protocol.js";
import type { Props } from "./props.js";

const textOf = (command: Command): string =>
  command.kind === "script"
    ? command.code
    : `// ${command.kind}${command.kind === "pipeline" ? ` ${JSON.stringify(command.text)}` : ""}`;

export function Notices({ state: { notice, isWaiting, commands, storageFault }, controller }: Props): JSX.Element {
  return (
    <div role="alert">
      {storageFault !== null && (
        <div class="notice bad">
          <span class="grow">Your work is not being kept: {storageFault}. It lasts only while this tab is open.</span>
          <button type="button" onClick={() => void controller.desk.shelf.flush()}>
            Try to keep it
          </button>
          <button type="button" class="primary" onClick={() => void controller.opener.download()}>
            Download my work
          </button>
        </div>
      )}
      {notice && (
        <div class={`notice ${notice.tone}`}>
          <span class="grow text">{notice.text}</span>
          {notice.action && (
            <button type="button" onClick={notice.action.run}>
              {notice.action.label}
            </button>
          )}
          <button type="button" aria-label="Dismiss" onClick={() => controller.store.set({ notice: null })}>
            ×
          </button>
        </div>
      )}
      {isWaiting && (
        <div class="notice">
          <details class="grow">
            <summary>This work's history has scripts, which have not been run. Read them</summary>
            <pre>{commands.map(textOf).join("\n\n")}</pre>
          </details>
          <button type="button" class="primary" onClick={() => controller.runWaiting()}>
            Run them
          </button>
          <button
            type="button"
            onClick={() => controller.desk.branch(NO_HISTORY, "This is the IR before the scripts.")}
          >
            Go on without
          </button>
        </div>
      )}
    </div>
  );
}
