import type { Reduction } from "./reduction.js";
import { unusedArguments } from "./reductions/arguments.js";
import { attributes } from "./reductions/attributes.js";
import { trivialBlocks, unreachableBlocks } from "./reductions/blocks.js";
import { branchesAroundNothing, branchesToFirst, branchesToLast, switchCases } from "./reductions/branches.js";
import { deadCode, sideEffects } from "./reductions/dead-code.js";
import { debugInfo, debugRecords, functionDebugInfo } from "./reductions/debug-info.js";
import { debugFields, debugLists } from "./reductions/debug-nodes.js";
import { flags } from "./reductions/flags.js";
import { forwardingToFirst, forwardingToLast } from "./reductions/forwarding.js";
import { aliases, functionBodies, initializers, unusedGlobals } from "./reductions/globals.js";
import { hoisting } from "./reductions/hoisting.js";
import { inlining, joinedFunctions } from "./reductions/inlining.js";
import {
  blockContents,
  constantFolding,
  instructionsToArguments,
  instructionsToOne,
  instructionsToZero,
} from "./reductions/instructions.js";
import { attachments, namedMetadata } from "./reductions/metadata.js";
import { operands } from "./reductions/operands.js";
import { properties } from "./reductions/properties.js";
import { earlyReturns, returnedValues, returnsForBranches } from "./reductions/returns.js";

/**
 * The reductions of one round. Large things come first, which makes later tests quick and later lists short. Decorations
 * come before the fine steps: removing one changes the text, and each fine step that had failed would be tested again.
 */
export const stagesWith = (simplifications: Reduction): readonly Reduction[] => [
  debugInfo,
  aliases,
  functionBodies,
  initializers,
  unusedGlobals,
  simplifications,

  blockContents,
  branchesAroundNothing,
  sideEffects,
  deadCode,
  forwardingToFirst,
  deadCode,
  instructionsToArguments,
  unreachableBlocks,
  trivialBlocks,
  hoisting,
  branchesAroundNothing,
  trivialBlocks,

  functionDebugInfo,
  debugRecords,
  attachments,
  debugFields,
  debugLists,
  attributes,
  flags,
  operands,
  unusedArguments,
  properties,
  unusedGlobals,
  namedMetadata,

  switchCases,
  branchesToFirst,
  branchesToLast,
  returnsForBranches,
  forwardingToLast,
  instructionsToZero,
  instructionsToOne,
  constantFolding,
  inlining,
  earlyReturns,
  returnedValues,
  joinedFunctions,
];
