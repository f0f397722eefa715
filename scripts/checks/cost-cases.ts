// Small functions that each show one entry of a cost model.

export interface CostCase {
  readonly name: string;
  /** The type of the arguments `%a`, `%b` and `%c`. */
  readonly input: string;
  readonly output: string;
  /** It leaves its result in `%r`. */
  readonly body: string;
}

const BITS: Readonly<Record<string, number>> = { i8: 8, i16: 16, i32: 32, i64: 64, float: 32, double: 64 };
const words = (text: string): string[] => text.split(" ");
const isFloat = (element: string): boolean => element === "float" || element === "double";

export function costCases(vectorBits: number): CostCase[] {
  return Object.keys(BITS).flatMap((element) => {
    const lanes = vectorBits / BITS[element];
    return [...arithmetic(element, lanes), ...shuffles(element, lanes), ...casts(element, vectorBits)];
  });
}

function arithmetic(element: string, lanes: number): CostCase[] {
  const type = `<${lanes} x ${element}>`;
  const cases: CostCase[] = [];
  const add = (name: string, body: string, output = type, input = type): void => {
    cases.push({ name: `${name}.${element}`, input, output, body });
  };
  const intrinsics = (names: string, args: string): void => {
    for (const name of words(names)) add(name, `%r = call ${type} @llvm.${name}(${args})`);
  };
  const [a, b, c] = ["a", "b", "c"].map((name) => `${type} %${name}`);
  const compare = isFloat(element) ? "fcmp olt" : "icmp sgt";
  add("select", `%m = ${compare} ${a}, %b\n%r = select <${lanes} x i1> %m, ${c}, ${b}`);
  add("extractelement", `%r = extractelement ${a}, i32 ${lanes - 1}`, element);
  if (isFloat(element)) {
    for (const op of words("fadd fmul fdiv")) add(op, `%r = ${op} ${a}, %b`);
    add("scalar fdiv", `%r = fdiv ${element} %a, %b`, element, element);
    add("reduce.fadd", `%r = call reassoc ${element} @llvm.vector.reduce.fadd(${element} -0.0, ${a})`, element);
    intrinsics("sqrt fabs floor round canonicalize", a);
    intrinsics("minnum minimum minimumnum copysign", `${a}, ${b}`);
    intrinsics("fmuladd", `${a}, ${b}, ${c}`);
    return cases;
  }
  const varied = Array.from({ length: lanes }, (_, i) => `${element} ${(i % 5) + 1}`).join(", ");
  for (const op of words("add mul shl lshr ashr")) add(op, `%r = ${op} ${a}, %b`);
  for (const op of words("shl lshr ashr")) {
    add(`${op}.const`, `%r = ${op} ${a}, splat (${element} 3)`);
    add(`${op}.lanes`, `%r = ${op} ${a}, <${varied}>`);
  }
  for (const op of words("udiv sdiv urem srem")) {
    add(`${op}.const`, `%r = ${op} ${a}, splat (${element} 10)`);
    add(`${op}.pow2`, `%r = ${op} ${a}, splat (${element} 4)`);
  }
  add("scalar sdiv", `%r = sdiv ${element} %a, %b`, element, element);
  for (const predicate of words("eq ne sgt sge ugt uge")) {
    add(`icmp.${predicate}`, `%m = icmp ${predicate} ${a}, %b\n%r = sext <${lanes} x i1> %m to ${type}`);
  }
  intrinsics("smin umin uadd.sat usub.sat sadd.sat scmp ucmp ushl.sat", `${a}, ${b}`);
  intrinsics("abs ctlz cttz", `${a}, i1 false`);
  intrinsics(element === "i8" ? "ctpop bitreverse" : "ctpop bitreverse bswap", a);
  intrinsics("fshl", `${a}, ${a}, ${type} splat (${element} 3)`);
  add("fshl.variable", `%r = call ${type} @llvm.fshl(${a}, ${b}, ${c})`);
  intrinsics("smul.fix", `${a}, ${b}, i32 3`);
  add("mul.shift", `%r = mul ${a}, splat (${element} 9)`);
  for (const op of words("add smax xor"))
    add(`reduce.${op}`, `%r = call ${element} @llvm.vector.reduce.${op}(${a})`, element);
  return cases;
}

function shuffles(element: string, lanes: number): CostCase[] {
  const group = 128 / BITS[element];
  const masks: Record<string, (i: number) => number> = {
    broadcast: () => 0,
    reverse: (i) => lanes - 1 - i,
    swap: (i) => i ^ 1,
    permute: (i) => (i * 5 + 3) % lanes,
    select: (i) => (i % 2) * lanes + i,
    interleave: (i) => i - (i % group) + ((i % group) >> 1) + (i % 2) * lanes,
    even: (i) => 2 * i,
    permute2: (i) => (i * 5 + 3) % (2 * lanes),
  };
  const type = `<${lanes} x ${element}>`;
  return Object.entries(masks).map(([name, pick]) => {
    const mask = Array.from({ length: lanes }, (_, i) => `i32 ${pick(i)}`).join(", ");
    const body = `%r = shufflevector ${type} %a, ${type} %b, <${lanes} x i32> <${mask}>`;
    return { name: `shuffle.${name}.${element}`, input: type, output: type, body };
  });
}

function casts(from: string, vectorBits: number): CostCase[] {
  return Object.keys(BITS).flatMap((to) => {
    const widens = BITS[from] < BITS[to];
    const lanes = vectorBits / Math.max(BITS[from], BITS[to]);
    const [input, output] = [`<${lanes} x ${from}>`, `<${lanes} x ${to}>`];
    const fromFloat = isFloat(to) ? (widens ? "fpext" : "fptrunc") : "fptosi fptoui";
    const fromInteger = isFloat(to) ? "sitofp uitofp" : widens ? "zext sext" : "trunc";
    const opcodes = from === to ? [] : words(isFloat(from) ? fromFloat : fromInteger);
    return opcodes.map((op) => ({
      name: `${op}.${from}.${to}`,
      input,
      output,
      body: `%r = ${op} ${input} %a to ${output}`,
    }));
  });
}
