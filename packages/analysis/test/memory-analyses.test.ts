import { Fold, parseModule } from "sandbox-ir";
import {
  addressOf,
  aliasAnalysis,
  atLowerAddress,
  dropUndefinedBehavior,
  expectedType,
  expectedValue,
  isSafeToSpeculate,
  mayEscape,
  memoryBase,
  memoryLocation,
  numBits,
  pointerDiffInBytes,
  transfersExecution,
} from "sandbox-ir/passes";
import { describe, expect, test } from "vitest";
import { ALL_INPUTS, evaluate, LINEAR, randomIntegers } from "./integer-model.js";
import { seeded } from "./seeded.js";

test("addresses and alias answers hold for every input, with 8-bit pointers that wrap", () => {
  const answers = { no: 0, may: 0, partial: 0, must: 0 };
  for (let seed = 0; seed < 400; seed++) {
    const random = seeded(seed);
    const { pick, below, chance } = random;
    const { lines, pool } = randomIntegers(random, 7, LINEAR, [4, 6, 8, 10]);
    const indices = [...pool].flatMap(([width, values]) => values.map((value) => `i${width} ${value}`));
    const pointers = ["%p"];
    for (let i = 0; i < 6; i++) {
      const index = chance(0.3) ? `i8 ${below(9) - 4}` : pick(indices);
      lines.push(`%p${i} = getelementptr [${pick([1, 2, 3, 4, 8])} x i8], ptr ${pick(pointers)}, ${index}`);
      lines.push(`load ${pick(["i8", "i16", "i32"])}, ptr %p${i}`);
      pointers.push(`%p${i}`);
    }
    const module = parseModule(
      `target datalayout = "p:8:8"\ndefine void @f(i4 %a, i4 %b, ptr %p) {\n${lines.join("\n")}\nret void\n}`,
    );
    const fn = module.getFunction("f");
    const loads = fn.instructions.filter((inst) => inst.opcode === "load");
    const addresses = loads.map((load) => addressOf(load.pointerOperand, module.dataLayout));
    const pairs = loads.flatMap((a, i) =>
      loads.slice(0, i).map((b, j) => [i, j, aliasAnalysis(fn).alias(a, b), pointerDiffInBytes(a, b)]),
    );
    for (const pair of pairs) answers[pair[2]]++;

    for (const input of ALL_INPUTS) {
      const values = evaluate(fn, input).set(fn.getArg(2), 0n);
      const signed = (value) => BigInt.asIntN(value.type.bitWidth, value.zextValue ?? values.get(value));
      const fail = (what) => expect.fail(`seed ${seed}: ${what} for ${input}\n${fn}`);
      const actual = loads.map(({ pointerOperand: gep }, i) => {
        const [base, index] = gep.operands;
        const defined = values.get(base) !== null && values.get(index) !== null;
        const at = defined
          ? BigInt.asUintN(8, values.get(base) + signed(index) * BigInt(gep.sourceElementType.numElements))
          : null;
        values.set(gep, at);
        if (at === null) return null;
        const { offset, terms } = addresses[i];
        const sum = terms.reduce(
          (s, t) => s + t.scale * (t.extension === "zext" ? values.get(t.value) : signed(t.value)),
          offset,
        );
        if (BigInt.asUintN(8, sum) !== at) fail(`${gep.ref} is not ${sum}`);
        return at;
      });
      for (const [i, j, answer, difference] of pairs) {
        if (actual[i] === null || actual[j] === null) continue;
        const distance = Number(BigInt.asIntN(8, actual[j] - actual[i]));
        const [sizeI, sizeJ] = [i, j].map((k) => loads[k].type.bitWidth / 8);
        const truth =
          distance >= sizeI || -distance >= sizeJ ? "no" : distance === 0 && sizeI === sizeJ ? "must" : "partial";
        if (answer !== "may" && answer !== truth) fail(`%p${i} and %p${j} are ${truth}, not ${answer}`);
        if (difference !== null && difference !== distance) fail(`%p${i} to %p${j} is not ${difference}`);
      }
    }
  }
  for (const count of Object.values(answers)) expect(count).toBeGreaterThan(20);
});

