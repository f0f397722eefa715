import { spawnSync } from "node:child_process";
import { parseModule } from "sandbox-ir";
import { findTool } from "sandbox-ir/llvm";
import { loopInfo, scalarEvolution } from "sandbox-ir/passes";

export interface CountComparison {
  readonly loops: number;
  /** How many loops have an exact backedge-taken count. */
  readonly theirs: number;
  readonly ours: number;
  readonly missed: string[];
  readonly contradictions: string[];
}

const THEIR_COUNT = /^Loop (.+?): (?:<multiple exits> )?backedge-taken count is (.+)$/gm;

/** Our backedge-taken counts beside those of opt. Null if opt refuses the module. */
export function compareCounts(input: Uint8Array | string): CountComparison | null {
  const args = ["-passes=print<scalar-evolution>", "-scalar-evolution-classify-expressions=0", "-disable-output"];
  const { status, stderr } = spawnSync(findTool("opt").path, args, { input, encoding: "utf8", maxBuffer: 2 ** 28 });
  if (status !== 0) return null;
  const sections = stderr.split("Determining loop execution counts for: ").slice(1);
  const reports = new Map(sections.map((section) => [section.slice(0, section.indexOf("\n")), section]));
  const found = { loops: 0, theirs: 0, ours: 0, missed: [] as string[], contradictions: [] as string[] };
  for (const fn of parseModule(input, { onWarning() {} }).functions) {
    const report = reports.get(fn.ref);
    if (report === undefined) continue;
    const counts = new Map([...report.matchAll(THEIR_COUNT)].map(([, header, count]) => [header, count]));
    for (const loop of loopInfo(fn).loops) {
      const [ours, theirs] = [scalarEvolution(fn).backedgeTakenCount(loop), counts.get(loop.header.ref)];
      found.loops++;
      found.ours += Number(ours !== null);
      if (theirs === undefined) continue;
      found.theirs++;
      const place = `${fn.ref}, ${loop.header.ref}`;
      const [, bits, constant] = /^i(\d+) (-?\d+)$/.exec(theirs) ?? [];
      if (ours === null) found.missed.push(`${place}: opt says ${theirs}`);
      else if (
        bits &&
        ours.constant !== null &&
        ours.unsignedConstant !== BigInt.asUintN(Number(bits), BigInt(constant))
      ) {
        found.contradictions.push(`${place}: ${ours}, but opt says ${theirs}`);
      }
    }
  }
  return found;
}
