// Faults that no text can express, because the parser refuses them, but that edits can leave behind.

import {
  BinaryOperator,
  ConstantInt,
  MDNode,
  parseModule,
  printModule,
  verifyFunction,
  verifyModule,
} from "sandbox-ir";
import { expect, test } from "vitest";

const TEXT = `
@g = global i32 0
define i32 @f(i32 %x) {
entry:
  %a = add i32 %x, 1
  store i32 %a, ptr @g
  switch i32 %a, label %exit [ i32 1, label %exit  i32 2, label %exit ]
exit:
  ret i32 %x
}
define i32 @h(i32 %y) {
  ret i32 %y
}
`;

const DEBUG_TEXT = `
define void @f() !dbg !3 {
  ret void, !dbg !DILocation(line: 1, scope: !4)
}
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1)
!1 = !DIFile(filename: "a.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", unit: !0)
!4 = distinct !DILexicalBlock(scope: !3)
`;

function setUp() {
  const module = parseModule(TEXT, { fileName: "a.ll" });
  const [f, h] = module.functions;
  const [entry, exit] = f.blocks;
  const [add, store, branch] = entry;
  return { module, ctx: module.context, f, h, entry, exit, add, store, branch };
}

test.each([
  ["a removed instruction", ({ add }) => add.removeFromParent(), "i32 %a is used, but is in no function"],
  ["a removed block", ({ exit }) => exit.removeFromParent(), "block %exit is used, but is in no function"],
  [
    "another function's argument",
    ({ add, h }) => add.setOperand(0, h.args[0]),
    "%y belongs to @h, so @f cannot use it",
  ],
  ["a missing terminator", ({ branch }) => branch.eraseFromParent(), "block %entry must end in a terminator"],
  ["code after a terminator", ({ store, branch }) => store.moveAfter(branch), "switch ends its block"],
  ["a use before its definition", ({ add, store }) => add.moveAfter(store), "it is defined later in block %entry"],
  ["a repeated case", ({ branch }) => branch.setOperand(4, branch.getOperand(2)), "two cases for i32 1"],
])("finds %s, and nothing once that is reverted", (_, edit, message) => {
  const parts = setUp();
  const { module, ctx, f, h } = parts;
  ctx.save();
  edit(parts);
  const before = printModule(module);
  const problems = verifyModule(module);
  expect(problems[0].message).toContain(message);
  expect(verifyFunction(f)).toEqual(problems);
  expect(verifyFunction(h)).toEqual([]);
  expect(printModule(module)).toBe(before);
  ctx.revert();
  expect(verifyModule(module)).toEqual([]);
});

test("finds a global of another module", () => {
  const { module, ctx, store } = setUp();
  store.setOperand(1, parseModule("@other = global i32 0", { context: ctx }).getGlobalVariable("other"));
  expect(verifyModule(module).map(({ message }) => message)).toEqual([
    "@other belongs to another module; declare it in this one",
  ]);
});

test("gives the offending value, with its place if it was parsed and in words if not", () => {
  const { module, ctx, add, store } = setUp();
  const early = BinaryOperator.create("mul", add, ConstantInt.get(ctx.i32, 2), { before: add });
  early.setName("early");
  store.moveBefore(add);
  const [parsed, made, ...rest] = verifyModule(module);
  expect(rest).toEqual([]);
  expect(parsed.value).toBe(store);
  expect(parsed).toMatchObject({ severity: "error", location: { file: "a.ll", line: 6, column: 3 } });
  expect(made.value).toBe(early);
  expect(made.location).toBeNull();
  expect(made.message).toContain("(at i32 %early in @f)");
});

test("finds debug info that an edit broke, also after the function has passed once", () => {
  const module = parseModule(DEBUG_TEXT);
  const f = module.getFunction("f");
  const [ret] = f.blocks[0];
  const block = ret.debugLoc.getField("scope");
  expect(verifyFunction(f)).toEqual([]);
  block.setField("column", 3);
  for (const problems of [verifyFunction(f), verifyFunction(f), verifyModule(module)]) {
    expect(problems.map(({ message }) => message)).toEqual(["a DILexicalBlock has a 'column' but no 'line'"]);
    expect(problems[0].value).toBe(block);
  }
});

test("ends on a scope that is its own parent", () => {
  const module = parseModule(DEBUG_TEXT);
  const [ret] = module.getFunction("f").blocks[0];
  const block = ret.debugLoc.getField("scope");
  block.setField("scope", block);
  expect(verifyModule(module)[0].message).toContain("leads to no subprogram");
});

test("refuses what is not a module or a live function", () => {
  const { ctx, h } = setUp();
  expect(() => verifyModule(h)).toThrow("expected a module");
  expect(() => verifyFunction(MDNode.get(ctx))).toThrow("expected a function");
  h.eraseFromParent();
  expect(() => verifyFunction(h)).toThrow("it was erased");
});

test("a struct that is opaque is no parameter and no result", () => {
  const messages = (text) => verifyModule(parseModule(`%U = type opaque\n${text}`)).map(({ message }) => message);
  const opaque = [expect.stringContaining("a parameter cannot have the opaque type %U")];
  expect(messages("declare void @f(%U)")).toEqual(opaque);
  const call = "define void @f() {\n%x = call %U @u()\nret void\n}\ndeclare %U @u()";
  expect(messages(call)).toEqual([expect.stringContaining("the result cannot have the opaque type %U")]);
  expect(verifyModule(parseModule(`${call}\n%U = type { i8 }`))).toEqual([]);
});

test("a message spells out the control characters of the text that it quotes", () => {
  // An intrinsic's name holds the names of its structs without any escapes.
  const type = '%"\\1B[2J"';
  const call = `call ${type} @llvm.ssa.copy(${type} poison)`;
  const module = parseModule(`${type} = type { i8 }\ndefine void @f() {\n${call}\nret void\n}`);
  module.functions[1].setName("llvm.ssa.copy.wrong");
  expect(verifyModule(module).map(({ message }) => message)).toEqual([
    expect.stringContaining("must be named @llvm.ssa.copy.s_\\1B[2Js"),
  ]);
});

test("fast-math flags are for arrays of floats, but not for arrays of structs", () => {
  const select = (type) =>
    `define void @f(${type} %a) {\n%s = select fast i1 true, ${type} %a, ${type} %a\nret void\n}`;
  expect(verifyModule(parseModule(select("[2 x [2 x float]]")))).toEqual([]);
  expect(() => parseModule(select("[2 x { float }]"))).toThrow("cannot have the flag");
});