const PRELUDE = `
  @g = global i32 0
  @h = global [4 x i32] zeroinitializer, align 16
  @k = constant i32 1
  @weak = extern_weak global i32
  @twin = alias i32, ptr @g
  declare void @unknown()
  declare void @keeps(ptr)
  declare ptr @returns(ptr captures(ret: address, provenance))
  declare void @borrows(ptr captures(none))
  declare void @looks(ptr readonly captures(none))
  declare void @copies(ptr byval(i32)) memory(none)
  declare void @fills(ptr) memory(argmem: write)
  declare void @reads() memory(read)
  declare noalias ptr @malloc(i64)
  declare i32 @pure(i32) speculatable memory(none) nounwind willreturn
  declare i32 @picky(i32 noundef) speculatable memory(none) nounwind willreturn
  declare i32 @first(ptr byval([8 x i64])) speculatable memory(argmem: read) nounwind willreturn
  declare i32 @peek(ptr readonly captures(none)) speculatable memory(argmem: read) nounwind willreturn
  declare i32 @refers(ptr byref(i32)) speculatable memory(none) nounwind willreturn
  declare i32 @consumes(ptr inalloca(i32)) speculatable memory(none) nounwind willreturn
  declare extern_weak i32 @optional() speculatable memory(none) nounwind willreturn
  !0 = !{!"root"}
  !1 = !{!"char", !0, i64 0}
  !2 = !{!"int", !1, i64 0}
  !3 = !{!"float", !1, i64 0}
  !4 = !{!"pair", !2, i64 0, !2, i64 4}
  !5 = !{!"outer", !3, i64 0, !4, i64 4}
  !6 = !{!"int", !{!"other root"}, i64 0}
  !10 = !{!1, !1, i64 0}
  !11 = !{!2, !2, i64 0}
  !12 = !{!3, !3, i64 0}
  !13 = !{!4, !2, i64 0}
  !14 = !{!4, !2, i64 4}
  !15 = !{!5, !2, i64 8}
  !16 = !{!6, !6, i64 0}
  !20 = distinct !{!20}
  !21 = distinct !{!21, !20}
  !22 = distinct !{!22, !20}`;

function functionWith(body, attributes = "", layout = "e") {
  const parameters = "ptr %p, ptr %q, ptr noalias %own, ptr align 4 dereferenceable(8) %ref, i1 %c, i32 %i";
  const text = `define void @f(${parameters}) ${attributes} {\nentry:\n%s = alloca [4 x i32]\n%t = alloca i32\n${body}\nret void\n}`;
  return parseModule(`target datalayout = "${layout}"\n${text}${PRELUDE}`).getFunction("f");
}

