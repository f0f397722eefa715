import { replaceFile } from "sandbox-ir/llvm";
import { onFile } from "./failure.js";
import { writeOut } from "./terminal.js";

/** Writes a whole file or nothing. `-` means standard output. */
export function writeOutput(path: string, contents: string | Uint8Array): void {
  if (path === "-" || path === "/dev/stdout") writeOut(contents);
  else onFile("write", path, () => replaceFile(path, contents));
}
