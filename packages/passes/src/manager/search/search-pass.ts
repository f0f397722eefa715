import * as z from "zod/mini";
import { priceGroups, samplesOf } from "../cost.js";
import { defineJudge, type FunctionPass } from "../pass.js";
import { applyAll, BeamSearch, DEFAULT_LIMITS, finish, noGainOver, type SearchLimits, sequenceText } from "./beam.js";

const count = (fallback: number) => z._default(z.int().check(z.gte(1)), fallback);

export const LIMITS = z.object({
  depth: count(DEFAULT_LIMITS.depth),
  beam: count(DEFAULT_LIMITS.beam),
  budget: count(DEFAULT_LIMITS.budget),
  threshold: z._default(z.number(), DEFAULT_LIMITS.threshold),
});

/** Only the winner is a transaction, so a reviewer checks one change and a bisect limit keeps all of it or none. */
export const searchPass: FunctionPass<SearchLimits> = defineJudge(
  { name: "search", description: "Applies the cheapest sequence of its passes that it finds", options: LIMITS },
  (subject, pass) => {
    const { cost, nestedSteps, options: limits } = pass;
    const search = new BeamSearch({
      subject,
      limits,
      movesAfter: () => nestedSteps,
      sample: () => samplesOf(cost, subject),
      note: (message) => pass.remark(message),
    });
    const { baseline, best, edits } = finish(search.rounds(), (states) =>
      priceGroups(
        cost,
        states.map(({ sample }) => sample),
      ),
    );
    let present = baseline;
    const apply = (): string | undefined => {
      if (best === null) return noGainOver(baseline);
      applyAll(subject.context.tracker, edits);
      present = best.cost;
      return undefined;
    };
    const description = best === null ? pass.nestedText : sequenceText(best.moves);
    // The search has judged already, and a price may be slow to take again.
    pass.attempt(description, apply, { cost: () => present, threshold: Number.NEGATIVE_INFINITY });
  },
);
