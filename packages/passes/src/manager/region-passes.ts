// The Sandbox Vectorizer's helper passes, under their own names.

import { definePass, type Pass } from "./pass.js";
import { Region } from "./region.js";

export const REGION_PASSES: readonly Pass[] = [
  definePass({
    name: "regions-from-metadata",
    description: "Runs its passes on each region that !sandboxvec marks",
    nested: "region",
    runOnFunction(fn, pass) {
      for (const region of Region.fromMetadata(fn, pass.costModel)) {
        pass.runNested(region);
        region.writeMetadata();
      }
    },
  }),
  definePass({
    name: "regions-from-bbs",
    description: "Marks each block as a region and runs its passes on it",
    nested: "region",
    runOnFunction(fn, pass) {
      for (const block of fn.blocks) {
        if (block.parent !== fn) continue;
        const region = new Region(fn, block, pass.costModel);
        try {
          region.writeMetadata();
          pass.runNested(region);
          region.writeMetadata();
        } finally {
          region.close();
        }
      }
    },
  }),
  definePass({
    name: "print-region",
    description: "Prints a region's instructions and its auxiliary list",
    runOnRegion(region, pass) {
      pass.print(`-- Region --\n${region}`);
    },
  }),
  definePass({
    name: "print-instruction-count",
    description: "Prints the number of instructions in a region",
    runOnRegion(region, pass) {
      pass.print(`InstructionCount: ${region.instructions.length}`);
    },
  }),
  definePass({ name: "null", description: "Does nothing to a region", runOnRegion() {} }),
];
