import type { Diagnostic } from "sandbox-ir";

export interface ToolOptions {
  /** In milliseconds, for each run of a program. By default there is no limit. */
  readonly timeout?: number;
}

export interface BridgeOptions extends ToolOptions {
  /** The name of the input in LLVM's messages. */
  readonly fileName?: string;
  /** Told what LLVM wrote to standard error although it succeeded. By default that goes to `console.warn`. */
  readonly onWarning?: (warning: Diagnostic) => void;
}

export interface MachineCostOptions extends ToolOptions, Pick<BridgeOptions, "onWarning"> {
  /** How many programs may run at a time. By default, one for each core. */
  readonly jobs?: number;
  /** More arguments for `llc`, such as `-O1` or `-relocation-model=static`. */
  readonly llcArgs?: readonly string[];
}
