/** An input on which the target does something that the source cannot. Values are written as in IR, but floats in decimal. */
export interface Counterexample {
  readonly arguments: readonly { readonly name: string; readonly value: string }[];
  /** The memory that was read, and how large it is if that matters. */
  readonly memory: readonly string[];
  /** What the calls to unknown functions return. Those that are not listed return zero. */
  readonly calls: readonly string[];
  /** What each side does on this input. */
  readonly source: string;
  readonly target: string;
}

/** The inputs from the entry that could not be compared. Those on which the source is undefined do not count. */
export interface Skipped {
  /** The source did not finish within its limits. */
  readonly tooLong: number;
  /** The source reached something that is not modelled. */
  readonly unsupported: number;
}

/** Whether a target refines a source. */
export type Verdict =
  /** It does, for all inputs. */
  | { readonly verdict: "proved" }
  /** They agreed on every input compared, and those inputs ran all the code that differs. */
  | {
      readonly verdict: "tested";
      /** The number of different inputs on which the source was defined, and the target agreed. */
      readonly inputs: number;
      /** Every value of the arguments was tried, poison included, and nothing else was read. */
      readonly exhaustive: boolean;
      /** The number of regions that were tested on their own, if any. `inputs` includes theirs. */
      readonly regions?: number;
      readonly skipped?: Skipped;
      /** Why there is no proof, if one was asked for. */
      readonly reason?: string;
    }
  | { readonly verdict: "wrong"; readonly reason: string; readonly counterexample: Counterexample }
  | {
      readonly verdict: "unknown";
      readonly reason: string;
      /** If only coverage is lacking: the number of inputs from the entry that were compared, all of which agreed. */
      readonly inputs?: number;
      /** The changed code that no input ran, such as `%loop in the target`. */
      readonly unreached?: readonly string[];
      readonly skipped?: Skipped;
    };

const SHOWN_UNREACHED = 6;

const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;

function skippedText(skipped: Skipped | undefined): string[] {
  if (skipped === undefined) return [];
  const parts = [];
  if (skipped.tooLong > 0) parts.push(`${counted(skipped.tooLong, "input")} as too long`);
  if (skipped.unsupported > 0) parts.push(`${counted(skipped.unsupported, "input")} as not modelled`);
  return [`skipped ${parts.join(" and ")}`];
}

function unreachedText(unreached: readonly string[] = []): string[] {
  const shown = unreached.slice(0, SHOWN_UNREACHED).map((place) => `not reached: ${place}`);
  return unreached.length > SHOWN_UNREACHED ? [...shown, `and ${unreached.length - SHOWN_UNREACHED} more`] : shown;
}

/** The verdict's word and what it rests on. A counterexample takes several lines. */
export function formatVerdict(result: Verdict): string {
  switch (result.verdict) {
    case "proved":
      return "proved";
    case "tested": {
      const { inputs, exhaustive, regions, skipped, reason } = result;
      let tested = inputs === 0 ? "tested: no code differs" : `tested on ${counted(inputs, "input")}`;
      if (exhaustive) tested += " (exhaustive)";
      if (regions !== undefined) tested += `, with ${counted(regions, "region")} run alone`;
      return [tested, ...skippedText(skipped), ...(reason === undefined ? [] : [`not proved: ${reason}`])].join("; ");
    }
    case "unknown":
      return [`unknown: ${result.reason}`, ...unreachedText(result.unreached), ...skippedText(result.skipped)].join(
        "\n  ",
      );
    case "wrong": {
      const { arguments: args, memory, calls, source, target } = result.counterexample;
      const input = [...args.map(({ name, value }) => `${name} = ${value}`), ...memory, ...calls];
      return [`wrong: ${result.reason}`, ...input, `source: ${source}`, `target: ${target}`].join("\n  ");
    }
  }
}
