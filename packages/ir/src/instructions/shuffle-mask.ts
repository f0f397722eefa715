/** Each entry picks a lane of two sources laid end to end, or is -1 for poison. */
type Mask = readonly number[];

/** Whether every lane that is not poison is the expected one. */
const follows = (mask: Mask, expected: (index: number) => number): boolean =>
  mask.every((lane, i) => lane < 0 || lane === expected(i));

/** The `start` for which every lane that is not poison is `start + step * index`, or null. */
function startOf(mask: Mask, step: number): number | null {
  const first = mask.findIndex((lane) => lane >= 0);
  const start = mask[first] - step * first;
  return first >= 0 && start >= 0 && follows(mask, (i) => start + step * i) ? start : null;
}

/** The mask relative to the only source that it reads, or null if it reads both or neither. */
function ofOneSource(mask: Mask, length: number): Mask | null {
  const readsFirst = mask.some((lane) => lane >= 0 && lane < length);
  const readsSecond = mask.some((lane) => lane >= length);
  return readsFirst === readsSecond ? null : mask.map((lane) => (lane < 0 ? lane : lane % length));
}

function oneSourceFollows(mask: Mask, length: number, expected: (index: number) => number): boolean {
  const lanes = ofOneSource(mask, length);
  return lanes !== null && follows(lanes, expected);
}

const readsBoth = (mask: Mask, length: number): boolean =>
  mask.some((lane) => lane >= length) && ofOneSource(mask, length) === null;

const isPowerOfTwo = (count: number): boolean => (count & (count - 1)) === 0;

/** What a `shufflevector` mask does. `length` is the number of lanes in each source. */
export const ShuffleMask = Object.freeze({
  /** The mask that gives the same result once the sources are exchanged. */
  commuted: (mask: Mask, length: number): number[] =>
    mask.map((lane) => (lane < 0 ? lane : (lane + length) % (2 * length))),

  isSingleSource: (mask: Mask, length: number): boolean => ofOneSource(mask, length) !== null,

  /** Whether each run of `length` entries is all poison, or reads every lane of the first source. */
  isOneUseSingleSource(mask: Mask, length: number): boolean {
    if (mask.length < length || mask.length % length !== 0) return false;
    return Array.from({ length: mask.length / length }, (_, i) => mask.slice(i * length, (i + 1) * length)).every(
      (run) =>
        run.every((lane) => lane < 0) || new Set(run.filter((lane) => lane >= 0 && lane < length)).size === length,
    );
  },

  isIdentity: (mask: Mask, length: number): boolean =>
    mask.length === length && oneSourceFollows(mask, length, (i) => i),

  /** One source, lengthened with poison. */
  isIdentityWithPadding: (mask: Mask, length: number): boolean =>
    mask.length > length && oneSourceFollows(mask, length, (i) => i),

  /** The first lanes of one source. */
  isIdentityWithExtract: (mask: Mask, length: number): boolean =>
    mask.length < length && oneSourceFollows(mask, length, (i) => i),

  isConcat: (mask: Mask, length: number): boolean => mask.length === 2 * length && startOf(mask, 1) === 0,

  /** Whether it reads both sources, and every lane stays where it is. */
  isSelect: (mask: Mask, length: number): boolean =>
    mask.length === length && readsBoth(mask, length) && mask.every((lane, i) => lane < 0 || lane % length === i),

  isReverse: (mask: Mask, length: number): boolean =>
    mask.length === length && length > 1 && oneSourceFollows(mask, length, (i) => length - 1 - i),

  isZeroEltSplat: (mask: Mask, length: number): boolean =>
    mask.length === length && oneSourceFollows(mask, length, () => 0),

  /** Whether it alternates between the even lanes of the two sources, or between the odd ones. */
  isTranspose: (mask: Mask, length: number): boolean =>
    mask.length === length &&
    length > 1 &&
    isPowerOfTwo(length) &&
    (mask[0] === 0 || mask[0] === 1) &&
    mask.every((lane, i) => lane === mask[0] + i + (i % 2) * (length - 1)),

  /** Where a run of `length` lanes starts in the first source. */
  getSpliceIndex(mask: Mask, length: number): number | null {
    const start = mask.length === length ? startOf(mask, 1) : null;
    return start !== null && start < length ? start : null;
  },

  /** Where a shorter run starts within one source. */
  getExtractSubvectorIndex(mask: Mask, length: number): number | null {
    const start = mask.length < length ? startOf(ofOneSource(mask, length) ?? [], 1) : null;
    return start !== null && start + mask.length <= length ? start : null;
  },

  /** Where the first `length` lanes of one source are put into the other, which otherwise stays in place. */
  getInsertSubvector(mask: Mask, length: number): { index: number; length: number } | null {
    if (mask.length < length || !readsBoth(mask, length)) return null;
    for (const offset of [length, 0]) {
      const isInserted = (lane: number): boolean => lane >= offset && lane < offset + length;
      if (!mask.every((lane, i) => lane < 0 || isInserted(lane) || lane % length === i)) continue;
      const index = mask.findIndex(isInserted);
      const run = mask.slice(index, mask.findLastIndex(isInserted) + 1);
      if (run.every((lane, i) => lane < 0 || (isInserted(lane) && lane === offset + i)))
        return { index, length: run.length };
    }
    return null;
  },

  /** How often each lane of the first source is repeated, as 2 in `0, 0, 1, 1`. */
  getReplicationFactor(mask: Mask, length: number): number | null {
    const factor = mask.length / length;
    return Number.isInteger(factor) && follows(mask, (i) => Math.floor(i / factor)) ? factor : null;
  },

  /** Where each of `factor` runs starts that it takes lanes from in turn, as 0 and 4 in `0, 4, 1, 5`. */
  getInterleaveStarts(mask: Mask, length: number, factor: number): number[] | null {
    const size = mask.length / factor;
    if (!Number.isInteger(size) || !isPowerOfTwo(size)) return null;
    const starts = Array.from({ length: factor }, (_, which) => {
      const run = mask.filter((_, i) => i % factor === which);
      return run.every((lane) => lane < 0) ? 0 : startOf(run, 1);
    });
    return starts.every((start): start is number => start !== null && start + size <= 2 * length) ? starts : null;
  },

  /** The first lane, if it takes one of every `factor`, as 1 in `1, 3, 5, 7`. */
  getDeinterleaveIndex(mask: Mask, factor: number): number | null {
    const start = mask.every((lane) => lane < 0) ? 0 : startOf(mask, factor);
    return start !== null && start < factor ? start : null;
  },

  /** The smallest groups, of `minLanes` doubled up to `maxLanes`, that it rotates left as little-endian integers. */
  getBitRotate(
    mask: Mask,
    laneBits: number,
    minLanes: number,
    maxLanes: number,
  ): { lanes: number; bits: number } | null {
    const first = mask.findIndex((lane) => lane >= 0);
    for (let lanes = Math.max(minLanes, 1); first >= 0 && lanes <= maxLanes && mask.length % lanes === 0; lanes *= 2) {
      const shift = (((first - mask[first]) % lanes) + lanes) % lanes;
      if (follows(mask, (i) => i - (i % lanes) + ((i + lanes - shift) % lanes)))
        return { lanes, bits: shift * laneBits };
    }
    return null;
  },
});
