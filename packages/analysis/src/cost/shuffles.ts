// A shuffle is priced as the machine does it: one result register at a time.

export type ShuffleKind =
  | "broadcast"
  | "extract"
  | "reverse"
  | "local"
  | "permute"
  | "select"
  | "concat"
  | "interleave"
  | "local2"
  | "permute2";

/**
 * The machine shuffles that a mask needs. `inputLanes` is the length of each operand, and a register
 * holds `perRegister` lanes in groups of `perGroup`: crossing 128-bit groups costs more on some targets.
 */
export function shuffleKinds(
  mask: readonly number[],
  inputLanes: number,
  perRegister: number,
  perGroup: number,
): ShuffleKind[] {
  const registersPerInput = Math.ceil(inputLanes / perRegister);
  const kinds: ShuffleKind[] = [];
  const made = new Set<string>();
  for (let start = 0; start < mask.length; start += perRegister) {
    const part = mask.slice(start, start + perRegister);
    // A register that was built already, as in a wide broadcast, is used again.
    if (made.has(part.join())) continue;
    made.add(part.join());
    const picks = part.flatMap((index, to) => {
      if (index < 0) return [];
      const lane = index % inputLanes;
      const source = Math.floor(index / inputLanes) * registersPerInput + Math.floor(lane / perRegister);
      return { source, from: lane % perRegister, to };
    });
    const sources = new Set(picks.map(({ source }) => source)).size;
    const all = (test: (from: number, to: number) => boolean): boolean => picks.every(({ from, to }) => test(from, to));
    const inPlace = all((from, to) => from === to);
    if (sources <= 1 && inPlace) continue;
    const local = all((from, to) => Math.floor(from / perGroup) === Math.floor(to / perGroup));
    const [first] = picks;
    if (sources > 2) for (let i = 1; i < sources; i++) kinds.push(local ? "local2" : "permute2");
    else if (sources === 2) {
      const half = Math.min(perGroup, inputLanes) / 2;
      const zips = (high: number): boolean => all((from, to) => from % perGroup === ((to % perGroup) >> 1) + high);
      const alternates = picks.every(({ source, to }) => (source === first.source) === (to % 2 === first.to % 2));
      if (inPlace) kinds.push("select");
      else if (part.length === 2 * inputLanes && part.every((index, to) => index < 0 || index === to))
        kinds.push("concat");
      else if (local && alternates && (zips(0) || zips(half))) kinds.push("interleave");
      else kinds.push(local ? "local2" : "permute2");
    } else if (all((from) => from === first.from)) kinds.push("broadcast");
    else if (all((from, to) => from - to === first.from - first.to)) kinds.push("extract");
    else if (local && perGroup < perRegister) kinds.push("local");
    else kinds.push(all((from, to) => from + to === part.length - 1) ? "reverse" : "permute");
  }
  return kinds;
}
