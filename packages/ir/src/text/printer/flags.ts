import { FAST, flagNames, INBOUNDS, NUSW, OPTIONAL_FLAGS } from "../../instructions/flags.js";

const texts = new Map<number, string>([[0, ""]]);

/** The optional flags among some bits, each after a space. */
export function flagsText(bits: number): string {
  const flags = bits & OPTIONAL_FLAGS;
  let text = texts.get(flags);
  if (text === undefined) {
    const shown = (flags & INBOUNDS) === 0 ? flags : flags & ~NUSW;
    const names = (shown & FAST) === FAST ? ["fast", ...flagNames(shown & ~FAST)] : flagNames(shown);
    text = ` ${names.join(" ")}`;
    texts.set(flags, text);
  }
  return text;
}
