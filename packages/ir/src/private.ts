// `#ir`: what the other packages of the workspace share, and users do not see.

export { checkModule } from "./history/check-module.js";
export { moduleBytes } from "./text/printer/module.js";
