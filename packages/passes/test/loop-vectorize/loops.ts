// Small loops, each for one rule of the loop vectorizer.

const LAYOUT = `target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"`;

/**
 * A function whose loop counts `%i` up to `%n`. `%x` is `a[i]` and `%to` is `&out[i]`, both of `type`.
 * A body with blocks of its own ends in the block `latch`.
 */
export function loop(
  body,
  { type = "i32", phis = "", result = "i32 0", out = "ptr noalias", rest = "", hints = "" } = {},
) {
  const latch = body.includes("latch:") ? "latch" : "loop";
  return `${LAYOUT}
define ${result.split(" ")[0]} @f(${out} %out, ptr %a, ptr %b, i64 %n, ${type} %k) "target-cpu"="x86-64-v3" {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %${latch} ]
  ${phis.replace(/(%\w+) = (\w+) from (\S+) then (\S+)/g, `$1 = phi $2 [ $3, %entry ], [ $4, %${latch} ]`)}
  %from = getelementptr inbounds ${type}, ptr %a, i64 %i
  %x = load ${type}, ptr %from
  %to = getelementptr inbounds ${type}, ptr %out, i64 %i
  ${body.replaceAll("; ", "\n  ")}
  %next = add nuw nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit${hints && ", !llvm.loop !0"}
exit:
  ret ${result}
}
${rest}
${hints && `!0 = distinct !{!0, ${hints}}`}`;
}

const at = (name, base, type, index) => `%${name} = getelementptr inbounds ${type}, ptr %${base}, i64 ${index}`;
const field = (name, base, factor, offset) =>
  `%${name}.row = mul nsw i64 %i, ${factor}; %${name}.at = add nsw i64 %${name}.row, ${offset}; ${at(name, base, "i32", `%${name}.at`)}`;
const folding = (type, start, body, options = {}) =>
  loop(body, { type, phis: `%s = ${type} from ${start} then %t`, result: `${type} %t`, ...options });
const ifPositive = (then) =>
  `%c = icmp sgt i32 %x, 0; br i1 %c, label %then, label %latch; then:; ${then}; br label %latch; latch:`;

