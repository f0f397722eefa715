// What the command needs of this package, and users do not see.

export { isBitcodePath } from "./bitcode.js";
export { followLinks, replaceFile } from "./replace-file.js";
