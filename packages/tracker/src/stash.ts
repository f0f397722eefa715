/** Changes that were reverted and kept. They can be redone, any number of times, in the state that they found. */
export class Stash {
  /** @internal */
  constructor(
    /** @internal */ readonly owner: object,
    /** @internal Triples of kind, target and the state to give it, oldest first. */
    readonly entries: readonly unknown[],
    /** The version of the model that the changes apply to. */
    readonly from: number,
    /** The version that they lead to. */
    readonly to: number,
  ) {}

  get isEmpty(): boolean {
    return this.from === this.to;
  }
}
