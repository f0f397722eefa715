// The whole command, in whichever thread loads this file.

import { type Commands, dispatch } from "./dispatch.js";

/** Only the command that runs is loaded, since start-up is most of a small run. */
const COMMANDS: Commands = new Map([
  ["opt", () => import("./commands/opt.js")],
  ["verify", () => import("./commands/verify.js")],
  ["run", () => import("./commands/run.js")],
  ["check", () => import("./commands/check.js")],
  ["extract", () => import("./commands/extract.js")],
  ["reduce", () => import("./commands/reduce.js")],
  ["play", () => import("./commands/play.js")],
]);

dispatch(COMMANDS);
