import { parseModule, printModule } from "sandbox-ir";
import { createVectorizer, judgeBundle, PassRegistry, Refusal, runPipeline, VectorContext } from "sandbox-ir/passes";
import { describe, expect, test, vi } from "vitest";
import { inputs, kernel, lanes, load, store, stored, vectorize } from "./kernels.js";

const sums = (count, type = "i32") => lanes(count, (i) => `%s${i} = add ${type} %a${i}, %b${i}`);
const plainSums = (count = 8) => `${inputs("i32", count)}\n${sums(count)}\n${stored(count)}`;

describe("what it vectorizes", () => {
  test("plain lanes become four instructions", () => {
    expect(vectorize(kernel(plainSums())).opcodes).toEqual(["load", "load", "add", "store"]);
  });

  test("commuted lanes need no shuffle", () => {
    const body = lanes(8, (i) => `%s${i} = mul i32 ${i % 3 ? `%a${i}, %b${i}` : `%b${i}, %a${i}`}`);
    expect(vectorize(kernel(`${inputs("i32", 8)}\n${body}\n${stored(8)}`)).opcodes).toEqual([
      "load",
      "load",
      "mul",
      "store",
    ]);
  });

  test("reversed loads are one load and a shuffle", () => {
    const body = lanes(8, (i) => `%s${i} = sub i32 %a${7 - i}, %b${i}`);
    expect(vectorize(kernel(`${inputs("i32", 8)}\n${body}\n${stored(8)}`)).text).toContain(
      "<i32 7, i32 6, i32 5, i32 4, i32 3,",
    );
  });

  test("alternating opcodes are both computed and blended", () => {
    const body = lanes(4, (i) => `%s${i} = ${i % 2 ? "fadd" : "fsub"} double %a${i}, %b${i}`);
    const { opcodes } = vectorize(kernel(`${inputs("double", 4)}\n${body}\n${stored(4, "s", "double")}`));
    expect(opcodes.toSorted()).toEqual(["fadd", "fsub", "load", "load", "shufflevector", "store"]);
  });

  test("a shift becomes a multiplication, and a missing one multiplies by 1", () => {
    const steps = ["mul i32 %a0, 3", "shl i32 %a1, 2", "mul i32 %a2, 7"];
    const body = `${lanes(4, (i) => load(`a${i}`, "i32", "a", i))}\n${lanes(3, (i) => `%s${i} = ${steps[i]}`)}`;
    expect(vectorize(kernel(`${body}\n${stored(3)}\n${store("%a3", "i32", 3)}`)).text).toMatch(
      /mul <4 x i32> %\d+, <i32 3, i32 4, i32 7, i32 1>/,
    );
  });

  test("work above a trunc is done in the narrow type", () => {
    const body = lanes(
      16,
      (i) =>
        `%x${i} = sext i16 %a${i} to i32\n%y${i} = zext i16 %b${i} to i32\n%m${i} = mul nsw i32 %x${i}, %y${i}\n%s${i} = trunc i32 %m${i} to i16`,
    );
    const { text, opcodes } = vectorize(kernel(`${inputs("i16", 16)}\n${body}\n${stored(16, "s", "i16")}`));
    expect(opcodes).toEqual(["load", "load", "mul", "store"]);
    expect(text).toContain("mul <16 x i16>");
  });

  test("compares and selects take a broadcast", () => {
    const body = lanes(
      8,
      (i) =>
        `${load(`a${i}`, "float", "a", i)}\n%c${i} = fcmp ${i % 2 ? `olt float %a${i}, %k` : `ogt float %k, %a${i}`}\n%s${i} = select i1 %c${i}, float %k, float %a${i}`,
    );
    const { opcodes } = vectorize(kernel(`${load("k", "float", "b", 0)}\n${body}\n${stored(8, "s", "float")}`));
    expect(opcodes.toSorted()).toEqual(["fcmp", "insertelement", "load", "load", "select", "shufflevector", "store"]);
  });

  test("two reductions share their inputs", () => {
    const chain = (name) =>
      lanes(7, (i) => `%${name}${i + 1} = call i32 @llvm.${name}(i32 %${i ? name + i : "s0"}, i32 %s${i + 1})`);
    const { text, opcodes } = vectorize(
      kernel(
        `${inputs("i32", 8)}\n${sums(8)}\n${chain("smin")}\n${chain("smax")}\n${store("%smin7", "i32", 0)}\n${store("%smax7", "i32", 5)}`,
      ),
    );
    expect(opcodes).toEqual(["load", "load", "add", "call", "call", "store", "store"]);
    expect(text).toContain("@llvm.vector.reduce.smax.v8i32");
  });

  test("a user elsewhere takes its lane from the vector", () => {
    const { opcodes } = vectorize(kernel(`${plainSums()}\n${store("%s2", "i32", 12)}`));
    expect(opcodes.toSorted()).toEqual(["add", "extractelement", "load", "load", "store", "store"]);
  });

  test("vectors can be lanes", () => {
    const type = "<2 x i32>";
    const { text } = vectorize(kernel(`${inputs(type, 4)}\n${sums(4, type)}\n${stored(4, "s", type)}`));
    expect(text).toContain("add <8 x i32>");
  });

  test("an odd count is one vector where that pays", () => {
    const body = lanes(3, (i) => `%s${i} = fdiv float %a${i}, %b${i}`);
    expect(
      vectorize(kernel(`${inputs("float", 3)}\n${body}\n${stored(3, "s", "float")}`), "vectorize(force)").text,
    ).toContain("fdiv <3 x float>");
  });

  test("phis carry a vector around a loop", () => {
    const { text } = vectorize(
      kernel(`${lanes(8, (i) => load(`a${i}`, "i32", "a", i))}
br label %loop
loop:
%n = phi i32 [ 0, %entry ], [ %next, %loop ]
${lanes(8, (i) => `%x${i} = phi i32 [ %a${i}, %entry ], [ %s${i}, %loop ]`)}
${lanes(8, (i) => `%s${i} = mul i32 %x${i}, %x${i}`)}
%next = add i32 %n, 1
%more = icmp ult i32 %next, 5
br i1 %more, label %loop, label %exit
exit:
${stored(8)}`),
    );
    expect(text.match(/mul /g)).toHaveLength(1);
    expect(text.match(/phi .*? /g)).toEqual(["phi i32 ", "phi <8 "]);
  });
});

