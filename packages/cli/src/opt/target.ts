// -mtriple, -mcpu and -mattr. As in LLVM's opt they are written into the module, where the cost models find them.

import { type Command, InvalidArgumentError } from "commander";
import type { Module } from "sandbox-ir";
import { writeErr } from "../terminal.js";

export interface TargetOptions {
  readonly mtriple?: string;
  readonly mcpu?: string;
  readonly mattr?: readonly string[];
}

const SYSTEM =
  /^(linux|darwin|macos|ios|tvos|watchos|windows|win32|mingw32|cygwin|uefi|\w+bsd|fuchsia|wasi|emscripten|cuda|amdhsa)/;
const ENVIRONMENT = /^(gnu|musl|eabi|android|msvc|elf$|macho$|coff$)/;
const WINDOWS: Readonly<Record<string, string>> = {
  windows: "msvc",
  win32: "msvc",
  mingw32: "gnu",
  cygwin: "cygnus",
};

/** Fills in the parts that people leave out, as in `x86_64-linux-gnu`. A triple is read by position. */
export function normalizeTriple(text: string): string {
  if (text === "") return text;
  const parts = text.split("-").map((part) => part || "unknown");
  const isLast = (index: number): boolean => index === parts.length - 1 && ENVIRONMENT.test(parts[index]);
  if (parts.length < 4 && (SYSTEM.test(parts[1] ?? "") || isLast(1) || (parts[1] === "none" && isLast(2))))
    parts.splice(1, 0, "unknown");
  if (isLast(2)) parts.splice(2, 0, "unknown");
  if (Object.hasOwn(WINDOWS, parts[2])) parts.splice(2, 2, "windows", parts[3] ?? WINDOWS[parts[2]]);
  return parts.join("-");
}

function parseCPU(text: string): string {
  if (text === "native" || text === "help")
    throw new InvalidArgumentError("Name the processor. 'llc --version' shows this machine's as its host CPU.");
  return text;
}

function addFeatures(text: string, earlier: readonly string[] = []): string[] {
  const features = text.split(",").filter((feature) => feature !== "");
  if (!features.every((feature) => /^[+-]?\w[\w.-]*$/.test(feature)))
    throw new InvalidArgumentError("Give features such as +avx2,-fma.");
  return [...earlier, ...features.map((feature) => (/^[+-]/.test(feature) ? feature : `+${feature}`).toLowerCase())];
}

export function addTargetOptions(command: Command): Command {
  return command
    .option("--mtriple <triple>", "replace the module's target", normalizeTriple)
    .option("--mcpu <name>", "the processor of each function that names none", parseCPU)
    .option("--mattr <features>", "add features, such as +avx2,-fma, to each function; may be repeated", addFeatures);
}

/** The triple itself is set as the module is read, since default alignments depend on it. */
export function applyTarget(module: Module, { mtriple, mcpu = "", mattr = [] }: TargetOptions): void {
  if (mtriple && module.dataLayout.text === "")
    writeErr(`sandbox-ir: warning: no data layout is known for '${mtriple}'; the file may state one`);
  if (mcpu === "" && mattr.length === 0) return;
  if (module.targetTriple === "") {
    writeErr("sandbox-ir: warning: -mcpu and -mattr do nothing, since the module has no target; add -mtriple");
    return;
  }
  for (const fn of module.functions) {
    const attributes = fn.attributes.fn;
    if (mcpu !== "" && typeof attributes.getString("target-cpu") !== "string")
      fn.addFnAttr({ kind: "string", key: "target-cpu", value: mcpu });
    const features = [attributes.getString("target-features") || [], mattr].flat();
    if (mattr.length > 0) fn.addFnAttr({ kind: "string", key: "target-features", value: features.join(",") });
  }
}
