/** An input on which the target does something that the source cannot. Values are written as in IR. */
export interface Counterexample {
  readonly arguments: readonly { readonly name: string; readonly value: string }[];
  /** What memory holds, and how large it is, as far as that matters. Bytes that are not listed are zero. */
  readonly memory: readonly string[];
  /** What the calls to unknown functions return. Those that are not listed return zero. */
  readonly calls: readonly string[];
  /** What each side does on this input. */
  readonly source: string;
  readonly target: string;
}

/** Whether a target refines a source. */
export type Verdict =
  /** It does, for all inputs. */
  | { readonly verdict: "proved" }
  | {
      readonly verdict: "tested";
      /** The number of different inputs on which the source was defined, and the target agreed. */
      readonly inputs: number;
      /** Every value of the arguments was tried, poison included, and nothing else was read. */
      readonly exhaustive: boolean;
      /** Why there is no proof, if one was asked for. */
      readonly reason?: string;
    }
  | { readonly verdict: "wrong"; readonly reason: string; readonly counterexample: Counterexample }
  | { readonly verdict: "unknown"; readonly reason: string };

/** The verdict's word and what it rests on. A counterexample takes several lines. */
export function formatVerdict(result: Verdict): string {
  switch (result.verdict) {
    case "proved":
      return "proved";
    case "tested": {
      const count = `${result.inputs} ${result.inputs === 1 ? "input" : "inputs"}`;
      const tested = `tested on ${count}${result.exhaustive ? " (exhaustive)" : ""}`;
      return result.reason === undefined ? tested : `${tested}; not proved: ${result.reason}`;
    }
    case "unknown":
      return `unknown: ${result.reason}`;
    case "wrong": {
      const { arguments: args, memory, calls, source, target } = result.counterexample;
      const input = [...args.map(({ name, value }) => `${name} = ${value}`), ...memory, ...calls];
      return [`wrong: ${result.reason}`, ...input, `source: ${source}`, `target: ${target}`].join("\n  ");
    }
  }
}
