// Finds the few items of a list that the test needs, as in adaptive group testing. A group that can go
// doubles the next one. A group that cannot holds a needed item, and a binary search finds the first
// without a test that only confirms it. So k needed items of n cost about k * log(n / k) tests, and a
// list that is all needed costs about one test for each item.

/** A list that gets shorter. */
export interface Shrinkable {
  readonly length: number;
  /** Removes a run of items if the test allows it, and tells whether it did. */
  tryWithout(start: number, count: number): Promise<boolean>;
}

/** Removes what it can from a list of which it is known that not all can go. */
export async function sweep(list: Shrinkable): Promise<void> {
  const { length: atFirst } = list;
  // The items before this index are needed.
  let needed = 0;
  let size = atFirst;
  while (needed < list.length) {
    size = Math.min(size, list.length - needed);
    if (needed > 0 && (await list.tryWithout(needed, size))) {
      size *= 2;
      continue;
    }
    while (size > 1 && needed < list.length) {
      const half = Math.floor(size / 2);
      size = (await list.tryWithout(needed, half)) ? size - half : half;
    }
    needed++;
    // One needed item is the commonest case. After that, the gaps so far predict the next.
    size = needed === 1 ? list.length : Math.max(1, Math.floor((atFirst - list.length) / needed));
  }
}
