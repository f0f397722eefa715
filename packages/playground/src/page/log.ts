// What the output says about a command.

import type { Command, Outcome } from "../protocol.js";
import type { State } from "./store.js";

/** The label of a script from the editor. An action has its own. */
export const SCRIPT = "script";

/** The code that the page ran for the user. Null for what the user wrote. */
function callOf(command: Command): string | null {
  if (command.kind === "pipeline") return null;
  if (command.kind === "script") return command.label === SCRIPT ? null : command.code;
  return command.kind === "undo" || command.kind === "redo" ? `history.${command.kind}();` : `ctx.${command.kind}();`;
}

export function logOf({ command, output, error, hasChanged }: Outcome): State["log"] {
  const log: State["log"][number][] = [];
  const call = callOf(command);
  if (call !== null) log.push({ tone: "code", text: call });
  if (output.length > 0) log.push({ tone: "plain", text: output.join("\n") });
  if (error !== null) log.push({ tone: "bad", text: `${error}\nNothing was changed.` });
  else if (call === null)
    log.push({ tone: "good", text: hasChanged ? "Done. The IR has changed." : "Done. The IR is as it was." });
  return log;
}
