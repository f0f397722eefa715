import { rmSync } from "node:fs";
import { join } from "node:path";
import { runInNewContext } from "node:vm";

/** Gives `use` an unused path in `folder`, and removes the file there afterwards, even after Ctrl+C. */
export function withTemporaryFile<Result>(folder: string, use: (path: string) => Result): Result {
  const path = join(folder, `.sandbox-ir-${crypto.randomUUID()}.tmp`);
  let interrupted = false;
  try {
    // Unless the program listens for SIGINT, the signal ends it at once. `breakOnSigint` makes it an exception.
    const breakOnSigint = process.listenerCount("SIGINT") === 0;
    return runInNewContext("use(path)", { use, path }, { breakOnSigint, displayErrors: false });
  } catch (error) {
    interrupted = (error as NodeJS.ErrnoException).code === "ERR_SCRIPT_EXECUTION_INTERRUPTED";
    throw error;
  } finally {
    rmSync(path, { force: true });
    if (interrupted) process.kill(process.pid, "SIGINT");
  }
}