describe("what it leaves alone", () => {
  const interleaved = lanes(
    4,
    (i) => `${load(`a${i}`, "i32", "a", i)}\n%s${i} = add i32 %a${i}, 1\n${store(`%s${i}`, "i32", i)}`,
  );
  const strictSum = lanes(7, (i) => `%t${i + 1} = fadd float %${i ? `t${i}` : "a0"}, %a${i + 1}`);

  const eight = inputs("float", 8);
  const reassociated = strictSum.replaceAll("fadd", "fadd reassoc nsz");

  // Each comes with a twin that lacks the obstacle, and is vectorized.
  test.each([
    ["stores that may alias the loads between them", kernel(interleaved, { out: "" }), kernel(interleaved)],
    ["a noimplicitfloat function", kernel(plainSums(), { attributes: "noimplicitfloat" }), kernel(plainSums())],
    ["volatile stores", kernel(plainSums().replaceAll("store ", "store volatile ")), kernel(plainSums())],
    [
      "stores around a call that may not return",
      kernel(plainSums(2).replace("%o1 =", "call void @mayExit()\n%o1 =")),
      kernel(plainSums(2).replace("%o0 =", "call void @mayExit()\n%o0 =")),
    ],
    ["padded types", kernel(plainSums(4).replaceAll("i32", "i24")), kernel(plainSums(4))],
    [
      "a strict floating-point sum",
      kernel(`${eight}\n${strictSum}\n${store("%t7", "float", 0)}`),
      kernel(`${eight}\n${reassociated}\n${store("%t7", "float", 0)}`),
    ],
  ])("%s", (_, text, twin) => {
    expect(vectorize(text, "vectorize(force)").text).not.toMatch(/<\d+ x/);
    const module = parseModule(twin);
    runPipeline(module, "vectorize(force)");
    expect(printModule(module)).toMatch(/<\d+ x/);
  });

  test("remarks say why", () => {
    expect(vectorize(kernel(interleaved, { out: "" })).remarks).toContain("memory-dependence");
    expect(vectorize(kernel(plainSums(), { attributes: "noimplicitfloat" })).remarks).toContain("noimplicitfloat");
  });

  const structs = lanes(2, (i) => `%o${i} = getelementptr { i32, i64 }, ptr %out, i64 0, i32 ${i}`);
  test.each([
    ["pointers", `${lanes(4, (i) => load(`a${i}`, "ptr", "a", i))}\n${stored(4, "a", "ptr")}`],
    ["fields after padding", `${inputs("i32", 2)}\n${structs}\n${lanes(2, (i) => `store i32 %a${i}, ptr %o${i}`)}`],
  ])("%s, unless the module states its layout", (_, body) => {
    const withHeader = (header) => vectorize(kernel(body).replace(/target triple.*/, header), "vectorize(force)").text;
    expect(withHeader("")).not.toMatch(/<\d+ x/);
    expect(withHeader('target datalayout = "e-i64:32"')).toMatch(/store <\d+ x/);
  });

  test("float arithmetic on 32-bit ARM, unless it is fast", () => {
    const on = (triple, flags) => {
      const body = lanes(4, (i) => `%s${i} = ${i % 2 ? "fadd" : "fsub"} ${flags} float %a${i}, %b${i}`);
      const text = kernel(`${inputs("float", 4)}\n${body}\n${stored(4, "s", "float")}`).replace("x86_64", triple);
      const module = parseModule(text);
      runPipeline(module, "vectorize(force)");
      return /fadd [a-z ]*<\d x float>/.test(printModule(module));
    };
    expect([on("armv7", ""), on("armv7", "fast"), on("aarch64", "")]).toEqual([false, true, true]);
  });

  test("a flag stays only if every lane has it", () => {
    const text = kernel(plainSums(4).replaceAll("add ", "add nuw nsw ").replace("%s2 = add nuw nsw", "%s2 = add nuw"));
    expect(vectorize(text).text).toContain("add nuw <4 x i32>");
  });

  test("a serial chain stays scalar, and is packed for the lanes that use it", () => {
    const step = (i) => {
      const state = i === 0 ? "%seed" : `%x${i - 1}`;
      return `%l${i} = lshr i32 ${state}, 3\n%m${i} = mul i32 ${state}, 5\n%x${i} = xor i32 %l${i}, %m${i}`;
    };
    const body = lanes(8, (i) => `${step(i)}\n${load(`a${i}`, "i32", "a", i)}\n%s${i} = add i32 %a${i}, %x${i}`);
    const { text } = vectorize(kernel(`${load("seed", "i32", "b", 0)}\n${body}\n${stored(8)}`), "vectorize(force)");
    expect(text).toMatch(/add <\d x i32>/);
    expect(text).not.toMatch(/(mul|lshr|xor) </);
  });

  test("legality names its reason", () => {
    const f = parseModule(
      kernel(
        `${inputs("i32", 2)}\n%x = add i32 %a0, 1\n%y = add i32 %x, 1\n%z = sdiv i32 %a0, %a1\n%w = udiv i32 %a0, %a1`,
      ),
    ).getFunction("f");
    const judge = (...names) =>
      judgeBundle(
        names.map((name) => f.getValue(name)),
        new VectorContext(f).dependences,
      );
    expect(judge("x", "y")).toEqual({ kind: "pack", reason: "lane-depends-on-lane" });
    expect(judge("z", "w")).toEqual({ kind: "pack", reason: "different-opcodes" });
    expect(judge("a", "b")).toEqual({ kind: "pack", reason: "not-instructions" });
    expect(judge("a0", "a1").kind).toBe("load");
  });
});

