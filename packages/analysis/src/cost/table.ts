import type { CostTable } from "./cost-data.js";

type ByTypes = Map<string, number | null>;

/** A table of a cost model. It remembers its answers, since joining the parts of a key is slower than three look-ups. */
export class Table {
  private readonly entries: ReadonlyMap<string, number | null>;
  private readonly answers = new Map<string, Map<string | null, ByTypes>>();

  constructor(entries: CostTable) {
    this.entries = new Map(Object.entries(entries));
  }

  /** The entry with exactly this key. */
  get(key: string): number | null | undefined {
    return this.entries.get(key);
  }

  /** The most specific entry: with the variant and the types, with the variant, with the types, or bare. */
  lookUp(operation: string, variant: string | null, types: string): number | null {
    const known = this.answers.get(operation)?.get(variant)?.get(types);
    if (known !== undefined) return known;
    const stems = variant === null ? [operation] : [`${operation}.${variant}`, operation];
    const key = stems.flatMap((stem) => [`${stem}.${types}`, stem]).find((each) => this.entries.has(each));
    const answer = key === undefined ? null : (this.entries.get(key) ?? null);
    const byVariant = this.answers.get(operation) ?? new Map<string | null, ByTypes>();
    byVariant.set(variant, (byVariant.get(variant) ?? new Map()).set(types, answer));
    this.answers.set(operation, byVariant);
    return answer;
  }
}
