import { BasicBlock, BinaryOperator, ConstantInt, IRFunction, parseConstant, printModule } from "sandbox-ir";
import { checkedTransaction, EachChecker, RefinementGuard } from "sandbox-ir/check";
import { runPipeline } from "sandbox-ir/passes";
import { expect, test } from "vitest";
import { define, valid } from "./support.js";

function halving() {
  const module = valid(
    define("f", "i32 (i32 %x)", "%r = sdiv i32 %x, 2 | ret i32 %r") + define("idle", "void ()", "ret void"),
  );
  const [f] = module.functions;
  const replaceWith = (opcode, operand) => () => {
    const old = f.getValue("r");
    old.replaceAllUsesWith(
      BinaryOperator.create(opcode, f.args[0], ConstantInt.get(old.type, operand), { before: old }),
    );
    old.eraseFromParent();
    return opcode;
  };
  return { module, f, replaceWith };
}

test("a wrong transaction is reverted, with its counterexample", () => {
  const { module, f, replaceWith } = halving();
  const before = printModule(module);
  const { vetoed, verdicts } = checkedTransaction(module, replaceWith("ashr", 1));
  expect([vetoed, printModule(module), module.context.tracker.depth]).toEqual([true, before, 0]);
  expect(verdicts.map((each) => each.function)).toEqual([f]);
  expect(verdicts[0].counterexample.arguments).toEqual([{ name: "%x", value: "i32 -1" }]);
});

test("a right transaction is kept", () => {
  const { f, replaceWith } = halving();
  expect(checkedTransaction(f, replaceWith("sdiv", 2))).toMatchObject({
    result: "sdiv",
    vetoed: false,
    verdicts: [{ verdict: "tested" }],
  });
  expect(f.getValue("r")).toBeNull();
});

test("edits that leave a function invalid are reverted with an error", () => {
  const { f } = halving();
  const before = `${f}`;
  expect(() => checkedTransaction(f, () => f.entryBlock.terminator.eraseFromParent())).toThrow(/left @f invalid/);
  expect(`${f}`).toBe(before);
});

test("bestOf passes over a cheaper candidate that is wrong", () => {
  const { module, f, replaceWith } = halving();
  const cost = () => (f.getValue("r") !== null ? 9 : f.entryBlock.front.opcode === "ashr" ? 1 : 5);
  const choice = module.context.bestOf([replaceWith("ashr", 1), replaceWith("sdiv", 2)], cost, {
    guard: new RefinementGuard(f).allows,
  });
  expect(choice.attempts.map(({ verdict }) => verdict)).toEqual(["vetoed", "kept"]);
});

test("the state before outlives a callee that the edits erase", () => {
  const module = valid(
    define("f", "i32 ()", "%r = call i32 @g() | ret i32 %r") + define("g", "internal i32 ()", "ret i32 4"),
  );
  const [f, g] = module.functions;
  const fold = (value) => () => {
    const call = f.getValue("r");
    call.replaceAllUsesWith(ConstantInt.get(call.type, value));
    call.eraseFromParent();
    g.eraseFromParent();
  };
  expect([5, 4].map((value) => checkedTransaction(module, fold(value)).vetoed)).toEqual([true, false]);
});

test("an edit that cannot be checked is reverted, unless allowUnknown is set", () => {
  const [f] = valid(
    define("f", "x86_fp80 (x86_fp80 %x, x86_fp80 %y)", "%r = fadd x86_fp80 %x, %y | ret x86_fp80 %r"),
  ).functions;
  const before = `${f}`;
  const edit = () => f.getValue("r").setOperand(1, f.args[0]);
  expect(checkedTransaction(f, edit)).toMatchObject({ vetoed: true, verdicts: [{ verdict: "unknown" }] });
  expect(`${f}`).toBe(before);
  expect(checkedTransaction(f, edit, { allowUnknown: true }).vetoed).toBe(false);
  expect(`${f}`).toContain("fadd x86_fp80 %x, %x");
});

const SURROUNDED = `@k = constant i8 1
@other = constant i8 2
@v = internal global i8 1, align 4
@table = internal constant [2 x i8] [i8 1, i8 2]
@pointer = internal constant ptr @k
@alias = internal alias i8, ptr @k
@unread = global i8 0
declare void @outside()
${define("constant", "i8 ()", "%v = load i8, ptr @k | ret i8 %v")}
${define("variable", "i8 ()", "%v = load i8, ptr @v | ret i8 %v")}
${define("first", "i8 ()", "%v = load i8, ptr @table | ret i8 %v")}
${define("indirect", "i8 ()", "%p = load ptr, ptr @pointer | %v = load i8, ptr %p | ret i8 %v")}
${define("aliased", "i8 ()", "%v = load i8, ptr @alias | ret i8 %v")}
${define("callee", "internal i8 ()", "ret i8 1")}
${define("caller", "i8 ()", "call void @outside() | %v = call i8 @callee() | ret i8 %v")}`;

