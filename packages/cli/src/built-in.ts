// The command for a call that runs built-in passes, and needs nothing else. It is bundled on its own, and starts faster.

import type { Command } from "commander";
import { register } from "./commands/opt.js";
import { dispatch } from "./dispatch.js";
import * as withPasses from "./opt/with-passes.js";

const opt = { register: (program: Command): void => register(program, async () => withPasses) };
dispatch(new Map([["opt", async () => opt]]));
