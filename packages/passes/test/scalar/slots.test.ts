import { parseModule, verifyModule } from "sandbox-ir";
import { dominatorTree, runPipeline } from "sandbox-ir/passes";
import { expect, test } from "vitest";
import { seeded } from "../../../analysis/test/seeded.js";

/** Any control flow, in which some blocks write a slot and some report what it holds. */
function randomProgram({ below, pick }) {
  const count = 2 + below(12);
  const target = () => `label %b${1 + below(count - 1)}`;
  const block = (i) => {
    const write = `store i32 ${i}, ptr %slot`;
    const read = `%v${i} = load i32, ptr %slot\ncall void @see(i32 %v${i})`;
    const body = pick(["", "", "", write, read, `${read}\n${write}`]);
    const end = pick([`br ${target()}`, ...Array(3).fill(`br i1 %c, ${target()}, ${target()}`), "ret void"]);
    return `b${i}:\n${i === 0 ? "%slot = alloca i32" : ""}\n${body}\n${end}`;
  };
  const blocks = Array.from({ length: count }, (_, i) => block(i));
  return parseModule(`declare void @see(i32)\ndefine void @f(i1 %c) {\n${blocks.join("\n")}\n}`);
}

const find = (block, opcode) => block.instructions.find((inst) => inst.opcode === opcode);

/** The stored numbers that reach the start of a block, by walking back along every edge. */
function reaching(block, tree) {
  const found = new Set();
  const open = new Set([block]);
  for (const at of open) {
    if (at.isEntryBlock) found.add("undef");
    for (const from of at.predecessors.filter((from) => tree.contains(from))) {
      if (find(from, "store")) found.add(find(from, "store").valueOperand.ref);
      else open.add(from);
    }
  }
  return [...found].sort();
}

function sourcesOf(value) {
  const values = new Set([value]);
  for (const each of values) for (const input of each.incomingValues ?? []) values.add(input);
  const leaves = [...values].filter((each) => each.opcode !== "phi" && each.kind !== "poison");
  return leaves.map((each) => each.ref).sort();
}

test("mem2reg gives each read the stores that reach it, and makes no phi that is not read", () => {
  let phis = 0;
  for (let seed = 0; seed < 500; seed++) {
    const module = randomProgram(seeded(seed));
    const fn = module.getFunction("f");
    const tree = dominatorTree(fn);
    const readers = tree.preorder.filter((block) => find(block, "call"));
    const expected = readers.map((block) => reaching(block, tree));
    runPipeline(module, "mem2reg");
    expect(verifyModule(module), `seed ${seed}`).toEqual([]);
    const seen = readers.map((block) => sourcesOf(find(block, "call").args[0]));
    expect(seen, `seed ${seed}`).toEqual(expected);
    phis += fn.blocks.flatMap((block) => block.phis).length;
    expect(runPipeline(module, "dce").changed, `seed ${seed}`).toBe(false);
  }
  expect(phis).toBeGreaterThan(100);
});
