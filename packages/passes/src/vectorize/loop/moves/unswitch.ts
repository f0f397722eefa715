// Splits a nest in which an invariant chooses between two inner loops, as an optimiser leaves it when it has made
// a second version of the inner one. Each half is then a plain nest, which the other moves can take.

import type { IRFunction } from "sandbox-ir";
import { dominatorTree } from "#analysis";
import { copyObstacle, invariantBranches, sizeOfBlocks, unswitchLoop } from "../../../utils/index.js";
import type { LoopMove } from "../move.js";

/** The most instructions in a nest that is copied. */
const MAX_SIZE = 200;

export const unswitchNest: LoopMove = ({ loop }) => {
  const { children } = loop.snapshot;
  if (children.length !== 2 || sizeOfBlocks(loop.blocks) > MAX_SIZE || copyObstacle(loop) !== null) return [];
  const tree = dominatorTree(loop.header.parent as IRFunction);
  const branch = invariantBranches(loop).find(({ successors }) =>
    successors.every(
      (to) => to.singlePredecessor !== null && children.filter(({ header }) => tree.dominates(to, header)).length === 1,
    ),
  );
  return branch === undefined ? [] : [{ name: "unswitch", apply: () => unswitchLoop(loop, branch) }];
};
