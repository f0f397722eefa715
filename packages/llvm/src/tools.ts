// Finds and starts LLVM's programs.

import { type SpawnSyncReturns, spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { delimiter, resolve } from "node:path";

/** Older releases cannot read what we print. */
const OLDEST_VERSION = 22;
const INSTALL =
  `Install LLVM ${OLDEST_VERSION} or newer (Debian and Ubuntu: apt-get install llvm-${OLDEST_VERSION}; ` +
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
  for (const path of chosen.length > 0 ? chosen : candidates(name, searchPath.split(delimiter))) {
    const version = versionOf(path);
    if (version !== null && version >= OLDEST_VERSION) return { path, version };
    refusal ??=
      version === null
        ? new LLVMError("missing", `${path} does not run, or is not LLVM's ${name}. ${INSTALL}`)
        : new LLVMError("too-old", `${path} is from LLVM ${version}, which is too old. ${INSTALL}`);
  }
  const where = binDir === "" ? "on the PATH" : `in LLVM_BINDIR (${binDir}) or on the PATH`;
  throw refusal ?? new LLVMError("missing", `there is no ${name} ${where}. ${INSTALL}`);
}

const known = new Map<string, LLVMTool>();

/** Looks in `LLVM_BINDIR`, then for the newest `name-N` on the PATH, then for plain `name`. */
export function findTool(name: string): LLVMTool {
  const { LLVM_BINDIR = "", PATH = "" } = process.env;
  const key = [name, LLVM_BINDIR && resolve(LLVM_BINDIR), PATH].join("\0");
  const tool = known.get(key) ?? search(name, LLVM_BINDIR, PATH);
  known.set(key, tool);
  return tool;
}

export interface ToolOptions {
  /** In milliseconds. By default there is no limit. */
  readonly timeout?: number;
}

/** @internal Runs a program to its end, whatever its exit status. */
export function spawnTool(
  name: string,
  args: readonly string[],
  input: string | Uint8Array,
  { timeout }: ToolOptions,
): SpawnSyncReturns<Buffer> {
  const { path } = findTool(name);
  const result = spawnSync(path, args, { input, timeout, killSignal: "SIGKILL", maxBuffer: Number.POSITIVE_INFINITY });
  const code = (result.error as NodeJS.ErrnoException | undefined)?.code;
  if (code === "ETIMEDOUT") throw new LLVMError("timeout", `${name} did not finish within ${timeout} ms`);
  // A program that stops before it has read all its input gives EPIPE, and says why itself.
  if (result.error !== undefined && code !== "EPIPE")
    throw new LLVMError("crashed", `cannot run ${path}: ${result.error.message}`);
  return result;
}
