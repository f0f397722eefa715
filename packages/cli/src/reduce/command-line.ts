// The flags that `opt` and `reduce` share, and how to spell them for a shell.

import type { Command, Option } from "commander";

const PASS_GROUPS = ["Passes:", "With -check-each:"];
/** Flags that only report, and levels such as `-O2`, which stand for a value of `-passes`. */
const LEFT_OUT = /^--(print-.*|json|allow-unknown|O.)$/;

/** Whether a flag of `opt` bears on what the passes do, or on whether they are found wrong. */
export function describesPasses({ long = "", helpGroupHeading = "" }: Option): boolean {
  return long === "--check-each" || (PASS_GROUPS.includes(helpGroupHeading) && !LEFT_OUT.test(long));
}

export const describesRun = (option: Option): boolean =>
  describesPasses(option) || option.helpGroupHeading === "Target:";

/** Quotes a word for a POSIX shell. */
export function quoted(word: string): string {
  return /^[\w@%+:,./-][\w@%+=:,./-]*$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

export const fileWord = (path: string): string => quoted(path.startsWith("-") ? `./${path}` : path);

/** Spells out some of the flags that the user gave. */
export function givenFlags(command: Command, isWanted: (option: Option) => boolean): string[] {
  return command.options.filter(isWanted).flatMap((option) => {
    const name = option.attributeName();
    if ((command.getOptionValueSource(name) ?? "default") === "default") return [];
    const flag = option.long?.slice(1) ?? "";
    const values: unknown[] = [command.getOptionValue(name)].flat();
    return option.required ? values.map((value) => `${flag}=${quoted(`${value}`)}`) : flag;
  });
}
