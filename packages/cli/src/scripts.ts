// The parts of the command that the build compiles in advance. Any other call runs the modules, as a
// plug-in must: it imports the library, and has to meet the same classes in the command.

export interface CommandScript {
  readonly name: string;
  /** Those of the modules that are loaded on demand that it holds. */
  readonly modules: readonly string[];
  /** The flags that need no other module. */
  readonly flags: readonly string[];
}

const TEXT: CommandScript = {
  name: "text",
  modules: ["./commands/opt.js", "./commands/verify.js"],
  flags: ["o", "S", "disable-output", "disable-verify", "max-input-size", "via-llvm"],
};

const PASSES: CommandScript = {
  name: "passes",
  modules: [...TEXT.modules, "../opt/plan.js", "../opt/run.js"],
  flags: [...TEXT.flags, "p", "passes", "cost-model", "pass-remarks", "stats", "time-passes", "verify-each"],
};

export const SCRIPTS = [TEXT, PASSES];

/** The smallest script that can serve a call. */
export function scriptFor([command, ...args]: readonly string[]): CommandScript | undefined {
  if (command !== "opt" && command !== "verify") return undefined;
  const given = args.filter((arg) => arg.startsWith("-") && arg !== "-").map((arg) => arg.replace(/^--?|=.*/gs, ""));
  return SCRIPTS.find(({ flags }) => given.every((flag) => flags.includes(flag)));
}
