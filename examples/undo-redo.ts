// Makes three labelled edits, then travels through them.

import { ConstantInt, type IRFunction, parseModule, UndoHistory } from "sandbox-ir";

const module = parseModule(`
define i32 @f(i32 %x) {
  %y = add i32 %x, 1
  ret i32 %y
}`);
const [add] = (module.getFunction("f") as IRFunction).instructions;
const history = new UndoHistory(module.context.tracker);
const show = (action: string): void => console.log(`${action}: ${add}`);

history.step("add two", () => add.setOperand(1, ConstantInt.get(add.type, 2)));
history.step("set nsw", () => add.setHasNoSignedWrap(true));
history.step("rename", () => add.setName("sum"));
show(history.labels.join(", "));

show(`undo ${history.undo()}`);
history.jumpTo(0);
show("jump to the start");
show(`redo ${history.redo()}`);
