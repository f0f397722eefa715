// The passes that every registry starts with.

import { indvars, lcssa, loopRotate, loopSimplify } from "./loop/canonical-forms.js";
import { licm } from "./loop/licm.js";
import { loopLoadElim } from "./loop/loop-load-elim.js";
import { loopUnroll } from "./loop/loop-unroll.js";
import { loopInterchange, loopUnrollAndJam } from "./loop/nests.js";
import { LOOP_REWRITES } from "./loop/rewrites.js";
import { CONTROL_PASSES } from "./manager/control-passes.js";
import type { Pass } from "./manager/pass.js";
import { REGION_PASSES } from "./manager/region-passes.js";
import { searchPass } from "./manager/search/search-pass.js";
import { CONTROL_FLOW_PRINTERS } from "./print/control-flow.js";
import { printCostModel } from "./print/cost-model.js";
import { printDependences } from "./print/dependences.js";
import { printRecurrences } from "./print/recurrences.js";
import { printScalarEvolution } from "./print/scalar-evolution.js";
import { dce } from "./scalar/dce.js";
import { earlyCSE } from "./scalar/early-cse.js";
import { ifConvert } from "./scalar/if-convert.js";
import { inline } from "./scalar/inline.js";
import { instcombine } from "./scalar/instcombine.js";
import { mem2reg } from "./scalar/mem2reg.js";
import { simplifyCFG } from "./scalar/simplifycfg.js";
import { sroa } from "./scalar/sroa.js";
import { CLEAN_UP_PIPELINE } from "./utils/index.js";
import { createLoopVectorizer } from "./vectorize/loop/search.js";
import { bottomUpVec, packReuse, seedCollection } from "./vectorize/slp/region-passes.js";
import { createVectorizer } from "./vectorize/slp/search.js";

/**
 * Splitting a coroutine reloads from its frame whatever lives across a suspend, even after the frame has been freed.
 * Almost any optimisation can make a value live longer, so a coroutine is left alone until it has been split.
 */
function sparingCoroutines(optimisation: Pass): Pass {
  if (!("runOnFunction" in optimisation)) return optimisation;
  return {
    ...optimisation,
    runOnFunction(fn, pass) {
      if (fn.hasFnAttr("presplitcoroutine")) pass.remark("left alone: it is a coroutine that is not split yet");
      else optimisation.runOnFunction(fn, pass);
    },
  };
}

const OPTIMISATIONS: readonly Pass[] = [
  dce,
  instcombine,
  mem2reg,
  sroa,
  earlyCSE,
  simplifyCFG,
  loopSimplify,
  lcssa,
  loopRotate,
  indvars,
  licm,
  loopLoadElim,
  inline,
  loopUnroll,
  loopInterchange,
  loopUnrollAndJam,
  ...LOOP_REWRITES,
  ifConvert,
  createVectorizer(),
  createLoopVectorizer(),
  seedCollection,
  bottomUpVec,
  packReuse,
];

export const BUILT_IN_PASSES: readonly Pass[] = [
  ...OPTIMISATIONS.map(sparingCoroutines),
  printScalarEvolution,
  printDependences,
  printRecurrences,
  ...CONTROL_FLOW_PRINTERS,
  printCostModel,
  searchPass,
  ...CONTROL_PASSES,
  ...REGION_PASSES,
];

/** Cleaning up comes first, so that the passes that measure see code as it will be. */
export const DEFAULT_PIPELINE = `function<${CLEAN_UP_PIPELINE}>,inline,function<loop-rotate,licm,instcombine,indvars,loop-unroll,if-convert,early-cse,loop-load-elim,instcombine,simplifycfg,dce,loop-vectorize,vectorize,dce>`;
