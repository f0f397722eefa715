import { fingerprintOf, MDNode, parseModule, StablePrinter } from "sandbox-ir";
import { expect, test } from "vitest";

const TEXT = `%0 = type { i8 }
@0 = global i8 0
@1 = global i8 1
define void @f(ptr %p) #0 {
  store i8 1, ptr %p, !note !0
  ret void
}
define i8 @g(i1 %c) #1 {
  %1 = alloca %0
  %x = load i8, ptr @1, !note !1
  br i1 %c, label %a, label %b
a:
  br label %b
b:
  ret i8 %x
}
attributes #0 = { cold }
attributes #1 = { nounwind }
!0 = !{i8 0}
!1 = distinct !{i8 1}`;

test("a stable printer starts as toString does, and keeps its numbers when the rest of the module changes", () => {
  const module = parseModule(TEXT);
  const [f, g] = module.functions;
  const printer = new StablePrinter(module);
  const before = `${g}`;
  expect([printer.print(g), printer.print(g.instructions[1])]).toEqual([before, `${g.instructions[1]}`]);
  f.eraseFromParent();
  module.globalVariables[0].eraseFromParent();
  expect([printer.print(g) === before, `${g}` === before]).toEqual([true, false]);
  g.instructions[0].setMetadata("note", MDNode.get(module.context, []));
  expect(printer.print(g)).toBe(before.replace(/alloca.*/, "$&, !note !2"));
});

test("the number of an unnamed global follows renames, erasures and their reverts", () => {
  const module = parseModule("@0 = global i8 0\ndefine void @1() {\n  ret void\n}\ndefine void @2() {\n  ret void\n}");
  const [first, last] = module.functions;
  const refs = [last.ref];
  module.context.transaction((tx) => {
    first.setName("named");
    refs.push(last.ref);
    module.globalVariables[0].eraseFromParent();
    refs.push(last.ref);
    tx.revert();
  });
  expect([...refs, last.ref]).toEqual(["@2", "@1", "@0", "@2"]);
});

test.each([
  ["a value's name", true, (text) => text.replaceAll("%x", "%y")],
  ["a block's name", true, (text) => text.replace("%a,", "%z,").replace("a:", "z:")],
  ["the contents of a tuple", false, (text) => text.replace("!{i8 1}", "!{i8 2}")],
  ["an attribute", false, (text) => text.replace("nounwind", "willreturn")],
  ["the order of successors", false, (text) => text.replace("%a, label %b", "%b, label %a")],
])("after a change of %s, equal fingerprints are %s", (_, same, change) => {
  const plain = TEXT.replace("alloca %0", "alloca i8").replace("ptr @1", "ptr %1");
  const [before, after] = [plain, change(plain)].map((text) => fingerprintOf(parseModule(text).getFunction("g")));
  expect(before === after).toBe(same);
});
