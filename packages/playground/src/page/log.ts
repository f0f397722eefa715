// What the output says about a command.

import type { Outcome } from "../protocol.js";
import type { State } from "./store.js";

/** The label of a script from the editor. An action has its own. */
export const SCRIPT = "script";

export function logOf({ command, output, error, hasChanged }: Outcome): State["log"] {
  const log: State["log"][number][] = [];
  if (command.kind === "undo" || command.kind === "redo")
    log.push({ tone: "code", text: `history.${command.kind}();` });
  else if (command.kind === "script" && command.label !== SCRIPT) log.push({ tone: "code", text: command.code });
  else if (command.kind !== "script" && command.kind !== "pipeline")
    log.push({ tone: "code", text: `ctx.${command.kind}();` });
  const isOwnCode = log.length === 0;
  if (output.length > 0) log.push({ tone: "plain", text: output.join("\n") });
  if (error !== null) log.push({ tone: "bad", text: `${error}\nNothing was changed.` });
  else if (isOwnCode)
    log.push({ tone: "good", text: hasChanged ? "Done. The IR has changed." : "Done. The IR is as it was." });
  return log;
}
