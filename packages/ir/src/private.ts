// `#ir`: what the other packages of the workspace share, and users do not see.

export { checkModule } from "./history/check-module.js";
export { lookupIntrinsic } from "./intrinsics/lookup.js";
export { moduleBytes } from "./text/printer/module.js";
export { dominatorsInPreorder } from "./verify/semi-nca.js";
