// Like `opt`, `llc` and `lli`, the parser gives a module that names only its target that target's data
// layout. With LLVM's neutral one instead, offsets and default alignments would be wrong for it.

const X86_POINTERS = "p270:32:32-p271:32:32-p272:64:64";
const X86_64 = `${X86_POINTERS}-i64:64-i128:128-f80:128-n8:16:32:64-S128`;
const AARCH64 = "i64:64-i128:128-n32:64-S128-Fn32";
const WASM = "p10:8:8-p20:8:8-i64:64-i128:128";

/** The first pattern that matches `architecture format` decides. */
const LAYOUTS: readonly (readonly [RegExp, string])[] = [
  [/^(x86_64|amd64) elf/, `e-m:e-${X86_64}`],
  [/^(x86_64h?|amd64) macho/, `e-m:o-${X86_64}`],
  [/^(x86_64|amd64) coff/, `e-m:w-${X86_64}`],
  [/^i[3-6]86 elf/, `e-m:e-p:32:32-${X86_POINTERS}-i128:128-f64:32:64-f80:32-n8:16:32-S128`],
  [/^i[3-6]86 macho/, `e-m:o-p:32:32-${X86_POINTERS}-i128:128-f64:32:64-f80:128-n8:16:32-S128`],
  [/^(aarch64|arm64) elf/, `e-m:e-${X86_POINTERS}-i8:8:32-i16:16:32-${AARCH64}`],
  [/^(aarch64|arm64e?) macho/, `e-m:o-${X86_POINTERS}-${AARCH64}`],
  [/^(aarch64|arm64) coff/, `e-m:w-${X86_POINTERS}-p:64:64-i32:32-${AARCH64}`],
  [/^(arm|thumb)(v\w+(?<!eb))? elf/, "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"],
  [/^riscv64 elf/, "e-m:e-p:64:64-i64:64-i128:128-n32:64-S128"],
  [/^riscv32 elf/, "e-m:e-p:32:32-i64:64-n32-S128"],
  [/^wasm32 elf/, `e-m:e-p:32:32-${WASM}-n32:64-S128-ni:1:10:20`],
  [/^wasm64 elf/, `e-m:e-p:64:64-${WASM}-n32:64-S128-ni:1:10:20`],
  [/^nvptx64 elf/, "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"],
];

/** The empty string if the target is not a common one. */
export function layoutOfTriple(triple: string): string {
  const [architecture, , system = "", ...rest] = triple.split("-");
  const environment = rest.join("-");
  // These change the size of a pointer or the alignment of a type.
  if (/x32|ilp32/.test(environment) || /^(emscripten|elfiamcu|nacl|netbsd)/.test(system)) return "";
  let format = /^(darwin|macos|ios|tvos|watchos|xros|driverkit)/.test(system) ? "macho" : "elf";
  if (/^(windows|win32|uefi)/.test(system)) format = "coff";
  const stated = /(elf|macho|coff)$/.exec(environment)?.[1];
  // On 32-bit x86, it is the system and not the format that aligns a long double.
  if (/^i[3-6]86$/.test(architecture) && stated !== undefined && stated !== format) return "";
  format = stated ?? format;
  const key = `${architecture} ${format}`;
  return LAYOUTS.find(([pattern]) => pattern.test(key))?.[1] ?? "";
}