describe("alias", () => {
  const index = (flags) =>
    `%j = add ${flags} i32 %i, 1\n%a = getelementptr i32, ptr %p, i32 %i\n%b = getelementptr i32, ptr %p, i32 %j`;
  test.each([
    ["two arguments", "", "%p", "%q", "may"],
    ["a noalias argument", "", "%own", "%q", "no"],
    ["two allocas", "", "%s", "%t", "no"],
    ["two globals", "", "@g", "@h", "no"],
    ["a global and an argument", "", "@g", "%p", "may"],
    ["a global and its alias", "", "@g", "@twin", "may"],
    ["a fresh allocation", "%a = call ptr @malloc(i64 4)", "%a", "%p", "no"],
    ["a loaded pointer and a private alloca", "%a = load ptr, ptr %p", "%a", "%s", "no"],
    ["a loaded pointer and a stored alloca", "store ptr %s, ptr %q\n%a = load ptr, ptr %p", "%a", "%s", "may"],
    ["a pointer that a call hands back", "%a = call ptr @returns(ptr %own)", "%a", "%own", "may"],
    ["a round trip through an integer", "%n = ptrtoint ptr %s to i64\n%a = inttoptr i64 %n to ptr", "%a", "%s", "may"],
    ["a fixed address and an escaped alloca", "store ptr %s, ptr %q", "inttoptr (i64 64 to ptr)", "%s", "may"],
    ["a frozen pointer", "%a = freeze ptr %s", "%a", "%s", "may"],
    ["a select of others", "%a = select i1 %c, ptr %s, ptr @g", "%a", "%t", "no"],
    ["a select of itself", "%a = select i1 %c, ptr %s, ptr %t", "%a", "%t", "may"],
    [
      "an object that is too small",
      "%a = alloca i8\ncall void @keeps(ptr %a)\n%b = load ptr, ptr %p",
      "%a",
      "%b",
      "no",
    ],
    ["i and i + 1", index("nsw"), "%a", "%b", "no"],
    ["constant expressions", "", "getelementptr (i8, ptr @h, i64 2)", "@h", "partial"],
    ["int and float", "", "%p, !tbaa !11", "%q, !tbaa !12", "no"],
    ["char and float", "", "%p, !tbaa !10", "%q, !tbaa !12", "may"],
    ["a visible pun", "", "%p, !tbaa !11", "%p, !tbaa !12", "must"],
    ["two fields", "", "%p, !tbaa !13", "%q, !tbaa !14", "no"],
    ["a field and its type", "", "%p, !tbaa !14", "%q, !tbaa !11", "may"],
    ["a nested field and itself", "", "%p, !tbaa !14", "%q, !tbaa !15", "may"],
    ["a nested field and its neighbour", "", "%p, !tbaa !13", "%q, !tbaa !15", "no"],
    ["two roots", "", "%p, !tbaa !16", "%q, !tbaa !12", "may"],
    ["a covered scope", "", "%p, !alias.scope !{!21}", "%q, !noalias !{!21, !22}", "no"],
    ["a half-covered scope", "", "%p, !alias.scope !{!21, !22}", "%q, !noalias !{!21}", "may"],
  ])("%s", (_, setup, a, b, answer) => {
    const fn = functionWith(`${setup}\n%x = load i32, ptr ${a}\n%y = load i32, ptr ${b}`);
    const [x, y] = [fn.getValue("x"), fn.getValue("y")];
    expect([aliasAnalysis(fn).alias(x, y), aliasAnalysis(fn).alias(y, x)]).toEqual([answer, answer]);
  });

  test("an index that may wrap below the pointer's width gives no distance", () => {
    const distance = (flags) => {
      const fn = functionWith(`${index(flags)}\n%x = load i32, ptr %a\n%y = load i32, ptr %b`);
      return pointerDiffInBytes(fn.getValue("x"), fn.getValue("y"));
    };
    expect(["nsw", "nuw", ""].map(distance)).toEqual([4, null, null]);
  });

  test("across iterations, an index does not equal itself", () => {
    const fn = functionWith(`br label %loop\nloop:\n%n = phi i64 [ 0, %entry ], [ %m, %loop ]\n%m = add i64 %n, 1
      %a = getelementptr i32, ptr %p, i64 %n\n%b = getelementptr i32, ptr %p, i64 %m
      %x = load i32, ptr %a\n%y = load i32, ptr %b\nbr i1 %c, label %loop, label %end\nend:`);
    const answer = (options) => aliasAnalysis(fn).alias(fn.getValue("x"), fn.getValue("y"), options);
    expect([answer(), answer({ acrossIterations: true })]).toEqual(["no", "may"]);
  });

  test("an escape is noticed after an edit, and forgotten after its revert", () => {
    const fn = functionWith("call void @borrows(ptr %s)");
    const escapes = () => mayEscape(fn.getValue("s"));
    const inside = fn.context.transaction((tx) => {
      const before = escapes();
      fn.parent.getFunction("borrows").getArg(0).removeAttr("captures");
      const after = escapes();
      tx.revert();
      return [before, after];
    });
    expect([...inside, escapes()]).toEqual([false, true, false]);
  });
});

