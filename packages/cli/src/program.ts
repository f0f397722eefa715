// The whole command, in whichever thread loads this file.

import type { Command } from "commander";
import { dispatch } from "./dispatch.js";

/** Only the command that runs is loaded, since start-up is most of a small run. */
const COMMANDS = new Map<string, () => Promise<{ register(program: Command): void }>>([
  ["opt", () => import("./commands/opt.js")],
  ["verify", () => import("./commands/verify.js")],
  ["run", () => import("./commands/run.js")],
  ["check", () => import("./commands/check.js")],
  ["extract", () => import("./commands/extract.js")],
  ["reduce", () => import("./commands/reduce.js")],
  ["play", () => import("./commands/play.js")],
]);

dispatch(COMMANDS);
