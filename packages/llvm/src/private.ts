// What the command needs of this package. Unlike the public entry, it does not load the passes.

export { isBitcode, isBitcodePath } from "./bitcode.js";
export { assemble, parseViaLLVM } from "./bridge.js";
export { followLinks, replaceFile } from "./replace-file.js";
