const PAGE_BITS = 10;
const PAGE_MASK = (1 << PAGE_BITS) - 1;

/** Maps the ids of nodes and metadata to counts. It is several times faster than a `Map`, and small when sparse. */
export class IdTable {
  /** Each holds its counts plus one, so that a new page is empty. */
  private readonly pages: (Int32Array | undefined)[] = [];

  /** The count of an id, or -1. */
  get(id: number): number {
    const index = id >>> PAGE_BITS;
    const page = index < this.pages.length ? this.pages[index] : undefined;
    return page === undefined ? -1 : page[id & PAGE_MASK] - 1;
  }

  set(id: number, count: number): void {
    const { pages } = this;
    const index = id >>> PAGE_BITS;
    if (index >= pages.length) pages.length = index + 1;
    pages[index] ??= new Int32Array(PAGE_MASK + 1);
    pages[index][id & PAGE_MASK] = count + 1;
  }

  /** Uses the table as a set, and tells whether the id is new. */
  add(id: number): boolean {
    if (this.get(id) >= 0) return false;
    this.set(id, 0);
    return true;
  }
}