const initialize = (text) => (global) => global.setInitializer(parseConstant(text, global.parent));

test.each([
  ["a constant's initializer", "constant", "k", initialize("i8 2"), "wrong"],
  ["a variable's initializer", "variable", "v", initialize("i8 2"), "wrong"],
  ["an element that no test reads", "first", "table", initialize("[2 x i8] [i8 1, i8 3]"), "unknown"],
  ["an initializer behind a pointer", "indirect", "k", initialize("i8 2"), "wrong"],
  ["an aliasee", "aliased", "alias", (alias) => alias.setAliasee(alias.parent.getNamedValue("other")), "wrong"],
  ["a lowered alignment", "variable", "v", (v) => v.setAlignment(1), "unknown"],
  ["a variable made thread-local", "variable", "v", (v) => v.setThreadLocalMode("localexec"), "unknown"],
  ["a declaration's name", "caller", "outside", (fn) => fn.setName("elsewhere"), "unknown"],
  ["a declaration's attributes", "caller", "outside", (fn) => fn.addFnAttr("nounwind"), "unknown"],
  ["a callee's attributes", "caller", "callee", (fn) => fn.addFnAttr("noreturn"), "wrong"],
  ["a callee's convention", "caller", "callee", (fn) => fn.setCallingConv("fastcc"), "wrong"],
  [
    "a callee's body",
    "caller",
    "callee",
    (fn) => fn.entryBlock.terminator.setOperand(0, ConstantInt.get(fn.returnType, 2)),
    "wrong",
  ],
  ["the data layout", "constant", "k", (k) => k.parent.setDataLayout("E"), "unknown"],
])("a change to %s is reverted", (_, watched, edited, edit, verdict) => {
  const module = valid(SURROUNDED);
  const before = printModule(module);
  const change = () => edit(module.getNamedValue(edited));
  const fn = module.getFunction(watched);
  expect(checkedTransaction(fn, change)).toMatchObject({ vetoed: true, verdicts: [{ verdict }] });
  expect(checkedTransaction(module, change).vetoed).toBe(true);
  expect(printModule(module)).toBe(before);
});

test("a module's guard sees changes to exports that no function reaches", () => {
  const module = valid(SURROUNDED);
  const unchecked = (edit) => checkedTransaction(module, edit);
  expect(unchecked(() => initialize("i8 1")(module.getNamedValue("unread")))).toMatchObject({
    vetoed: true,
    unchecked: ["the initializer of @unread changed"],
  });
  expect(unchecked(() => module.getFunction("first").eraseFromParent())).toMatchObject({
    vetoed: true,
    unchecked: ["@first was exported, and is gone"],
  });
});

test("changes outside bodies that no function can notice are kept", () => {
  const module = valid(SURROUNDED);
  const variable = module.getNamedValue("v");
  const result = checkedTransaction(module, () => {
    variable.setName("renamed");
    variable.setAlignment(16);
  });
  expect(result).toMatchObject({ vetoed: false, verdicts: [], unchecked: [] });
});

test.each([
  [
    "a body",
    (module) => module.getFunction("callee").entryBlock.terminator.setOperand(0, parseConstant("i8 2", module)),
    "@callee wrong",
  ],
  ["an initializer", (module) => initialize("i8 2")(module.getNamedValue("v")), "@variable wrong"],
  ["the verifier", (module) => module.getFunction("callee").entryBlock.terminator.eraseFromParent(), "@callee invalid"],
])("EachChecker has a pass reverted that breaks %s", (_, edit, expected) => {
  const module = valid(SURROUNDED);
  const before = printModule(module);
  const seen = [];
  const checker = new EachChecker({
    onVerdict: (change) => seen.push(`${change.function.ref} ${change.result.verdict}`),
  });
  runPipeline(module, { name: "p", runOnModule: (module) => void edit(module) }, { instrumentation: [checker] });
  expect([seen, checker.counts.wrong, printModule(module)]).toEqual([[expected], 1, before]);
});

test("a function that the edits create must be valid", () => {
  const { module, f } = halving();
  const create = () => BasicBlock.create(IRFunction.create(module, "new", f.functionType));
  expect(() => checkedTransaction(module, create)).toThrow(/left @new invalid/);
  expect(module.getFunction("new")).toBeNull();
});

test("a change to a module without functions is unchecked", () => {
  const module = valid("@g = internal global i32 0");
  expect(checkedTransaction(module, () => module.setDataLayout("E"))).toMatchObject({
    vetoed: true,
    unchecked: ["the module's data layout changed"],
  });
});
