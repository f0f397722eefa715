import { InvalidArgumentError } from "commander";

/** Makes the parser of a flag's whole number, which may be written as `1e9`. */
export function wholeNumber(least: number, most = Number.MAX_SAFE_INTEGER): (text: string) => number {
  return (text) => {
    const value = text.trim() === "" ? Number.NaN : Number(text);
    if (Number.isInteger(value) && value >= least && value <= most) return value;
    const range = most < Number.MAX_SAFE_INTEGER ? `from ${least} to ${most}` : `from ${least}`;
    throw new InvalidArgumentError(`Give a whole number ${range}.`);
  };
}
