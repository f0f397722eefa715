const PAGE_BITS = 12;
const PAGE_MASK = (1 << PAGE_BITS) - 1;

/** A set of the ids of nodes and metadata. It is several times faster than a `Set`, and small when sparse. */
export class IdSet {
  private readonly pages: (Uint8Array | undefined)[] = [];

  /** Whether the id is new. */
  add(id: number): boolean {
    const index = id >>> PAGE_BITS;
    while (this.pages.length <= index) this.pages.push(undefined);
    this.pages[index] ??= new Uint8Array(PAGE_MASK + 1);
    const page = this.pages[index];
    if (page[id & PAGE_MASK] !== 0) return false;
    page[id & PAGE_MASK] = 1;
    return true;
  }
}
