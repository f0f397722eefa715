// A stack of (kind, target, state) triples in small flat pages. A page is new when it is filled, so
// V8 skips its write barrier, and is dropped when it is emptied, so the log keeps little alive.

/** The slots of one entry. */
export const SLOTS = 3;
const PAGE = 384;
/** A copy has no holes to check for. */
const BLANK: readonly unknown[] = Array.from({ length: PAGE }, () => undefined);

export class Log {
  /** The top page, of which the first `used` slots are live. */
  page: unknown[] = BLANK.slice();
  used = 0;
  private readonly full: unknown[][] = [];
  /** Saves an allocation each time that a small attempt crosses the end of a page. */
  private spare: unknown[] | null = null;

  /** In slots. */
  get length(): number {
    return this.full.length * PAGE + this.used;
  }

  push(kind: unknown, target: unknown, state: unknown): void {
    if (this.used === PAGE) this.addPage();
    const { page, used } = this;
    page[used + 2] = state;
    page[used + 1] = target;
    page[used] = kind;
    this.used = used + SLOTS;
  }

  /** Where in the top page the slots from a position on start. */
  startOf(position: number): number {
    return Math.max(0, position - this.full.length * PAGE);
  }

  /** Drops the slots of the top page from `start` on, and the page itself if `position` lies before it. */
  cut(start: number, position: number): void {
    this.used = start;
    if (this.length > position) this.dropPage();
  }

  /** A flat copy of the slots from a position on. */
  slice(from: number): unknown[] {
    const pages = [...this.full.slice(Math.floor(from / PAGE)), this.page];
    const slots = new Array<unknown>(this.length - from);
    for (let i = 0, at = from % PAGE; i < slots.length; i++, at++) slots[i] = pages[Math.floor(at / PAGE)][at % PAGE];
    return slots;
  }

  clear(): void {
    this.page.fill(undefined, 0, this.full.length === 0 ? this.used : PAGE);
    this.used = 0;
    this.full.length = 0;
    this.spare = null;
  }

  private addPage(): void {
    this.full.push(this.page);
    this.page = this.spare ?? BLANK.slice();
    this.spare = null;
    this.used = 0;
  }

  private dropPage(): void {
    this.spare = this.page;
    this.page = this.full.pop() as unknown[];
    this.used = PAGE;
  }
}
