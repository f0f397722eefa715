// Builds what the benchmarks need. Slow things are kept in bench/.cache.

import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { devNull } from "node:os";
import { basename, join } from "node:path";
import { buildSync } from "esbuild";
import { findTool } from "sandbox-ir/llvm";
import { ROOT } from "../scripts/bundle.js";
import { withoutOptnone } from "../scripts/corpus/optnone.js";
import { GROWTH } from "./growth.js";
import { type CommandLine, NODE, ourCommand, run } from "./processes.js";

const BENCH = join(ROOT, "bench");
const CACHE = join(BENCH, ".cache");
mkdirSync(CACHE, { recursive: true });

/** Makes a file or folder once. An interrupted attempt is not taken for the result. */
function cached(name: string, make: (path: string) => void): string {
  const path = join(CACHE, name);
  if (!existsSync(path)) {
    console.error(`building bench/.cache/${name}`);
    rmSync(`${path}.part`, { recursive: true, force: true });
    make(`${path}.part`);
    renameSync(`${path}.part`, path);
  }
  return path;
}

/** A script of this folder for plain Node, where `sandbox-ir` is the built package. */
export function ourScript(name: string, ...args: string[]): CommandLine {
  const outfile = join(CACHE, name.replace(/\.ts$/, ".js"));
  const entryPoints = [join(BENCH, name)];
  buildSync({ entryPoints, outfile, bundle: true, format: "esm", platform: "node", external: ["sandbox-ir"] });
  return [NODE, outfile, ...args];
}

export function ourWorkloads(which: "edits" | "scale"): CommandLine {
  return ourScript("workloads.ts", join(corpus(), "real/stb_image.O2.ll"), join(BENCH, "every-class.ll"), which);
}

/** The command for a row of growth.ts at a size. */
export function growthCommand(name: string, size: number): CommandLine {
  const row = GROWTH[name];
  const input = cached(`growth-${name}-${size}.ll`, (path) => {
    writeFileSync(path, row.source(size));
    if (row.clang === undefined) return;
    const flags = ["-w", "-S", "-emit-llvm", "-Xclang", "-disable-O0-optnone", ...row.clang];
    writeFileSync(path, run(["clang-22", ...flags, "-xc", path, "-o", "-"]).stdout);
  });
  if (row.opt === undefined) return ourScript("growth-script.ts", name, input, `${size}`);
  return ourCommand("opt", input, "-o", devNull, ...row.opt);
}

export function peerWorkloads(): CommandLine {
  const program = cached("sandboxir-bench", (path) => {
    const config = (...flags: string[]): string[] =>
      run(["llvm-config-22", ...flags], "llvm-22 llvm-22-dev clang-22")
        .stdout.trim()
        .split(/\s+/);
    if (!existsSync(join(config("--includedir")[0], "llvm/SandboxIR")))
      throw new Error("SandboxIR's headers are missing. On Debian: apt-get install llvm-22-dev");
    const source = join(BENCH, "sandboxir-bench.cpp");
    const flags = ["-O2", "-DNDEBUG", ...config("--cxxflags"), source, ...config("--ldflags", "--libs")];
    run([join(config("--bindir")[0], "clang++"), ...flags, "-o", path], "clang-22");
  });
  return [program];
}

/** `CORPUS` may name a folder that make-corpus has filled already. */
function corpus(): string {
  return (
    process.env.CORPUS ?? cached("corpus", (path) => run([join(ROOT, "scripts/corpus/make-corpus"), path], "bash"))
  );
}

export function bigFile(name: string): string {
  return join(corpus(), "big", name);
}

