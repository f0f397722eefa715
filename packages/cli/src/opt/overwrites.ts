// Refuses a call in which one output would destroy an input or another output.

import { type BigIntStats, existsSync, fstatSync, statSync } from "node:fs";
import { followLinks } from "#llvm";
import { Failure, onFile, WRONG_CALL } from "../failure.js";
import { descriptorNamed } from "../output.js";
import { STDIN } from "../terminal.js";
import { isModelFile, type OptOptions } from "./options.js";

interface FileUse {
  /** Such as `the input` or `-trace`. */
  readonly role: string;
  /** Equal for all names of one file. Null where nothing can be lost, as for a pipe. */
  readonly identity: string | null;
  /** It is written through an open descriptor, where one output follows another. */
  readonly isStream?: boolean;
}

function identityOf(stats: BigIntStats | undefined): string | null {
  return stats?.isFile() ? `${stats.dev}:${stats.ino}` : null;
}

function statOf(verb: string, file: string | number): BigIntStats | undefined {
  return onFile(verb, `${file}`, () =>
    typeof file === "number"
      ? fstatSync(file, { bigint: true })
      : statSync(file, { bigint: true, throwIfNoEntry: false }),
  );
}

function input(role: string, file: string | number): FileUse {
  return { role, identity: identityOf(statOf("read", file)) };
}

function output(role: string, path: string): FileUse {
  const descriptor = descriptorNamed(path);
  const stats = statOf("write", descriptor ?? path);
  const identity = stats === undefined ? onFile("write", path, () => followLinks(path)) : identityOf(stats);
  return { role, identity, isStream: descriptor !== null };
}

function refuseClash(path: string, written: FileUse, others: readonly FileUse[]): void {
  if (written.identity === null) return;
  const other = others.find(
    ({ identity, isStream }) => identity === written.identity && !(isStream && written.isStream),
  );
  if (other !== undefined) throw new Failure(`${written.role}=${path} would overwrite ${other.role}`, WRONG_CALL);
}

/** For a command whose result is less than its input. */
export function refuseOverwritingInput(file: string | undefined, path: string): void {
  refuseClash(path, output("-o", path), [input("the input", file === undefined || file === "-" ? STDIN : file)]);
}

function filesOfPipeline({ loadPassPlugin = [], costModel }: OptOptions): FileUse[] {
  const used = loadPassPlugin.map((path) => input("a plug-in", path));
  if (costModel !== undefined && isModelFile(costModel)) used.push(input("the cost model", costModel));
  return used;
}

/** For `reduce`. `ofScript` are the files that its script needs. */
export function refuseOverwritingTest(path: string, options: OptOptions, ofScript: readonly string[]): void {
  const used = [...filesOfPipeline(options), ...ofScript.map((file) => input("a file of the test", file))];
  refuseClash(path, output("-o", path), used);
}

export function refuseOverwrites(file: string | undefined, options: OptOptions): void {
  const { o = "-" } = options;
  const used = filesOfPipeline(options);
  if (!options.disableOutput) {
    const result = output("-o", o);
    refuseClash(o, result, used);
    used.push({ ...result, role: "the resulting module" });
  }
  // The input comes after `-o`, which may replace it.
  used.unshift(input("the input", file === undefined || file === "-" ? STDIN : file));

  const reports = { "-trace": options.trace, "-dot-cfg": options.dotCfg, "-dot-def-use": options.dotDefUse };
  for (const [flag, path] of Object.entries(reports)) {
    if (path === undefined) continue;
    const report = output(flag, path);
    refuseClash(path, report, used);
    // In `opt -trace program.ll`, the flag takes the input's name for its value.
    if (/\.(ll|bc)$/i.test(path) && existsSync(path))
      throw new Failure(`${flag}=${path} would overwrite a module`, WRONG_CALL);
    used.push({ ...report, role: `the output of ${flag}` });
  }
}
