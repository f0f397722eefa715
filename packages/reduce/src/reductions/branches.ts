import { type BasicBlock, Instruction, type IRFunction, removePredecessor, SwitchInst } from "sandbox-ir";
import { choicesOf, jumpTo, rewire, searchFrom } from "../edits/control-flow.js";
import { definitionsOf, type Reduction } from "../reduction.js";

interface Jump {
  readonly terminator: Instruction;
  readonly target: BasicBlock;
}

type Chooser = (terminator: Instruction, choices: readonly BasicBlock[]) => BasicBlock | undefined;

/** Makes branches unconditional. */
function folding(chooserFor: (fn: IRFunction) => Chooser): Reduction<Jump> {
  return {
    name: "branches",
    find: (module) =>
      definitionsOf(module).flatMap((fn) => {
        const choose = chooserFor(fn);
        return fn.blocks.flatMap((block) => {
          const terminator = block.terminator as Instruction;
          const choices = choicesOf(terminator);
          const target = choices.length > 0 ? choose(terminator, choices) : undefined;
          return target === undefined ? [] : { terminator, target };
        });
      }),
    apply(jumps) {
      rewire(
        jumps.map(({ terminator }) => terminator.function),
        () => {
          for (const { terminator, target } of jumps) jumpTo(terminator, target);
        },
      );
    },
  };
}

/** Whether a block does more than pass control on, so that the test may be about it. */
function hasContent(block: BasicBlock): boolean {
  const terminator = block.terminator as Instruction;
  if (!["br", "ret", "unreachable"].includes(terminator.opcode)) return true;
  if (terminator.operands.some((value) => value instanceof Instruction)) return true;
  return block.front !== terminator && !(block.isEHPad && block.front?.next === terminator);
}

/**
 * Keeps one shortest path to each block with content, and otherwise heads for a `ret`. As nothing with content is
 * cut off, most tests allow all of these at once, where a blind choice would cost a search for each branch on the path.
 */
export const branchesAroundNothing = folding((fn) => {
  const cameFrom = searchFrom([fn.entryBlock as BasicBlock], (block) => block.successors);
  const contents = [...cameFrom.keys()].filter(hasContent);
  const onPaths = searchFrom(contents, (block) => [cameFrom.get(block) ?? block]);
  const returns = fn.blocks.filter((block) => block.terminator?.opcode === "ret");
  const towardsReturn = searchFrom(returns, (block) => block.predecessors);
  return ({ parent, successors }, choices) => {
    const needed = [...new Set(successors)].filter((next) => onPaths.has(next) && cameFrom.get(next) === parent);
    if (needed.length > 0) return needed.length === 1 && choices.includes(needed[0]) ? needed[0] : undefined;
    return choices.find((next) => next === towardsReturn.get(parent as BasicBlock)) ?? choices[0];
  };
});

export const branchesToFirst = folding(() => (_, choices) => choices[0]);
export const branchesToLast = folding(() => (_, choices) => choices.at(-1));

export const switchCases: Reduction<{ readonly inst: SwitchInst; readonly dest: BasicBlock; readonly index: number }> =
  {
    name: "switch cases",
    find: (module) =>
      module.functions
        .flatMap((fn) => fn.blocks.map((block) => block.terminator))
        .flatMap((inst) =>
          inst instanceof SwitchInst ? inst.cases.map(({ dest }, index) => ({ inst, dest, index })) : [],
        ),
    apply(cases) {
      rewire(
        cases.map(({ inst }) => inst.function),
        () => {
          // From the back, so that the indices hold.
          for (const { inst, dest, index } of cases.toReversed()) {
            removePredecessor(dest, inst.parent as BasicBlock);
            inst.removeCase(index);
          }
        },
      );
    },
  };
