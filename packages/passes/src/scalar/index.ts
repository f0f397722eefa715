import type { Pass } from "../manager/pass.js";
import { dce } from "./dce.js";
import { earlyCSE } from "./early-cse.js";
import { instcombine } from "./instcombine.js";
import { mem2reg } from "./mem2reg.js";
import { simplifyCFG } from "./simplifycfg.js";
import { sroa } from "./sroa.js";

export const SCALAR_PASSES: readonly Pass[] = [dce, instcombine, mem2reg, sroa, earlyCSE, simplifyCFG];

export const DEFAULT_PIPELINE = "speculate<instcombine,dce>";
