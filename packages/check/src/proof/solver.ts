// Z3, loaded on first use and spoken to in SMT-LIB.

export type Answer = "sat" | "unsat" | "unknown";

/** Sends commands, and gives what they print. */
type Send = (commands: string) => Promise<string>;

export class Solver {
  constructor(private readonly send: Send) {}

  /** Starts afresh with `script`. */
  async check(script: string, milliseconds: number): Promise<Answer> {
    const reply = await this.send(
      `(reset)\n(set-option :timeout ${Math.max(1, Math.ceil(milliseconds))})\n${script}\n(check-sat)`,
    );
    // Z3 skips a command that it refuses, so its answer would be about an incomplete query.
    if (/\(error "line/.test(reply) && !/canceled|timeout|memory/.test(reply))
      throw new Error(`the solver refused a query: ${reply.trim()}`);
    const answer = reply.trim();
    return answer === "sat" || answer === "unsat" ? answer : "unknown";
  }

  /** The values of bit-vector and Boolean terms in the last model. */
  async values(terms: readonly string[]): Promise<bigint[]> {
    if (terms.length === 0) return [];
    const reply = await this.send(terms.map((term) => `(eval ${term} :completion true)`).join("\n"));
    return reply
      .trim()
      .split("\n")
      .map((text) => (text.startsWith("#") ? BigInt(text.replace("#", "0")) : BigInt(text === "true")));
  }
}

/** The part of Z3's WebAssembly module that `evaluate` needs. */
interface Runtime {
  readonly HEAPU8: Uint8Array;
  _malloc(size: number): number;
  _free(address: number): void;
  _async_Z3_eval_smtlib2_string: unknown;
  async_call(entry: unknown, ...args: unknown[]): Promise<string>;
}

/** The package's own `eval_smtlib2_string` leaves the text on a stack that is reused while its thread still reads it. */
async function evaluate(runtime: Runtime, context: unknown, commands: string): Promise<string> {
  const bytes = new TextEncoder().encode(`${commands}\0`);
  const address = runtime._malloc(bytes.length);
  runtime.HEAPU8.set(bytes, address);
  try {
    return await runtime.async_call(runtime._async_Z3_eval_smtlib2_string, context, address);
  } finally {
    runtime._free(address);
  }
}

type Z3Package = typeof import("z3-solver");

async function importZ3(): Promise<Z3Package> {
  // On Node the package finds its WebAssembly beside its own file, so a bundler must leave it there, and none
  // follows a computed name. In a browser only a bundler can resolve the name.
  if (Reflect.get(globalThis, "process")?.versions?.node !== undefined) return import(["z3", "solver"].join("-"));
  // The `catch` tells a bundler that the package may be missing.
  return import("z3-solver").catch((error) => Promise.reject(error));
}

/** The solver could not be started. The message says why. */
export class NoSolver extends Error {}

async function startZ3(): ReturnType<Z3Package["init"]> {
  try {
    return await (await importZ3()).init();
  } catch (error) {
    const { code, message } = error as Error & { code?: string };
    const isMissing = code?.endsWith("MODULE_NOT_FOUND");
    throw new NoSolver(
      isMissing
        ? "the solver is not installed; install it with `npm install z3-solver`"
        : `the solver cannot be loaded: ${message.split("\n")[0]}`,
    );
  }
}

let starting: ReturnType<typeof startZ3> | undefined;
let queue: Promise<unknown> = Promise.resolve();

/** Runs `task` alone, since Z3 takes one call at a time. Throws `NoSolver` if the package cannot be loaded. */
export function withSolver<Result>(task: (solver: Solver) => Promise<Result>): Promise<Result> {
  const result = queue.then(async () => {
    starting ??= startZ3();
    const { Z3, em } = await starting;
    const config = Z3.mk_config();
    const context = Z3.mk_context(config);
    Z3.del_config(config);
    try {
      return await task(new Solver((commands) => evaluate(em, context, commands)));
    } finally {
      Z3.del_context(context);
    }
  });
  queue = result.catch(() => {});
  return result;
}
