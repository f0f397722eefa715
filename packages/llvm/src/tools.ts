// Finds LLVM's programs.

import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { delimiter, resolve } from "node:path";
import { LLVM_VERSIONS, type LLVMVersion } from "sandbox-ir";

/** Older releases cannot read what we print. */
const OLDEST_VERSION = LLVM_VERSIONS[0];
const NEWEST_VERSION = LLVM_VERSIONS[LLVM_VERSIONS.length - 1];
const INSTALL =
  `Install LLVM ${LLVM_VERSIONS.join(" or ")} (Debian and Ubuntu: apt-get install llvm-${OLDEST_VERSION}; ` +
  "macOS: brew install llvm), or set LLVM_BINDIR to the folder of its programs.";

/** Thrown when an LLVM program is missing, too old, or fails. Its message includes LLVM's own diagnostics. */
export class LLVMError extends Error {
  override readonly name = "LLVMError";

  constructor(
    /** `rejected` means that the program ran and refused its input. */
    readonly kind: "missing" | "too-old" | "rejected" | "timeout" | "crashed",
    message: string,
  ) {
    super(message);
  }
}

export interface LLVMTool {
  readonly path: string;
  /** The major version. */
  readonly version: number;
}

function entriesOf(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}

/** The absolute paths of the files called `name-N`, newest first, and then of those called `name`. */
function candidates(name: string, folders: readonly string[]): string[] {
  const found = folders.flatMap((folder) =>
    entriesOf(folder).flatMap((entry) => {
      const suffix = entry.startsWith(name) ? /^(?:-(\d+))?(?:\.exe)?$/.exec(entry.slice(name.length)) : null;
      return suffix === null ? [] : { path: resolve(folder, entry), version: Number(suffix[1] ?? 0) };
    }),
  );
  return found.sort((a, b) => b.version - a.version).map(({ path }) => path);
}

function versionOf(path: string): number | null {
  const { stdout } = spawnSync(path, ["--version"], { encoding: "utf8" });
  const match = /(?:LLVM|clang) version (\d+)/.exec(stdout ?? "");
  return match === null ? null : Number(match[1]);
}

function search(name: string, binDir: string, searchPath: string): LLVMTool {
  const chosen = candidates(name, [binDir]);
  let refusal: LLVMError | undefined;
  let newer: LLVMTool | undefined;
  for (const path of chosen.length > 0 ? chosen : candidates(name, searchPath.split(delimiter))) {
    const version = versionOf(path);
    if (version !== null && version >= OLDEST_VERSION) {
      if (version <= NEWEST_VERSION) return { path, version };
      if (newer === undefined || version < newer.version) newer = { path, version };
      continue;
    }
    refusal ??=
      version === null
        ? new LLVMError("missing", `${path} does not run, or is not LLVM's ${name}. ${INSTALL}`)
        : new LLVMError("too-old", `${path} is from LLVM ${version}, which is too old. ${INSTALL}`);
  }
  if (newer !== undefined) return newer;
  const where = binDir === "" ? "on the PATH" : `in LLVM_BINDIR (${binDir}) or on the PATH`;
  throw refusal ?? new LLVMError("missing", `there is no ${name} ${where}. ${INSTALL}`);
}

const known = new Map<string, LLVMTool>();

/**
 * Looks in `LLVM_BINDIR`, then for the newest `name-N` on the PATH, then for plain `name`. A version that is newer
 * than those in `LLVM_VERSIONS` is the last resort.
 */
export function findTool(name: string): LLVMTool {
  const { LLVM_BINDIR = "", PATH = "" } = process.env;
  const key = [name, LLVM_BINDIR && resolve(LLVM_BINDIR), PATH].join("\0");
  const tool = known.get(key) ?? search(name, LLVM_BINDIR, PATH);
  known.set(key, tool);
  return tool;
}

/** The version that modules are written in for a program: its own, or the newest that is known. */
export function dialectOf({ version }: LLVMTool): LLVMVersion {
  return LLVM_VERSIONS.find((each) => each === version) ?? NEWEST_VERSION;
}

/** What every error about a program must add if the program is newer than we know. Null for any other. */
export function versionCaveat({ path, version }: LLVMTool): string | null {
  if (version <= NEWEST_VERSION) return null;
  return (
    `${path} is from LLVM ${version}, and sandbox-ir knows only LLVM ${LLVM_VERSIONS.join(" and ")}; ` +
    "install one of those, or set LLVM_BINDIR to the folder of its programs"
  );
}
