import { readFileSync } from "node:fs";
import { type Module, type ParseOptions, parseModule } from "sandbox-ir";
import { checkModule, moduleBytes } from "#ir";
import { isBitcode, isBitcodePath } from "./bitcode.js";
import { assemble, parseViaLLVM } from "./bridge.js";
import type { BridgeOptions } from "./options.js";
import { replaceFile } from "./replace-file.js";

export interface ReadOptions extends ParseOptions, BridgeOptions {
  /** Reads text through `llvm-as`, which upgrades older dialects. */
  readonly viaLLVM?: boolean;
}

/** Reads a `.ll` or `.bc` file, told apart by their contents. Only bitcode and `viaLLVM` need LLVM. */
export function readModule(path: string, options: ReadOptions = {}): Module {
  const bytes = readFileSync(path);
  const parse = options.viaLLVM || isBitcode(bytes) ? parseViaLLVM : parseModule;
  return parse(bytes, { fileName: path, ...options });
}

/** Writes bitcode if `path` ends in `.bc`, and text otherwise. A failure leaves the old file as it was. */
export function writeModule(module: Module, path: string, options: BridgeOptions = {}): void {
  replaceFile(path, isBitcodePath(path) ? assemble(module, options) : moduleBytes(checkModule(module)));
}
