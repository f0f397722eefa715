/** The index of the last of some ascending numbers that is at most `limit`, or -1. */
export function lastAtMost<Key extends number | bigint>(sorted: readonly Key[], limit: Key): number {
  let low = -1;
  for (let high = sorted.length; high - low > 1; ) {
    const middle = (low + high) >> 1;
    if (sorted[middle] <= limit) low = middle;
    else high = middle;
  }
  return low;
}
