import { BinaryOperator, ConstantInt, printModule } from "sandbox-ir";
import { checkedTransaction, RefinementGuard } from "sandbox-ir/check";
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

test("allowUnknown decides about edits that cannot be judged", () => {
  const [f] = valid(define("f", "i32 ()", "%r = or i32 undef, 1 | ret i32 %r")).functions;
  const edit = () => f.getValue("r").setOperand(0, ConstantInt.get(f.returnType, 2));
  expect(checkedTransaction(f, edit, { allowUnknown: false })).toMatchObject({
    vetoed: true,
    verdicts: [{ verdict: "unknown" }],
  });
  expect(checkedTransaction(f, edit).vetoed).toBe(false);
});
