import { deleteBody, GlobalVariable, MDNode, parseConstant, printModule, ValueAsMetadata } from "sandbox-ir";
import { checkedTransaction } from "sandbox-ir/check";
import { expect, test } from "vitest";
import { valid } from "./support.js";

const TEXT = `$group = comdat any
@held = internal global i32 1
@table = global [1 x ptr] [ptr @held]
@entry = internal global i32 1, section "registry"
@unused = internal global i32 1
@outside = external global i32
@shared = linkonce_odr global i32 1, comdat($group)
define internal void @stop() { unreachable }
define i32 @ranged(ptr %p) align 64 { %v = load i32, ptr %p, !range !0  ret i32 %v }
define i32 @reader() { %v = load i32, ptr @outside  ret i32 %v }
!llvm.module.flags = !{!1}
!0 = distinct !{i32 0, i32 100}
!1 = !{i32 1, !"wchar_size", i32 4}`;

const two = (global) => parseConstant("i32 2", global.parent);
const reinitialize = (global) => global.setInitializer(two(global));

function addConstructor({ parent }) {
  const entry = "{ i32, ptr, ptr }";
  const initializer = parseConstant(`[1 x ${entry}] [${entry} { i32 1, ptr @stop, ptr null }]`, parent);
  GlobalVariable.create(parent, "llvm.global_ctors", initializer.type, { linkage: "appending", initializer });
}

test.each([
  ["the initializer of @held changed", "held", reinitialize],
  ["the initializer of @entry changed", "entry", reinitialize],
  ["the visibility of @ranged changed", "ranged", (fn) => fn.setVisibility("hidden")],
  ["the visibility of @outside changed", "outside", (variable) => variable.setDSOLocal(true)],
  ["the comdat of @shared changed", "shared", (variable) => variable.setComdat(null)],
  ["the alignment of @ranged changed", "ranged", (fn) => fn.setAlignment(1)],
  ["the definition of @reader changed", "reader", deleteBody],
  ["the metadata of @table changed", "table", (table) => table.setMetadata("exclude", MDNode.get(table.context))],
  ["@llvm.global_ctors is new, and the linker may act on it", "stop", addConstructor],
  ["the module's named metadata changed", "stop", ({ parent }) => parent.setNamedMetadata("llvm.module.flags", null)],
  [
    "the module's distinct metadata changed",
    "ranged",
    (fn) => fn.entryBlock.front.getMetadata("range").setOperand(1, ValueAsMetadata.get(two(fn))),
  ],
])("a guard reverts an edit after which %s", (reason, name, edit) => {
  const module = valid(TEXT);
  const before = printModule(module);
  const { vetoed, verdicts, unchecked } = checkedTransaction(module, () => edit(module.getNamedValue(name)));
  expect([...unchecked, ...verdicts.map((verdict) => verdict.reason)]).toContain(reason);
  expect([vetoed, printModule(module)]).toEqual([true, before]);
});

test.each([
  ["a new name for an internal variable in a table", "held", (variable) => variable.setName("renamed")],
  ["a new initializer that nothing can read", "unused", reinitialize],
])("a guard keeps %s", (_, name, edit) => {
  const module = valid(TEXT);
  expect(checkedTransaction(module, () => edit(module.getNamedValue(name))).vetoed).toBe(false);
});
