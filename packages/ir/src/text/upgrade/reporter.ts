/** Positions are byte offsets into the text, or -1 for the module as a whole. */
export interface Reporter {
  warn(pos: number, message: string): void;
  fail(pos: number, message: string): never;
}

export const VIA_LLVM =
  "if it comes from an older LLVM, read it through llvm-as (sandbox-ir opt -via-llvm, or sandbox-ir/llvm)";
