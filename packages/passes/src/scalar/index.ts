import { licm } from "../loop/licm.js";
import { loopUnroll } from "../loop/loop-unroll.js";
import type { Pass } from "../manager/pass.js";
import { dce } from "./dce.js";
import { earlyCSE } from "./early-cse.js";
import { ifConvert } from "./if-convert.js";
import { inline } from "./inline.js";
import { instcombine } from "./instcombine.js";
import { mem2reg } from "./mem2reg.js";
import { simplifyCFG } from "./simplifycfg.js";
import { sroa } from "./sroa.js";
import { CLEAN_UP } from "./tidy.js";

export const SCALAR_PASSES: readonly Pass[] = [
  dce,
  instcombine,
  mem2reg,
  sroa,
  earlyCSE,
  simplifyCFG,
  licm,
  inline,
  loopUnroll,
  ifConvert,
];

/** Cleaning up comes first, so that the passes that measure see code as it will be. */
export const DEFAULT_PIPELINE = `function<${CLEAN_UP}>,inline,function<licm,loop-unroll,if-convert,early-cse,instcombine,simplifycfg,dce,vectorize,dce>`;
