// Drives LLVM's own programs. Unlike the other entry points, it needs Node.

export { type ExtractOptions, extract } from "sandbox-ir";
export { isBitcode } from "./bitcode.js";
export {
  assemble,
  type BridgeOptions,
  disassemble,
  type IRSource,
  type LliOptions,
  type LliResult,
  parseViaLLVM,
  runLli,
  runOpt,
} from "./bridge.js";
export { type ReadOptions, readModule, writeModule } from "./files.js";
export { findTool, LLVMError, type LLVMTool, type ToolOptions } from "./tools.js";
