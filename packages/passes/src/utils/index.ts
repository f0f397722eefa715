// What passes share. All of it is public, and the built-in passes reach it only through this list.

export { builderBefore } from "./builder.js";
export { constantFromBytes, loadFromConstant } from "./constant-memory.js";
export { eraseWithOperands, isTriviallyDead, wouldBeTriviallyDead } from "./dead-code.js";
export { type Declaration, declarePiece, killDebugValue, salvageDebugValues, takeDeclarations } from "./debug-info.js";
export { areSameExpression, hashExpression, isExpression, mergePromises } from "./expressions.js";
export { type Conditional, conditionalAt, flattenConditional, hoist } from "./flatten.js";
export { integerOf, wrapped } from "./integers.js";
export { calledIntrinsic, isLifetimeMarker, isPlainMemoryCall } from "./intrinsics.js";
export { copyIterations, type Iteration, leadTo } from "./loop-copies.js";
export { closeLoop } from "./loop-exits.js";
export { makeLoopId, nameOfProperty, propertiesOf } from "./loop-metadata.js";
export { type SimplifyOptions, simplifyInstructions } from "./peephole/combine.js";
export { removeTrivialPhis } from "./phis.js";
export { ensurePreheader } from "./preheader.js";
export { CLEAN_UP_PIPELINE, costOfBlocks, simplifyBlocks, sizeOfBlocks } from "./simplify.js";
export { isPromotableSlot, promoteSlot, stackSlots } from "./slots.js";
export { foldTerminator, mergeSuccessor } from "./terminators.js";
export { eraseUnreachableBlocks, removeUnreachableBlocks } from "./unreachable.js";