describe("the search", () => {
  test("remarks give every plan, its cost and why it lost", () => {
    const { remarks } = vectorize(kernel(plainSums()));
    expect(remarks).toMatch(/plan '8 lanes' costs [\d.]+, the least/);
    expect(remarks).toMatch(/plan '4 lanes' costs [\d.]+, and loses to '8 lanes'/);
  });

  test("remarks give the same as data", () => {
    const plans = [];
    const remark = ({ candidate }) => candidate && plans.push(candidate);
    runPipeline(parseModule(kernel(plainSums())), "vectorize", { instrumentation: [{ remark }] });
    expect(plans).toMatchObject([
      { name: "8 lanes", index: 0, count: 2, best: true },
      { name: "4 lanes", index: 1, count: 2, best: false },
    ]);
    expect(plans[0].cost).toBeLessThan(plans[1].cost);
  });

  test("width, threshold and budget are honoured", () => {
    const text = kernel(plainSums());
    expect(vectorize(text, "vectorize(width=128)").text).not.toContain("<8 x");
    expect(vectorize(text, "vectorize(threshold=1000)").text).not.toContain(" x i32>");
    expect(vectorize(text, "vectorize(budget=1)").remarks.match(/plan /g)).toHaveLength(1);
  });

  test("a revert takes all of it back", () => {
    const module = parseModule(kernel(plainSums()));
    const before = printModule(module);
    const afterPass = vi.fn();
    runPipeline(module, "tr-save,vectorize,tr-revert", { instrumentation: [{ afterPass }] });
    expect(afterPass).toHaveBeenCalledWith(expect.objectContaining({ pass: "vectorize", changed: true }));
    expect(printModule(module)).toBe(before);
  });

  test("a plan that edits and then refuses leaves nothing behind", () => {
    const emit = ({ seeds }) => {
      seeds[0].nodes[0].eraseFromParent();
      throw new Refusal("nothing-to-gain");
    };
    const pass = createVectorizer({
      name: "mine",
      planners: [({ group }) => [{ name: "vandal", emit: () => emit(group) }]],
    });
    const { opcodes, remarks } = vectorize(kernel(plainSums(2)), "mine", { registry: new PassRegistry().add(pass) });
    expect(remarks).toContain("plan 'vandal' is refused: nothing-to-gain");
    expect(opcodes.filter((opcode) => opcode === "store")).toHaveLength(2);
  });
});

