// LLVM's programs spell long flags with one dash, and commander with two.

import type { Command } from "commander";

// The values that LLVM's switches take.
const ON = /^(1|true)$/i;
const OFF = /^(0|false)$/i;

/** Rewrites `-passes=x` as `--passes x`. The values of flags stay as they are. */
export function toDoubleDash(args: readonly string[], command: Command): string[] {
  const result: string[] = [];
  for (let i = 0; i < args.length; i++) {
    if (args[i] === "--") return [...result, ...args.slice(i)];
    const [, name, value] = /^--?([a-zA-Z][\w-]*)(?:=(.*))?$/s.exec(args[i]) ?? [];
    if (name === undefined) {
      result.push(args[i]);
      continue;
    }
    const flag = name.length === 1 ? `-${name}` : `--${name}`;
    const option = command.options.find(({ short, long }) => flag === short || flag === long);
    // Without its value, an unknown flag gets a suggestion.
    if (option === undefined) result.push(flag);
    else if (option.required) {
      result.push(flag);
      if (value !== undefined) result.push(value);
      else if (i + 1 < args.length) result.push(args[++i]);
    }
    // The `=` keeps `-pass-remarks x.ll` from taking the file for its pattern.
    else if (option.optional) result.push(`${flag}=${value ?? ""}`);
    else if (value === undefined || ON.test(value)) result.push(flag);
    else if (!OFF.test(value)) result.push(`--${name}=${value}`);
  }
  return result;
}

/** Spells the flags in commander's help and messages with one dash. */
export function toSingleDash(text: string): string {
  return text.replace(/(?<=^|[\s'])--(?=[a-zA-Z])/g, "-");
}

/** Spells `--passes <pipeline>` as `-passes=<pipeline>`. */
export function toHelpTerm(flags: string): string {
  return toSingleDash(flags).replace(/(-[\w-]{2,}) ([<[])/, "$1=$2");
}
