// Runs an interestingness test as llvm-reduce does: in the user's folder, with the candidate as its last argument.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, existsSync, mkdtempSync, openSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { Failure, onFile, WRONG_CALL } from "../failure.js";
import { endGroup, endTree } from "./processes.js";
import type { TimeLimit } from "./time-limit.js";

const QUICK_CRASHES = { LLVM_DISABLE_CRASH_REPORT: "1", LLVM_DISABLE_SYMBOLIZATION: "1" };
const SHOWN_CHARACTERS = 1000;

export interface ScriptOptions {
  readonly testArg?: readonly string[];
  readonly preserveDebugEnvironment?: boolean;
}

export class Script {
  /** How the last run ended, such as `exited with 1`. */
  private ending = "";
  /** The end of what the first run printed. */
  private said: string | null = null;

  constructor(
    private readonly name: string,
    private readonly options: ScriptOptions,
    private readonly limit: TimeLimit,
    private readonly signal: AbortSignal,
  ) {}

  /** `extension` is that of the file that the script gets. */
  async accepts(contents: string | Uint8Array, extension: string): Promise<boolean> {
    // A new folder each time: what a script left there cannot mislead it, and none stays if memory runs out.
    const folder = onFile("make a folder in", tmpdir(), () => mkdtempSync(join(tmpdir(), "sandbox-ir-reduce-")));
    const path = join(mkdtempSync(join(folder, "test-")), `candidate${extension}`);
    const log = join(folder, "first-run.log");
    const output = this.said === null ? openSync(log, "w") : "ignore";
    try {
      onFile("write", path, () => writeFileSync(path, contents));
      const accepts = await this.limit.watch(() => this.run(path, output));
      this.said ??= readFileSync(log, "utf8").trimEnd().slice(-SHOWN_CHARACTERS);
      return accepts;
    } finally {
      if (output !== "ignore") closeSync(output);
      rmSync(folder, { recursive: true, force: true });
    }
  }

  /** Why the first run did not accept its file. */
  refusal(): string {
    return `${this.name} ${this.ending}, and must exit with 0${this.said ? `. It printed:\n${this.said}` : ""}`;
  }

  private async run(path: string, output: number | "ignore"): Promise<boolean> {
    const { name, limit, signal } = this;
    const { testArg = [], preserveDebugEnvironment } = this.options;
    // A bare name is a file here if there is one, and else a program on the PATH.
    const isHere = existsSync(name) && !statSync(name).isDirectory();
    const child = spawn(isHere ? resolve(name) : name, [...testArg, path], {
      stdio: ["ignore", output, output],
      env: preserveDebugEnvironment ? process.env : { ...process.env, ...QUICK_CRASHES },
      // In a process group of its own, it can be ended with all that it started.
      detached: true,
    });
    const end = (): void => endTree(child.pid);
    let isLate = false;
    const giveUp = (): void => {
      isLate = true;
      limit.overruns++;
      end();
    };
    const timer = limit.milliseconds === undefined ? undefined : setTimeout(giveUp, limit.milliseconds);
    signal.addEventListener("abort", end);
    try {
      const [status, endedBy] = await once(child, "exit");
      if (isLate) this.ending = "ran out of time";
      else this.ending = status === null ? `was ended by ${endedBy}` : `exited with ${status}`;
      return status === 0;
    } catch (error) {
      throw new Failure(`cannot run ${name}: ${whyNotRun(error as NodeJS.ErrnoException, isHere)}`, WRONG_CALL);
    } finally {
      clearTimeout(timer);
      signal.removeEventListener("abort", end);
      // What it left in the background would pile up over hundreds of runs.
      endGroup(child.pid);
    }
  }
}

function whyNotRun({ code, message }: NodeJS.ErrnoException, isFile: boolean): string {
  if (code === "EACCES") return isFile ? "it is not executable; chmod +x makes it so" : "it is not a program";
  if (code !== "ENOENT") return message;
  return isFile
    ? "the program on its #! line does not exist, or that line ends in a carriage return"
    : "there is no such file or program; its arguments go in -test-arg";
}