describe("the Sandbox Vectorizer's pipeline", () => {
  const PIPELINE = "seed-collection<tr-save,bottom-up-vec,pack-reuse,tr-accept-or-revert>";

  test("keeps what pays", () => {
    expect(vectorize(kernel(plainSums()), PIPELINE).opcodes).toEqual(["load", "load", "add", "store"]);
  });

  test("leaves no trace of what does not", () => {
    const text = kernel(
      `${load("x", "i32", "a", 0)}\n${load("y", "i32", "b", 9)}\n${store("%x", "i32", 0)}\n${store("%y", "i32", 1)}`,
    );
    expect(vectorize(text, PIPELINE).text).toBe(`${parseModule(text).getFunction("f")}`);
  });

  test("pack-reuse shares equal packs between regions", () => {
    const scalars = `${load("x", "i32", "a", 0)}\n${load("y", "i32", "b", 9)}`;
    const text = kernel(`${scalars}\n${[0, 1, 4, 5].map((i) => store(i % 2 ? "%y" : "%x", "i32", i)).join("\n")}`);
    const inserts = (pipeline) =>
      vectorize(text, pipeline).opcodes.filter((opcode) => opcode === "insertelement").length;
    expect([inserts("seed-collection<bottom-up-vec>"), inserts("seed-collection<bottom-up-vec,pack-reuse>")]).toEqual([
      4, 2,
    ]);
  });
});
