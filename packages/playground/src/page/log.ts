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

const printed = (output: readonly string[]): State["log"] =>
  output.length === 0 ? [] : [{ tone: "plain", text: output.join("\n") }];

/** The result comes first, so that long output cannot push it out of view. */
export const failureOf = (error: string, output: readonly string[]): State["log"] => [
  { tone: "bad", text: `${error}\nNothing was changed.` },
  ...printed(output),
];

export function logOf({ command, output, error, hasChanged }: Outcome): State["log"] {
  const call = callOf(command);
  const code: State["log"] = call === null ? [] : [{ tone: "code", text: call }];
  if (error !== null) return [...failureOf(error, output), ...code];
  if (call !== null) return [...code, ...printed(output)];
  return [
    { tone: "good", text: hasChanged ? "Done. The IR has changed." : "Done. The IR is as it was." },
    ...printed(output),
  ];
}
