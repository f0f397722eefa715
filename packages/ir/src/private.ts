// `#ir`: what the other packages of the workspace share, and users do not see.

export { printable } from "./errors.js";
export { checkModule } from "./history/check-module.js";
export { lookupIntrinsic } from "./intrinsics/lookup.js";
export { printWarning } from "./text/diagnostic.js";
export { moduleBytes } from "./text/printer/module.js";
export { dominatorsInPreorder } from "./verify/semi-nca.js";