/** Each must be vectorized, into code that matches the pattern at four lanes. */
export const VECTORIZED = {
  "arrays that may overlap": [loop("store i32 %x, ptr %to", { out: "ptr" }), /store <4 x i32>/],
  "a counter as a value": [
    loop("%j = trunc i64 %i to i32; %y = mul i32 %j, %k; store i32 %y, ptr %to"),
    /phi <4 x i32>|add <4 x i32>/,
  ],
  "an invariant load": [
    loop("%y = load i32, ptr %b; %z = add i32 %x, %y; store i32 %z, ptr %to", { out: "ptr" }),
    /add <4 x i32>/,
  ],
  "a reversed store": [
    loop(`%j = sub nsw i64 %n, %i; ${at("p", "out", "i32", "%j")}; store i32 %x, ptr %p`),
    /i32 3, i32 2, i32 1, i32 0/,
  ],
  "a dependence eight iterations apart": [
    loop(`%y = load i32, ptr %to; %z = add i32 %x, %y; ${at("p", "to", "i32", 8)}; store i32 %z, ptr %p`),
    /store <4 x i32>/,
  ],
  "records of two fields": [
    loop(`${field("p", "out", 2, 0)}; ${field("q", "out", 2, 1)}; store i32 %x, ptr %q; store i32 %k, ptr %p`),
    /store <8 x i32>/,
  ],
  "records with a gap at the end": [
    loop(
      `${field("p", "b", 3, 0)}; ${field("q", "b", 3, 1)}; %y = load i32, ptr %p; %z = load i32, ptr %q; %w = sub i32 %y, %z; store i32 %w, ptr %to`,
    ),
    /load <6 x i32>|insertelement/,
  ],
  "records that are walked downwards": [
    loop(
      `${field("p", "b", -2, 0)}; ${field("q", "b", -2, 1)}; %y = load i32, ptr %p; %z = load i32, ptr %q; %w = sub i32 %y, %z; store i32 %w, ptr %to`,
    ),
    /load <8 x i32>/,
  ],
  "a table lookup": [
    loop(
      `%m = and i32 %x, 3; %j = zext i32 %m to i64; ${at("p", "b", "i32", "%j")}; %y = load i32, ptr %p; store i32 %y, ptr %to`,
    ),
    /store <4 x i32>/,
  ],
  "a conditional store": [loop(ifPositive("store i32 %x, ptr %to")), /llvm.masked.store/],
  "a store in both arms": [
    loop(
      "%c = icmp sgt i32 %x, 0; br i1 %c, label %l, label %r; l:; store i32 %x, ptr %to; br label %latch; r:; store i32 %k, ptr %to; br label %latch; latch:",
    ),
    /store <4 x i32>/,
  ],
  "a switch": [
    loop(
      "%m = and i32 %x, 3; switch i32 %m, label %latch [ i32 0, label %l i32 2, label %l i32 3, label %r ]; l:; br label %latch; r:; br label %latch; latch:; %y = phi i32 [ %x, %loop ], [ %k, %l ], [ 7, %r ]; store i32 %y, ptr %to",
    ),
    /select <4 x i1>/,
  ],
  "a guarded division": [loop(ifPositive("%q = sdiv i32 %k, %x; store i32 %q, ptr %to")), /fdiv <4 x double>/],
  "a remainder of shorts": [
    loop("%d = or i16 %x, 1; %q = urem i16 %k, %d; store i16 %q, ptr %to", { type: "i16" }),
    /fdiv <4 x float>/,
  ],
  "bytes that C widens": [
    loop(
      "%w = zext i8 %x to i32; %m = mul i32 %w, 77; %r = add i32 %m, 128; %h = lshr i32 %r, 8; %y = trunc i32 %h to i8; store i8 %y, ptr %to",
      { type: "i8" },
    ),
    /mul <4 x i16>/,
  ],
  "a sum": [folding("i32", "%k", "%t = add nsw i32 %s, %x"), /reduce.add/],
  "a conditional difference": [
    folding("i32", "%k", `${ifPositive("%d = sub nsw i32 %s, %x")}; %t = phi i32 [ %d, %then ], [ %s, %loop ]`),
    /reduce.add/,
  ],
  "a minimum as a select": [
    folding("i32", "%k", "%c = icmp ult i32 %x, %s; %t = select i1 %c, i32 %x, i32 %s"),
    /reduce.umin/,
  ],
  "a saturating sum": [folding("i8", "%k", "%t = call i8 @llvm.uadd.sat.i8(i8 %s, i8 %x)"), /uadd.sat.v4i8/],
  "a sum that is stored each time": [
    folding("i32", "%k", "%t = add i32 %s, %x; store i32 %t, ptr %out", { out: "ptr" }),
    /reduce.add/,
  ],
  "a strict float sum": [folding("float", "%k", "%t = fsub float %s, %x"), /call float @llvm.vector.reduce.fadd/],
  "a count of matches": [
    loop("%c = icmp eq i8 %x, %k; %w = zext i1 %c to i32; %t = add i32 %s, %w", {
      type: "i8",
      phis: "%s = i32 from 5 then %t",
      result: "i32 %t",
    }),
    /llvm.ctpop|reduce.add/,
  ],
  "a sum of bytes": [
    loop("%w = zext i8 %x to i32; %t = add i32 %s, %w", {
      type: "i8",
      phis: "%s = i32 from 5 then %t",
      result: "i32 %t",
    }),
    /reduce.add/,
  ],
  "any of": [folding("i32", "3", "%c = icmp slt i32 %x, 0; %t = select i1 %c, i32 %k, i32 %s"), /reduce.or/],
  "the last match": [folding("i32", "%k", "%c = icmp slt i32 %x, 0; %t = select i1 %c, i32 %s, i32 %x"), /reduce.smax/],
  "the position of the last match": [
    folding("i32", "-1", "%c = icmp slt i32 %x, %k; %j = trunc i64 %i to i32; %t = select i1 %c, i32 %j, i32 %s"),
    /reduce.smax/,
  ],
  "the first least, and its position": [
    loop("%c = icmp slt i8 %x, %s; %t = call i8 @llvm.smin.i8(i8 %x, i8 %s); %q = select i1 %c, i64 %i, i64 %p", {
      type: "i8",
      phis: "%s = i8 from %k then %t\n%p = i64 from -1 then %q",
      result: "i64 %q",
    }),
    /reduce.umin/,
  ],
  "the last greatest float": [
    folding("float", "%k", "%c = fcmp oge float %x, %s; %t = select i1 %c, float %x, float %s"),
    /reduce.smax/,
  ],
  "the largest magnitude": [
    folding(
      "float",
      "%k",
      "%m = call float @llvm.fabs.f32(float %x); %c = fcmp ogt float %m, %s; %t = select i1 %c, float %m, float %s",
    ),
    /fcmp ogt <4 x float>/,
  ],
  "a polynomial hash": [
    folding("i32", "%k", "%u = shl i32 %s, 5; %v = sub i32 %u, %s; %t = add i32 %v, %x"),
    /reduce.add/,
  ],
  "a running hash": [
    folding("i32", "%k", "%u = mul i32 %s, 3; %t = sub i32 %x, %u; store i32 %s, ptr %to"),
    /store <4 x i32>/,
  ],
  "a running maximum": [
    folding("i16", "%k", "%t = call i16 @llvm.smax.i16(i16 %s, i16 %x); store i16 %t, ptr %to"),
    /smax.v4i16/,
  ],
  "values of the two iterations before": [
    loop("%y = sub i32 %x, %q; store i32 %y, ptr %to", {
      phis: "%p = i32 from %k then %x\n%q = i32 from 1 then %p",
      result: "i32 %q",
    }),
    /i32 3, i32 4, i32 5, i32 6/,
  ],
  "a value that leaves": [loop("%y = mul i32 %x, %k; store i32 %y, ptr %to", { result: "i32 %y" }), /mul <4 x i32>/],
  "a search through a table": [
    `${LAYOUT}
    define i64 @f(ptr align 4 dereferenceable(160) %a, i32 %k) memory(read) {
    entry:
      br label %loop
    loop:
      %i = phi i64 [ 0, %entry ], [ %next, %latch ]
      %p = getelementptr inbounds i32, ptr %a, i64 %i
      %x = load i32, ptr %p
      %found = icmp eq i32 %x, %k
      br i1 %found, label %exit, label %latch
    latch:
      %next = add nuw i64 %i, 1
      %more = icmp ult i64 %next, 40
      br i1 %more, label %loop, label %exit
    exit:
      %at = phi i64 [ %i, %loop ], [ -1, %latch ]
      ret i64 %at
    }`,
    /reduce.or/,
  ],
};

