// Files as people save them, and files that are something else.

import { readFileSync } from "node:fs";
import { DataLayout, formatDiagnostic, ParseError, parseModule, printModule } from "sandbox-ir";
import { expect, onTestFinished, test, vi } from "vitest";
import { DI_SCHEMAS } from "../../src/metadata/di-schema.js";
import { writtenSchema } from "../../src/text/parser/di-fields.js";

const CLEAN = '; café\n@s = constant [2 x i8] c"é"\n\ndefine i32 @f(i32 %x) {\nentry:\n  ret i32 %x ; done\n}\n';

test.each([
  ["CRLF", CLEAN.replaceAll("\n", "\r\n")],
  ["CR", CLEAN.replaceAll("\n", "\r")],
  ["a byte-order mark", `\ufeff${CLEAN}`],
  ["a byte-order mark, as bytes", Buffer.from(`\ufeff${CLEAN}`)],
  ["no final newline", CLEAN.trimEnd()],
  ["tabs", CLEAN.replaceAll(" ", "\t")],
  ["Latin-1 in a comment", Buffer.concat([Buffer.from("; caf\xe9\n", "latin1"), Buffer.from(CLEAN)])],
])("a file with %s reads like a clean one", (_, text) => {
  expect(printModule(parseModule(text))).toBe(printModule(parseModule(CLEAN)));
});

test.each([
  ["UTF-16", Buffer.from(`\ufeff${CLEAN}`, "utf16le"), /UTF-16; save it as UTF-8/],
  ["UTF-16 without a mark", Buffer.from(CLEAN, "utf16le"), /UTF-16/],
  ["big-endian UTF-16", Buffer.from(CLEAN, "utf16le").swap16(), /UTF-16/],
  ["bitcode", Buffer.from([0x42, 0x43, 0xc0, 0xde, 0x35, 0x14]), /bitcode.*sandbox-ir\/llvm/],
  ["C", "#include <stdio.h>\nint main() {}", /looks like C.*-emit-llvm/],
  ["C after a comment", "/* demo */\nint main() {}", /looks like C/],
  ["a no-break space", CLEAN.replace("ret i32", "ret\u00a0i32"), /:6:6: .*U\+00A0/],
  ["colour", CLEAN.replace("ret", "\x1b[31mret"), /:6:3: .*colour code/],
  ["curly quotes", CLEAN.replace('"é"', "“e”"), /:2:25: .*U\+201C/],
])("%s is named as the cause", (_, text, message) => {
  expect(() => parseModule(text)).toThrow(message);
});

test("an error is on the same line whatever ends the lines", () => {
  for (const end of ["\n", "\r\n", "\r"]) {
    expect(() => parseModule(CLEAN.replace("%x ;", "%y ;").replaceAll("\n", end))).toThrow("<input>:6:11:");
  }
});

test("a function that is cut off anywhere is reported as truncated", () => {
  const text = `define i32 @f(ptr noundef %p) {
entry:
  %v = load i32, ptr %p, align 4
  %w = call i32 @f(ptr %p) [ "tag"(float 1.5) ]
  br label %done
done:
  ret i32 %v
}`;
  for (let length = "define".length; length < text.length; length++) {
    expect(() => parseModule(text.slice(0, length)), text.slice(0, length)).toThrow(/truncated/);
  }
});

test("an error has the file, line, column, source line and a caret", () => {
  const read = () => parseModule("define i32 @f() {\n  ret i64 0\n}", { fileName: "f.ll" });
  expect(read).toThrow(ParseError);
  expect(read).toThrow("f.ll:2:7: error: this returns i64, but the function returns i32\n  ret i64 0\n      ^");
});

test("summary entries are skipped with one warning", () => {
  const warnings = [];
  const text = '^0 = module: (path: "a.o", hash: (0, 0, 0, 0, 0))\n^1 = blockcount: 0\n@g = global i8 0';
  const module = parseModule(text, { onWarning: ({ message }) => warnings.push(message) });
  expect([printModule(module), warnings]).toEqual(["@g = global i8 0\n", ["summary entries are skipped"]]);
});

