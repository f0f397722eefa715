import {
  accessSync,
  chmodSync,
  constants,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { type Module, type ParseOptions, parseModule } from "sandbox-ir";
import { checkModule, moduleBytes } from "#ir";
import { isBitcode } from "./bitcode.js";
import { assemble, type BridgeOptions, parseViaLLVM } from "./bridge.js";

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
  replaceFile(path, path.endsWith(".bc") ? assemble(module, options) : printBytes(module));
}

/** @internal What `printModule` gives, without the way through a string. */
export function printBytes(module: Module): Uint8Array {
  return moduleBytes(checkModule(module));
}

/** @internal Writes beside the file and renames, so that no one sees half of it. */
export function replaceFile(path: string, contents: string | Uint8Array): void {
  const old = statSync(path, { throwIfNoEntry: false });
  if (old !== undefined && !old.isFile()) {
    // A device or a pipe cannot be replaced.
    writeFileSync(path, contents);
    return;
  }
  const target = old === undefined ? path : realpathSync(path);
  if (old !== undefined) accessSync(target, constants.W_OK);
  const draft = join(dirname(target), `.sandbox-ir-${process.pid}-${Math.random().toString(36).slice(2)}.tmp`);
  try {
    writeFileSync(draft, contents, { flag: "wx" });
    if (old !== undefined) chmodSync(draft, old.mode);
    renameSync(draft, target);
  } finally {
    rmSync(draft, { force: true });
  }
}