test.each([
  ["call void @unknown()", "%p", "readwrite"],
  ["call void @unknown()", "%s", "none"],
  ["call void @unknown()", "%own", "none"],
  ["call void @unknown()", "@k", "read"],
  ["call void @keeps(ptr %s)\ncall void @unknown()", "%s", "readwrite"],
  ["call void @borrows(ptr %s)\ncall void @unknown()", "%s", "none"],
  ["call void @borrows(ptr %s)", "%s", "readwrite"],
  ["call void @looks(ptr %s)", "%s", "read"],
  ["call void @looks(ptr %p)", "%p", "readwrite"],
  ["call void @copies(ptr byval(i32) %s)", "%s", "read"],
  ["call i32 @consumes(ptr inalloca(i32) %s)", "%s", "readwrite"],
  ["call void @fills(ptr %p)", "%q", "write"],
  ["call void @fills(ptr %s)", "%q", "none"],
  ["call void @reads()", "%q", "read"],
  ['call void @reads() [ "any"(ptr %s) ]', "%s", "readwrite"],
  ["call void @llvm.memset.p0.i64(ptr @h, i8 0, i64 4, i1 false)", "getelementptr (i8, ptr @h, i64 4)", "none"],
  ["call void @llvm.memset.p0.i64(ptr @h, i8 0, i64 5, i1 false)", "getelementptr (i8, ptr @h, i64 4)", "write"],
  ["call void @llvm.memcpy.p0.p0.i64(ptr %s, ptr %t, i64 4, i1 false)", "%t", "read"],
  ["%d = alloca i32, i32 %i\ncall void @llvm.stackrestore.p0(ptr %p)", "%d", "readwrite"],
  ["store i32 0, ptr %t", "%s", "none"],
  ["store atomic i32 0, ptr %t release, align 4", "%p", "readwrite"],
  ["fence acquire", "%p", "readwrite"],
])("mod/ref of %j on %s is %s", (code, pointer, effect) => {
  const fn = functionWith(`${code}\n%x = load i32, ptr ${pointer}`);
  const load = fn.getValue("x");
  const analysis = aliasAnalysis(fn);
  expect(analysis.modRef(load.prev, load)).toBe(effect);
  expect([analysis.mayRead(load.prev, load), analysis.mayWrite(load.prev, load)]).toEqual([
    /read/.test(effect),
    /write/.test(effect),
  ]);
});

describe("speculation", () => {
  test.each([
    ["%x = add nsw i32 %i, 1", true],
    ["%x = udiv i32 %i, -1", true],
    ["%x = sdiv i32 %i, -1", false],
    ["%odd = or i32 %i, 1\n%x = udiv i32 1, %odd", false],
    ["%x = udiv <2 x i8> zeroinitializer, <i8 1, i8 2>", true],
    ["%x = udiv <2 x i8> zeroinitializer, <i8 1, i8 poison>", false],
    ["%x = load i32, ptr %t", true],
    ["%x = load i64, ptr %t, align 4", false],
    ["%x = load i32, ptr %t, align 8", false],
    ["%x = load volatile i32, ptr %t", false],
    ["%x = load i32, ptr %p", false],
    ["%x = load i32, ptr @weak", false],
    ["%x = load i32, ptr getelementptr (i8, ptr @h, i64 12)", true],
    ["%x = load i32, ptr getelementptr (i8, ptr @h, i64 16)", false],
    [
      "%a = getelementptr inbounds i8, ptr %s, i64 99\n%b = getelementptr i8, ptr %a, i64 -99\n%x = load i32, ptr %b",
      false,
    ],
    ["%x = load i32, ptr %ref", true],
    ["call void @unknown()\n%x = load i32, ptr %ref", false],
    ["fence release\n%x = load i32, ptr %ref", false],
    ["call void @unknown()\n%x = load i32, ptr %ref", true, "nofree nosync"],
    ["%x = load i32, ptr %t", false, "sanitize_address"],
    ["%x = call i32 @pure(i32 %i)", true],
    ["%x = call i32 @picky(i32 %i)", false],
    ["%x = call noundef i32 @pure(i32 noundef range(i32 0, 9) %i) nounwind cold", true],
    ["%x = call i32 @peek(ptr readonly nonnull %p)", true],
    ["%x = call i32 @first(ptr byval([8 x i64]) %p)", false],
    ["%x = call i32 @first(ptr %p)", false],
    ["%x = call i32 @peek(ptr byval(i32) %p)", false],
    ["%x = call i32 @peek(ptr sret(i32) %p)", false],
    ["%x = call i32 @refers(ptr byref(i32) %p)", false],
    ["%x = call i32 @consumes(ptr inalloca(i32) %p)", false],
    ["%x = call i32 @peek(ptr readnone %p)", false],
    ["%x = call i32 @peek(ptr %p) memory(none)", false],
    ["%x = call i32 @pure(i32 returned %i)", false],
    ["%x = call i32 @pure(i32 %i) noreturn", false],
    ["%x = call i32 @optional()", false],
    ["%x = call ptr @malloc(i64 1)", false],
    ["%x = alloca i8", false],
  ])("%j: %s", (code, safe, attributes = "") => {
    expect(isSafeToSpeculate(functionWith(code, attributes).getValue("x"))).toBe(safe);
  });

  test("what held only on the old path is dropped", () => {
    const fn = functionWith(
      "%x = load i32, ptr %t, !noundef !{}, !range !{i32 0, i32 2}\n%y = call noundef i32 @pure(i32 noundef %i)",
    );
    for (const name of ["x", "y"]) dropUndefinedBehavior(fn.getValue(name));
    expect(fn.getValue("x").metadata.map(({ kind }) => kind)).toEqual(["range"]);
    expect(`${fn.getValue("y")}`).not.toContain("noundef");
  });

  test("a call that may not return stops execution", () => {
    const fn = functionWith("call i32 @pure(i32 0)\ncall void @unknown()");
    expect(fn.instructions.slice(2).map(transfersExecution)).toEqual([true, false, false]);
  });
});

