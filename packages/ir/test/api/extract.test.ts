import { readdirSync, readFileSync } from "node:fs";
import { extract, parseModule, printModule, verifyModule } from "sandbox-ir";
import { expect, test } from "vitest";

const PROGRAM = `
%Pair = type { i32, i64 }
%Unused = type { i8 }
$shared = comdat any
@text = private unnamed_addr constant [3 x i8] c"hi\\00"
@table = internal constant [2 x ptr] [ptr @text, ptr @helper]
@replaceable = weak constant i32 1
@counter = internal global i32 7
@storage = global [2 x i32] [i32 1, i32 2]
@other = global %Unused zeroinitializer
@second = alias i32, getelementptr (i8, ptr @storage, i64 4)
@nickname = alias i32 (), ptr @helper

define internal fastcc i32 @f(ptr byval(%Pair) %p) {
  %a = load ptr, ptr @table
  %b = load i32, ptr @replaceable
  %c = call i32 @nickname()
  store i32 %c, ptr @second
  ret i32 %b
}
define internal i32 @helper() personality ptr @shared {
  %v = load i32, ptr @counter
  ret i32 %v
}
define linkonce_odr void @shared() comdat {
  ret void
}
!annotations = !{!0, !1}
!0 = !{ptr @f, !"kernel"}
!1 = !{ptr @other, !"kernel"}`;

function extracted(text, name, options?) {
  const module = parseModule(text);
  const before = printModule(module);
  const part = extract(module.getFunction(name), options);
  expect(printModule(module)).toBe(before);
  expect(part.context).not.toBe(module.context);
  expect(verifyModule(part)).toEqual([]);
  return printModule(part);
}

test("constants and aliases of variables are defined, and all else is declared or left out", () => {
  expect(extracted(PROGRAM, "f").trim()).toBe(`%Pair = type { i32, i64 }

@text = private unnamed_addr constant [3 x i8] c"hi\\00"
@table = internal constant [2 x ptr] [ptr @text, ptr @helper]
@replaceable = external constant i32
@storage = global [2 x i32] [i32 1, i32 2]

@second = alias i32, getelementptr (i8, ptr @storage, i64 4)

declare i32 @nickname()

define dso_local fastcc i32 @f(ptr byval(%Pair) %p) {
  %a = load ptr, ptr @table, align 8
  %b = load i32, ptr @replaceable, align 4
  %c = call i32 @nickname()
  store i32 %c, ptr @second, align 4
  ret i32 %b
}

declare dso_local i32 @helper()

!annotations = !{!0}

!0 = !{ptr @f, !"kernel"}`);
});

test("recursive defines all that is reached", () => {
  const text = extracted(PROGRAM, "f", { recursive: true });
  for (const line of ["@counter = internal global i32 7", "@nickname = alias", "linkonce_odr void @shared() comdat"])
    expect(text).toContain(line);
  expect(text).not.toMatch(/declare|@other/);
});

test("a function that could be discarded no longer can", () => {
  expect(extracted(PROGRAM, "shared")).toContain("define weak_odr void @shared() comdat");
});

test("the address of another function's block brings that function along", () => {
  const text = `define ptr @f() {\n ret ptr blockaddress(@g, %l)\n}\ndefine void @g() {\n br label %l\nl:\n ret void\n}`;
  expect(extracted(text, "f")).toContain("define void @g()");
});

test("so does a slot of its frame", () => {
  const text = `define ptr @f(ptr %frame) {\n %p = call ptr @llvm.localrecover(ptr @g, ptr %frame, i32 0)\n ret ptr %p\n}
    define void @g() {\n %slot = alloca i32\n call void (...) @llvm.localescape(ptr %slot)\n ret void\n}`;
  expect(extracted(text, "f")).toContain("define void @g()");
});

test("cycles of uniqued metadata stay uniqued, and long chains need no stack", () => {
  const chain = Array.from({ length: 20_000 }, (_, i) => `!${i} = !{!${i + 1}}`).join("\n");
  const text = `define void @f() {\n ret void, !x !0\n}\n${chain}\n!20000 = !{!0}`;
  expect(extracted(text, "f")).toBe(printModule(parseModule(text)));
});

test("every function of the fixtures keeps its text and stays valid", () => {
  const folder = new URL("../text/fixtures/current/", import.meta.url);
  const paths = [...readdirSync(folder), "../../../../../../test/exactness/everything.ll"];
  const bodyOf = (fn) => fn.blocks.join("").replace(/[!#@%]\d+|; preds.*/g, "");
  let count = 0;
  for (const path of paths) {
    const module = parseModule(readFileSync(new URL(path, folder)), { onWarning() {} });
    if (verifyModule(module).length > 0) continue;
    for (const fn of module.functions.filter((each) => !each.isDeclaration && each.name !== "")) {
      const part = extract(fn);
      expect(verifyModule(part), `${path} ${fn.ref}`).toEqual([]);
      expect(bodyOf(part.getFunction(fn.name))).toBe(bodyOf(fn));
      count++;
    }
  }
  expect(count).toBeGreaterThan(20);
});

test("bad arguments are named", () => {
  const module = parseModule("declare void @d()\ndefine void @f() {\n ret void\n}");
  expect(() => extract(module.getFunction("d"))).toThrow("@d is only declared");
  expect(() => extract([])).toThrow("at least one function");
  expect(() => extract(module.getFunction("missing"))).toThrow(/expected .* but got null/);
  const twin = parseModule("define void @g() {\n ret void\n}", { context: module.context });
  expect(() => extract([module.getFunction("f"), twin.getFunction("g")])).toThrow("in different modules");
});
