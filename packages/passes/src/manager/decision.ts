// `pass.bestOf`. A decision is one transaction, whose body has the tracker try the candidates and apply the
// cheapest. The transaction then judges that one against the code as it was, like the body of any attempt.

import type { Context } from "sandbox-ir";
import { type CandidateReport, formatCost } from "./instrumentation.js";
import { type Meter, partsOf, type Reading, totalOf } from "./meters.js";
import type { Candidate, Decision } from "./pass.js";
import { locationOf, runOrGiveUp, type Site, type Transactions, type Trial } from "./transactions.js";

/** How a decision is named and judged. */
export type Terms = Omit<Trial, "body"> & { readonly meter: Meter };

type Candidates<Result> = Iterable<Candidate<Result> | (() => Result)>;

interface Tried<Result> {
  readonly name: string;
  /** What it returned, or the reason with which it gave up. */
  readonly result: Result | string;
  /** Absent if it gave up or changed nothing. */
  reading?: Reading;
}

export function decide<Result>(
  transactions: Transactions,
  site: Site,
  trial: Terms,
  candidates: Candidates<Result>,
): Decision<Exclude<Result, string>> {
  const { meter, at } = trial;
  const about = { pass: site.pass, function: site.function ?? at?.function ?? null, at, location: locationOf(at) };
  const tried: Tried<Result>[] = [];
  let reports: CandidateReport[] = [];
  const cheapest = (): CandidateReport | undefined => reports.find(({ best }) => best);

  const body = (): string | undefined => {
    const winner = applyCheapest(transactions.context, candidates, meter, tried);
    reports = tried.map((each, index) => ({ index, count: tried.length, best: index === winner, ...outcomeOf(each) }));
    for (const candidate of reports)
      transactions.remark({ ...about, kind: "note", message: describe(candidate, cheapest()), candidate });
    return winner === null ? (reports[0]?.refusal ?? "no plan") : undefined;
  };
  const ofWinner = (): Tried<Result> => tried[(cheapest() as CandidateReport).index];
  // The winner has been priced already, and a price may be slow to take.
  const read = (): Reading => ofWinner().reading as Reading;
  if (!transactions.attempt(site, { ...trial, body, meter: { start: () => meter.start(), read } }))
    return { best: null, candidates: reports };
  const { index, name, cost } = cheapest() as CandidateReport;
  const result = ofWinner().result as Exclude<Result, string>;
  return { best: { index, name, cost: cost as number, result }, candidates: reports };
}

/** Fills `tried`, and returns the index of the candidate that it applied. */
function applyCheapest<Result>(
  context: Context,
  candidates: Candidates<Result>,
  meter: Meter,
  tried: Tried<Result>[],
): number | null {
  let running: Candidate<Result> | null = null;
  function* bodies(): Generator<() => Result | string> {
    for (const given of candidates) {
      const candidate = candidateFrom(given, tried.length);
      yield () => {
        running = candidate;
        const result = runOrGiveUp(context, candidate.run.bind(candidate));
        tried.push({ name: candidate.name, result });
        return result;
      };
    }
  }
  const change = (): number => {
    // Any candidate beats this baseline. Whether the cheapest is kept is for the transaction to say.
    if (running === null) return Number.POSITIVE_INFINITY;
    const reading = meter.read();
    tried[tried.length - 1].reading = reading;
    const [before, after] = [totalOf(reading.before), totalOf(reading.after)];
    running.priced?.(after);
    return Number.isFinite(before) ? after - before : after;
  };
  return context.bestOf(bodies(), change, { guard: (result) => typeof result !== "string" }).best?.index ?? null;
}

function candidateFrom<Result>(given: Candidate<Result> | (() => Result), index: number): Candidate<Result> {
  if (typeof given === "function") return { name: given.name || `candidate ${index + 1}`, run: given };
  if (typeof given?.name === "string" && typeof given.run === "function") return given;
  throw new Error(`candidate ${index + 1} of bestOf must be a function, or an object such as { name, run }`);
}

function outcomeOf({ name, result, reading }: Tried<unknown>): Omit<CandidateReport, "index" | "count" | "best"> {
  if (reading === undefined) return { name, refusal: typeof result === "string" ? result : "nothing changed" };
  return { name, cost: totalOf(reading.after), parts: partsOf(reading.after) };
}

function describe({ name, cost, parts, refusal, best }: CandidateReport, cheapest?: CandidateReport): string {
  if (cost === undefined) return `plan '${name}' is refused: ${refusal}`;
  const shares = Object.entries(parts ?? {}).map(([part, share]) => `${part} ${formatCost(share)}`);
  const price = `plan '${name}' costs ${formatCost(cost)}${shares.length === 0 ? "" : ` (${shares.join(", ")})`}`;
  if (cheapest === undefined) return price;
  return `${price}, ${best ? "the least" : `and loses to '${cheapest.name}'`}`;
}