describe("without a data layout, nothing rests on a size that targets differ on", () => {
  const both = (code, ask) => ["e", ""].map((layout) => ask(functionWith(code, "", layout)));
  const alias = (fn) => aliasAnalysis(fn).alias(fn.getValue("x"), fn.getValue("y"));
  const loads = (step, type = "i32") => `%a = getelementptr ${step}\n%x = load ${type}, ptr %p\n%y = load i32, ptr %a`;

  test.each([
    ["an array of i32", loads("i32, ptr %p, i32 1"), "no"],
    ["an array of pointers", loads("ptr, ptr %p, i32 1"), "may"],
    ["a field after padding", loads("{ i8, i64 }, ptr %p, i32 0, i32 1"), "may"],
    ["a loaded pointer", loads("i8, ptr %p, i32 8", "ptr"), "may"],
    ["a distance that a narrow pointer wraps", loads("i8, ptr %p, i64 4294967296"), "may"],
  ])("%s", (_, code, answer) => expect(both(code, alias)).toEqual(["no", answer]));

  test.each([
    ["an alloca of a pointer", "%a = alloca ptr, align 8\n%x = load i64, ptr %a, align 8"],
    ["the alignment of a global", "%x = load i32, ptr @g, align 4"],
  ])("%s", (_, code) => expect(both(code, (fn) => isSafeToSpeculate(fn.getValue("x")))).toEqual([true, false]));

  test("offsets, sizes and byte order", () => {
    const code = "%a = getelementptr ptr, ptr %p, i32 1\n%b = alloca ptr\n%x = bitcast <2 x i8> <i8 1, i8 0> to i16";
    const ask = (fn) => [
      fn.getValue("a").constantOffset,
      fn.getValue("b").allocationSize,
      Fold.instruction(fn.getValue("x"))?.zextValue ?? null,
    ];
    expect(both(code, ask)).toEqual([
      [8n, 8, 1n],
      [null, null, null],
    ]);
  });
});

test("the memory helpers", () => {
  const fn = functionWith(`%a = getelementptr { i8, i32, [2 x i16] }, ptr %s, i64 0, i32 2, i64 1
    %x = load i1, ptr %s\nstore i16 7, ptr %a\n%y = load <vscale x 2 x i8>, ptr %p`);
  const [x, store, y, ret] = fn.instructions.slice(3);
  expect([pointerDiffInBytes(x, store), pointerDiffInBytes(store, x), pointerDiffInBytes(x, y)]).toEqual([
    10,
    -10,
    null,
  ]);
  expect([atLowerAddress(x, store), atLowerAddress(store, x), atLowerAddress(x, y)]).toEqual([true, false, false]);
  expect([x, store, ret].map((inst) => [expectedValue(inst)?.ref, `${expectedType(inst)}`, numBits(inst)])).toEqual([
    ["%x", "i1", 1],
    ["7", "i16", 16],
    [undefined, "void", 0],
  ]);
  expect([x, store, y, ret].map((inst) => memoryLocation(inst)?.size)).toEqual([1, 2, null, undefined]);
  expect(memoryBase(store).name).toBe("s");
});
