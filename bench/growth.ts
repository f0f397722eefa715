// Inputs that grow in one direction. Time and memory must grow no faster than they do.

import { devNull } from "node:os";
import { cloneFunction, type Module, replaceGlobal } from "sandbox-ir";

interface Growth {
  readonly title: string;
  readonly size: number;
  /** IR, or C if there are flags for `clang`. */
  readonly source: (size: number) => string;
  readonly clang?: readonly string[];
  /** A row has flags for `opt`, or a script for the library. */
  readonly opt?: readonly string[];
  readonly script?: (module: Module, size: number) => void;
}

const list = (count: number, item: (i: number) => string, separator = "\n"): string =>
  Array.from({ length: count }, (_, i) => item(i)).join(separator);

export const GROWTH: Readonly<Record<string, Growth>> = {
  printChanged: {
    title: "-print-changed on many functions",
    size: 100,
    clang: ["-g"],
    opt: ["-passes=default", "-print-changed"],
    source: (n) =>
      list(
        n,
        (i) => `int f${i}(int *a, int x) {
          int s = 0; for (int i = 0; i < x; i++) s += a[i] > ${i} ? a[i] : -${i}; return s; }`,
      ),
  },
  traceOfSwitch: {
    title: "-trace of a large switch",
    size: 300,
    clang: [],
    opt: ["-passes=default", `-trace=${devNull}`],
    source: (n) => `int f(int *p, int n) { int a = 0, b = 1, c = 2; while (n--) switch (*p++) {
      ${list(n, (i) => `case ${i}: ${"abc"[i % 3]} += ${"bca"[i % 3]} * ${i}; break;`)} } return a + b + c; }`,
  },
  checkEachWithTables: {
    title: "-check-each with large globals",
    size: 200,
    clang: [],
    opt: ["-passes=mem2reg", "-check-each"],
    source: (n) => `static const struct { const char *s; int v; } T[] = { ${list(n, (i) => `{ "name${i}", ${i} },`)} };
      static const int U[] = { ${list(4 * n, (i) => `${i * 31},`)} };
      ${list(n / 50, (i) => `int f${i}(int x) { return T[${i}].v + U[${i}] + U[x & 255] + T[x & 63].s[0]; }`)}`,
  },
  checkEachOnCallChain: {
    title: "-check-each on a chain of calls",
    size: 40,
    clang: [],
    opt: ["-passes=mem2reg", "-check-each"],
    source: (n) => `int f0(int x) { return x + 1; }
      ${list(n, (i) => `int f${i + 1}(int x) { return f${i}(x ^ ${i}) ^ 3; }`)}`,
  },
  manyLiveVariables: {
    title: "mem2reg with many live variables",
    size: 600,
    clang: [],
    opt: ["-passes=mem2reg"],
    source: (n) => `int g(int); int f(int x) { ${list(n, (i) => `int v${i} = g(${i});`)}
      ${list(n, (i) => `if (g(x)) v${i}++;`)} return ${list(n, (i) => `v${i}`, "+")}; }`,
  },
  lookupTable: {
    title: "a table of numbers, up to 100 MB",
    size: 700_000,
    opt: [],
    source: (n) => `@t = constant [${n} x i32] [${list(n, (i) => `i32 ${1e8 + i * 7}`, ", ")}]\n`,
  },
  replaceGlobalsInTable: {
    title: "replacing each global of a table",
    size: 700,
    source: (n) => `@table = constant [${n} x ptr] [${list(n, (i) => `ptr @f${i}`, ", ")}]
      ${list(n, (i) => `define i32 @f${i}() { ret i32 ${i} }`)}`,
    script(module) {
      for (const fn of module.functions) replaceGlobal(fn, cloneFunction(fn, { name: `${fn.name}.new` }));
    },
  },
  revertedWithDebugInfo: {
    title: "reverted attempts with debug info",
    size: 10_000,
    clang: ["-g"],
    source: () => `int h(int, int), G[8];
      int f(int x) { int s = 0; for (int i = 0; i < 4; i++) s += h(x, G[i]); return s; }`,
    script({ context, functions: [fn] }, n) {
      for (let i = 0; i < n; i++) {
        context.save();
        cloneFunction(fn, { name: "copy" });
        context.revert();
      }
    },
  },
};
