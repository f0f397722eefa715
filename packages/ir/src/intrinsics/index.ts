// The facts about LLVM's intrinsics, in terms of names and types alone.

export { intrinsicAttributes } from "./attributes.js";
export { type Intrinsic, listIntrinsics, lookupIntrinsic, targetOf } from "./lookup.js";
export { hasUnnamedStruct, mangleName } from "./mangle.js";
export { hasNewSuffix, inVersion, isNewIntrinsic } from "./revisions.js";
export { inferOverloads, intrinsicType, matchSignature, overloadCount, type SignatureMatch } from "./signature.js";