/** Ten copies of a module, each with names of its own, linked into one. */
export function tenfold(file: string): { path: string; growth: number } {
  const path = cached(`tenfold-${basename(file)}`, (output) => {
    const text = readFileSync(file, "latin1");
    const copies = Array.from({ length: 10 }, (_, i) => {
      const copy = `${output}.${i}.ll`;
      // The first alternative steps over strings. C++ types are renamed too, or linking would merge their debug info.
      const renamed = text
        .replace(/"[^"\n]*"|([@$])(?!llvm\.|\d)("[^"\n]*"|[-\w.$]+)/g, (whole, sigil?: string, name = "") =>
          sigil === undefined ? whole : sigil + name.replace(/^"?/, `$&c${i}`),
        )
        .replace(/\b(identifier|linkageName|filename): "/g, `$&c${i}`);
      writeFileSync(copy, renamed, "latin1");
      return copy;
    });
    run([findTool("llvm-link").path, "-S", "-o", output, ...copies]);
    for (const copy of copies) rmSync(copy);
  });
  return { path, growth: statSync(path).size / statSync(file).size };
}

/** The corpus's -O0 files, open to optimization. */
export function unoptimizedFiles(): string[] {
  const real = join(corpus(), "real");
  return readdirSync(real)
    .filter((name) => name.endsWith(".O0.ll"))
    .map((name) =>
      cached(name, (path) => writeFileSync(path, withoutOptnone(readFileSync(join(real, name), "latin1")), "latin1")),
    );
}

export function tenLineFile(): string {
  return cached("ten-lines.ll", (path) => {
    const adds = Array.from({ length: 7 }, (_, i) => `  %v${i + 1} = add i32 %v${i}, ${i}\n`);
    writeFileSync(path, `define i32 @f(i32 %v0) {\n${adds.join("")}  ret i32 %v7\n}\n`);
  });
}

/** The corpus's stb libraries and xxHash, which are C, and Eigen: optimized but not vectorized. */
export function unvectorizedFiles(...languages: ("C" | "C++")[]): string[] {
  const stb = ["image", "image_write", "truetype", "sprintf", "vorbis"].map((library) => ({
    name: `stb_${library}`,
    source: ["-xc", `/usr/include/stb/stb_${library}.h`, `-DSTB_${library.toUpperCase()}_IMPLEMENTATION`],
  }));
  const eigen = {
    name: "eigen",
    source: [join(ROOT, "scripts/corpus/src/eigen.cpp"), "-std=c++20", "-I/usr/include/eigen3"],
  };
  const sources = {
    C: [...stb, { name: "xxhash", source: [join(ROOT, "scripts/corpus/src/xxhash.c")] }],
    "C++": [eigen],
  };
  const flags = ["-S", "-emit-llvm", "-w", "-O2", "-fno-vectorize", "-fno-slp-vectorize"];
  return languages
    .flatMap((language) => sources[language])
    .map(({ name, source }) =>
      cached(`${name}.scalar.ll`, (path) =>
        run(["clang-22", ...flags, ...source, "-o", path], "clang-22 libstb-dev libeigen3-dev"),
      ),
    );
}

/** One block that computes `out[i] = (a[i] + b[i]) * a[i]` for every lane. */
export function longBlock(lanes: number): string {
  return cached(`block-${lanes}.ll`, (path) => {
    const lane = (i: number): string =>
      ["a", "b", "out"].map((base) => `%p${base}${i} = getelementptr inbounds i32, ptr %${base}, i64 ${i}\n`).join("") +
      `%a${i} = load i32, ptr %pa${i}\n%b${i} = load i32, ptr %pb${i}\n%s${i} = add i32 %a${i}, %b${i}\n` +
      `%m${i} = mul i32 %s${i}, %a${i}\nstore i32 %m${i}, ptr %pout${i}\n`;
    const body = Array.from({ length: lanes }, (_, i) => lane(i)).join("");
    writeFileSync(path, `define void @f(ptr noalias %out, ptr %a, ptr %b) {\n${body}ret void\n}\n`);
  });
}

/** One function with so many loops in a row, each of which adds a constant to an array that may overlap another. */
export function manyLoops(count: number): string {
  return cached(`loops-${count}.ll`, (path) => {
    const loop = (k: number): string =>
      `l${k + 1}:\n%i${k} = phi i64 [0, %l${k}], [%next${k}, %l${k + 1}]\n` +
      `%p${k} = getelementptr inbounds i32, ptr %a, i64 %i${k}\n%q${k} = getelementptr inbounds i32, ptr %out, i64 %i${k}\n` +
      `%x${k} = load i32, ptr %p${k}\n%y${k} = add i32 %x${k}, ${k + 1}\nstore i32 %y${k}, ptr %q${k}\n` +
      `%next${k} = add nuw nsw i64 %i${k}, 1\n%more${k} = icmp slt i64 %next${k}, %n\n` +
      `br i1 %more${k}, label %l${k + 1}, label %l${k + 2}\n`;
    const body = Array.from({ length: count }, (_, k) => loop(k)).join("");
    const head =
      'target triple = "x86_64-unknown-linux-gnu"\ndefine void @f(ptr %out, ptr %a, i64 %n) "target-cpu"="x86-64-v3"';
    writeFileSync(path, `${head} {\nl0:\nbr label %l1\n${body}l${count + 1}:\nret void\n}\n`);
  });
}
