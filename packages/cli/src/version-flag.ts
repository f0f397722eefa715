import { InvalidArgumentError } from "commander";
import { LLVM_VERSIONS, type LLVMVersion } from "sandbox-ir";

/** The parser of `-llvm-version`. */
export function parseLLVMVersion(text: string): LLVMVersion {
  const version = LLVM_VERSIONS.find((known) => `${known}` === text);
  if (version === undefined) throw new InvalidArgumentError(`Give ${LLVM_VERSIONS.join(" or ")}.`);
  return version;
}
