// Seeded functions with tangled control flow and unusual lane types. Values come in rows of like
// lanes, which later rows, phis, stores and reductions take up in any order.

import { seeded } from "../../../analysis/test/seeded.js";

const TYPES = ["i1", "i8", "i16", "i32", "i32", "i24", "i128", "<2 x i16>", "<1 x i32>"];
const OPERATIONS = ["add", "add", "add nsw", "sub", "mul", "mul nsw", "xor", "and", "or"];
const LAYOUTS = ["", "E", "e-p:32:32", "E-p:64:64:64:32"];

/** A module with one function, `@f`. */
export function randomFlow(seed: number): string {
  const { pick, chance, below } = seeded(seed);
  const [type, width, size] = [pick(TYPES), pick([2, 2, 3, 4, 4]), 2 + below(3)];
  const lanes = Array.from({ length: width }, (_, lane) => lane);
  let count = 0;
  let lines: string[] = [];
  const emit = (text: string): string => {
    lines.push(`%v${count} = ${text}`);
    return `%v${count++}`;
  };
  const address = (base: string, index: number): string => emit(`getelementptr ${type}, ptr ${base}, i32 ${index}`);
  const taken = (rows: string[][]): string[] => {
    const [row, turn] = [pick(chance(0.6) ? rows.slice(-2) : rows), pick([0, 0, 0, 1])];
    return lanes.map((lane) => (chance(0.12) ? pick(pick(rows)) : row[(lane + turn) % width]));
  };

  const addCode = (rows: string[][]): void => {
    const kind = pick(["load", "load", "binary", "binary", "binary", "narrow", "store", "store", "sum", "call"]);
    const [left, right, first, opcode] = [taken(rows), taken(rows), below(4), pick(OPERATIONS)];
    const base = pick(kind === "load" ? ["%a", "%a", "%out"] : ["%out", "%out", "%a"]);
    const binary = (lane: number): string =>
      emit(`${chance(0.15) ? pick(OPERATIONS) : opcode} ${type} ${left[lane]}, ${right[lane]}`);
    const narrow = (lane: number): string => {
      const wide = type.replace(/i\d+/, "i256");
      const [x, y] = [left, right].map((row) => emit(`${first % 2 ? "sext" : "zext"} ${type} ${row[lane]} to ${wide}`));
      return emit(`trunc ${wide} ${emit(`${opcode} ${wide} ${x}, ${y}`)} to ${type}`);
    };
    if (kind === "load")
      rows.push(lanes.map((lane) => emit(`load ${type}, ptr ${address(base, first + lane)}, align 1`)));
    else if (kind === "binary") rows.push(lanes.map(binary));
    else if (kind === "narrow") rows.push(lanes.map(narrow));
    else if (kind === "call") lines.push(`call void @observe(${type} ${left[0]})`);
    else if (kind === "store")
      for (const lane of lanes) lines.push(`store ${type} ${left[lane]}, ptr ${address(base, first + lane)}, align 1`);
    else rows.push([[...left, ...right].reduce((sum, leaf) => emit(`add ${type} ${sum}, ${leaf}`)), ...right.slice(1)]);
  };

  // Block 0 dominates all, and each block leads to the next. Other edges are taken while a counter allows.
  const blocks = Array.from({ length: size + 1 }, (_, index) => ({
    rows: [] as string[][],
    phis: [] as string[][],
    lines: [] as string[],
    targets: index === size ? [] : [index + 1, 1 + below(size), 1 + below(size)],
  }));
  for (const [index, block] of blocks.entries()) {
    lines = block.lines;
    if (index > 0) block.phis = Array.from({ length: 1 + below(2) }, () => lanes.map(() => `%v${count++}`));
    block.rows = [...(index === 0 ? [lanes.map((lane) => (lane % 2 ? "%x" : "%y"))] : blocks[0].rows), ...block.phis];
    for (let steps = 2 + below(5); steps > 0; steps--) addCode(block.rows);
    const [next, one, other] = block.targets;
    if (index === size) lines.push(`ret ${type} ${taken(block.rows)[0]}`);
    else {
      const time = emit(`add i8 ${emit("load i8, ptr %clock")}, 1`);
      lines.push(`store i8 ${time}, ptr %clock`);
      lines.push(
        `switch i8 ${time}, label %b${next} [ i8 ${below(4)}, label %b${one} i8 ${4 + below(2)}, label %b${other} ]`,
      );
    }
  }
  const texts = blocks.map((block, index) => {
    const phis = block.phis.flatMap((row) => {
      const inputs = blocks.map(({ rows }) => taken(rows));
      const edges = [0, 1, 2].flatMap((slot) =>
        blocks.flatMap(({ targets }, from) => (targets[slot] === index ? from : [])),
      );
      return row.map(
        (name, lane) => `${name} = phi ${type} ${edges.map((from) => `[ ${inputs[from][lane]}, %b${from} ]`)}`,
      );
    });
    const start = index === 0 ? ["%clock = alloca i8", "store i8 0, ptr %clock"] : [];
    return [`b${index}:`, ...start, ...phis, ...block.lines].join("\n");
  });
  return `target datalayout = "${pick(LAYOUTS)}"
declare void @observe(${type})
define ${type} @f(ptr ${pick(["noalias", "noalias", ""])} %out, ptr %a, ${type} %x, ${type} %y) {
${texts.join("\n")}
}
`;
}
