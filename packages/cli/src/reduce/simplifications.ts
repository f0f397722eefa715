import { PassError, runPipeline } from "sandbox-ir/passes";
import type { Simplification } from "sandbox-ir/reduce";

/** Each is a step of its own, since the test may need what one of them removes. */
const PIPELINES = ["strip-optnone,mem2reg", "simplifycfg", "instcombine"];

export const SIMPLIFICATIONS = PIPELINES.map(
  (pipeline): Simplification =>
    (module) => {
      try {
        runPipeline(module, pipeline);
      } catch (error) {
        // It was rolled back, and may be the very failure that is being reduced.
        if (!(error instanceof PassError)) throw error;
      }
    },
);
