import { FAST, flagNames, INBOUNDS, NUSW, OPTIONAL_FLAGS } from "../../instructions/flags.js";

const texts = new Map<number, string>([[0, ""]]);

/** The optional flags among some bits, each after a space. */
export function flagsText(bits: number): string {
  const flags = bits & OPTIONAL_FLAGS;
  let text = texts.get(flags);
  if (text === undefined) {
    const names = (flags & FAST) === FAST ? ["fast"] : flagNames((flags & INBOUNDS) === 0 ? flags : flags & ~NUSW);
    text = ` ${names.join(" ")}`;
    texts.set(flags, text);
  }
  return text;
}
