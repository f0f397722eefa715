// The command for a call that only reads, verifies and writes. It is bundled on its own, and starts faster.

import * as opt from "./commands/opt.js";
import * as verify from "./commands/verify.js";
import { dispatch } from "./dispatch.js";

dispatch(new Map(Object.entries({ opt: async () => opt, verify: async () => verify })));