test("a cut between two lines shows in what is missing", () => {
  const text = "declare void @f() #0\n!a = !{!0, !1}\n!0 = !{}\n";
  expect(() => parseModule(text)).toThrow("!1 is never defined; the file may be truncated");
  expect(() => parseModule(text.replace("!0 =", "!1 ="))).toThrow("!0 is never defined\n");
  const warnings = [];
  parseModule(`${text}!1 = !{}`, { onWarning: ({ message }) => warnings.push(message) });
  expect(warnings).toEqual(["#0 is never defined, so it has no attributes"]);
});

test("a module's name and annotations may be any text", () => {
  const module = parseModule("define void @f() {\n  ret void\n}", { fileName: "größe/日本.ll" });
  const text = printModule(module, { annotate: (target) => (target.kind === "instruction" ? "→ 😀" : null) });
  expect(text).toContain("; ModuleID = 'größe/日本.ll'\n");
  expect(text).toContain("  ret void ; → 😀\n");
  expect(printModule(parseModule(""))).toBe("");
});

test("no debug-info node has more fields than the parser has bits to note them in", () => {
  for (const schema of DI_SCHEMAS.values()) expect(writtenSchema(schema).fields.length).toBeLessThanOrEqual(31);
});

test("an integer type of an impossible width is reported where it stands, and only as a type", () => {
  expect(() => parseModule("@g = global i0 0")).toThrow(/:1:13: .*width must be from 1 to \d+, but is 0/);
  expect(() => parseModule("@g i0 = global i8 0")).toThrow(/:1:4: .*expected '='/);
  expect(parseModule("^0 = gv: (name: i0)", { onWarning: () => {} }).functions).toEqual([]);
});

test("a name with a stray byte or a replacement character comes back as it was", () => {
  for (const fileName of ["caf\udce9.ll", "caf\ufffd é.ll"])
    expect(printModule(parseModule("@g = global i8 0", { fileName }))).toContain(`; ModuleID = '${fileName}'\n`);
});

test("a type's list of parts is one frozen array, until a struct gets its body", () => {
  const { context } = parseModule("%s = type opaque");
  const struct = context.getStructByName("s");
  expect(struct.subtypes).toEqual([]);
  context.save();
  struct.setBody([context.i8]);
  expect(struct.subtypes).toBe(struct.elements);
  expect([struct.subtypes.join(), Object.isFrozen(struct.subtypes)]).toEqual(["i8", true]);
  context.revert();
  expect(struct.subtypes).toEqual([]);
});

test("warnings go to the console unless the caller takes them", () => {
  const warn = vi.spyOn(console, "warn").mockImplementation(() => {});
  onTestFinished(() => warn.mockRestore());
  const text = readFileSync(new URL("fixtures/old/outdated-debug-info.ll", import.meta.url));
  parseModule(text, { onWarning: () => {} });
  expect(warn).not.toHaveBeenCalled();
  parseModule(text);
  expect(warn.mock.calls).toEqual([[expect.stringContaining("warning: debug info is dropped")]]);
});

test.each([
  ["a data layout", () => parseModule('target datalayout = "e-\\1B[31m\\0A"'), "'\\1B[31m\\0A'"],
  ["a data layout in a call", () => new DataLayout("\x1b[31m\x9b"), "'\\1B[31m\\9B'"],
  ["a file name", () => parseModule("oops", { fileName: "\x1b[31m.ll" }), "\\1B[31m.ll:1:1"],
  ["an intrinsic's name", () => parseModule("").getOrInsertIntrinsic("llvm.\x07"), "llvm.\\07"],
])("control characters in %s are spelled out in the message", (_, call, spelled) => {
  expect(call).toThrow(spelled);
  expect(call).toThrow(/^[\P{Cc}\n]*$/u);
});

test("a diagnostic keeps its lines, but no other control character", () => {
  expect(formatDiagnostic({ severity: "error", message: "a\x1b\nb\r", location: null })).toBe("error: a\\1B\nb\\0D");
});