/** Each must stay as it is, for this reason. */
export const REFUSED = [
  ["disabled", loop("store i32 %x, ptr %to", { hints: '!{!"llvm.loop.vectorize.width", i32 1}' })],
  ["function-attribute", loop("store i32 %x, ptr %to").replace('"target-cpu"', 'optsize "target-cpu"')],
  ["side-effect", loop("store volatile i32 %x, ptr %to")],
  ["side-effect", loop("call void @g()", { rest: "declare void @g()" })],
  ["unsupported-type", loop("store fp128 %x, ptr %to", { type: "fp128" })],
  ["unknown-recurrence", folding("i32", "%k", "%u = lshr i32 %s, 3; %t = xor i32 %u, %x")],
  ["strict-order", folding("float", "%k", "%u = fadd float %s, %x; %t = fadd float %u, %k")],
  [
    "dependence",
    loop(
      `%j = zext i32 %x to i64; ${at("p", "out", "i32", "%j")}; %y = load i32, ptr %p; %z = add i32 %y, 1; store i32 %z, ptr %p`,
    ),
  ],
  [
    "uncheckable-overlap",
    loop(`%j = zext i32 %x to i64; ${at("p", "out", "i32", "%j")}; store i32 0, ptr %p`, { out: "ptr" }),
  ],
  ["unsafe-early-exit", loop("%c = icmp eq i32 %x, %k; br i1 %c, label %exit, label %latch; latch:")],
  ["unknown-trip-count", loop("").replace("icmp slt i64 %next, %n", "icmp ne i32 %x, 0")],
];

/** A dot product for each element, whose strict sum only an outer vector loop can speed up. */
export const FILTER = `${LAYOUT}
define void @f(ptr %out, ptr %a, ptr %b, i64 %n) "target-cpu"="x86-64-v3" {
entry:
  br label %outer
outer:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  ${at("row", "a", "float", "%i")}
  br label %inner
inner:
  %k = phi i64 [ 0, %outer ], [ %k.next, %inner ]
  %s = phi float [ 0.0, %outer ], [ %t, %inner ]
  ${at("p", "row", "float", "%k")}
  ${at("q", "b", "float", "%k")}
  %x = load float, ptr %p
  %y = load float, ptr %q
  %z = fmul float %x, %y
  %t = fadd float %s, %z
  %k.next = add nuw nsw i64 %k, 1
  %again = icmp ult i64 %k.next, 3
  br i1 %again, label %inner, label %latch
latch:
  ${at("to", "out", "float", "%i")}
  store float %t, ptr %to
  %i.next = add nuw nsw i64 %i, 1
  %more = icmp slt i64 %i.next, %n
  br i1 %more, label %outer, label %exit
exit:
  ret void
}`;
