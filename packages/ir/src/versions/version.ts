import { IRError } from "../errors.js";

/** The versions of LLVM whose text is read and written, oldest first. Older text is read as the first. */
export const LLVM_VERSIONS = Object.freeze([22, 23] as const);

export type LLVMVersion = (typeof LLVM_VERSIONS)[number];

export function checkVersion(version: LLVMVersion): LLVMVersion {
  if (LLVM_VERSIONS.includes(version)) return version;
  throw new IRError(`an LLVM version must be the number ${LLVM_VERSIONS.join(" or ")}, but is ${version}`);
}

/** Ends a message about syntax that a newer LLVM may have. */
export const VERSIONS_READ = `only the text of LLVM ${LLVM_VERSIONS.join(" and ")}, and most older text, is read`;
