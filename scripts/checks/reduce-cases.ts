// Tests of the kinds that people write for llvm-reduce. `$1` is the candidate, and LLVM's programs go by `$OPT` and `$LLC`.

export interface ReduceCase {
  readonly name: string;
  /** In the corpus's folder `real`. */
  readonly file: string;
  readonly script: string;
}

const hasAll = (...patterns: string[]): string => patterns.map((pattern) => `grep -qE '${pattern}' "$1"`).join(" && ");

export const REDUCE_CASES: readonly ReduceCase[] = [
  {
    name: "an invoke and a debug record",
    file: "coroutines.O2g.ll",
    script: hasAll(" invoke ", "#dbg_value"),
  },
  {
    name: "three instructions",
    file: "stb_truetype.O2.ll",
    script: hasAll("= sdiv ", "= fptoui ", "= fneg "),
  },
  {
    name: "a call with its location",
    file: "xxhash.O2g.ll",
    script: hasAll("call .*@llvm.bswap.i64.*!dbg"),
  },
  {
    name: "a switch and a remainder",
    file: "stb_sprintf.O2g.ll",
    script: hasAll("^  switch ", "= urem "),
  },
  {
    name: "two atomics",
    file: "rust.O2.ll",
    script: hasAll("= cmpxchg ", "= atomicrmw sub .* release"),
  },
  {
    name: "loops three deep",
    file: "stb_image_write.O2.ll",
    script: `"$OPT" -passes='print<loops>' -disable-output "$1" 2>&1 | grep -q 'Loop at depth 3'`,
  },
  {
    name: "llc selects a division",
    file: "stb_sprintf.O2.ll",
    script: `"$LLC" -O1 "$1" -o - | grep -q divsd`,
  },
  {
    name: "instcombine makes a minimum",
    file: "stb_image_write.O0.ll",
    script: `sed 's/ optnone//' "$1" | "$OPT" -passes=sroa,simplifycfg,instcombine -S | grep -q 'call .*@llvm.smin'`,
  },
  {
    name: "llc selects two vector operations",
    file: "eigen.O2.ll",
    script: `"$LLC" -O2 "$1" -o "$1.s" && grep -q mulpd "$1.s" && grep -q addpd "$1.s"; s=$?; rm -f "$1.s"; exit $s`,
  },
  {
    name: "a counted loop with locations",
    file: "stb_image_write.O2g.ll",
    script: `${hasAll("^  br .*!dbg")} && "$OPT" -passes='print<scalar-evolution>' -disable-output "$1" 2>&1 |
      grep -q 'backedge-taken count is .*%'`,
  },
];
