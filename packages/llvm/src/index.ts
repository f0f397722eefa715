// Drives LLVM's own programs. Unlike the other entry points, it needs Node.

export { type ExtractOptions, extract } from "sandbox-ir";
export { isBitcode } from "./bitcode.js";
export {
  assemble,
  disassemble,
  type IRSource,
  type LliOptions,
  type LliResult,
  parseViaLLVM,
  runLli,
  runOpt,
} from "./bridge.js";
export { llvmMca } from "./costs/cycles.js";
export type { MachineCost } from "./costs/machine-cost.js";
export type { MachineSample } from "./costs/sample.js";
export { llcSize } from "./costs/size.js";
export { type ReadOptions, readModule, writeModule } from "./files.js";
export type { BridgeOptions, MachineCostOptions, ToolOptions } from "./options.js";
export { llvmPass, runLLVMPasses } from "./passes/run.js";
export { findTool, LLVMError, type LLVMTool } from "./tools.js";
