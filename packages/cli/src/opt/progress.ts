import type { Instrumentation } from "sandbox-ir/passes";
import { showStatus } from "../terminal.js";

const QUIET_MILLISECONDS = 500;
const REFRESH_MILLISECONDS = 100;

/** A status line, for runs long enough to need one. */
export function progressLine(): Instrumentation {
  let due = performance.now() + QUIET_MILLISECONDS;
  return {
    progress(fraction, run) {
      if (performance.now() < due) return;
      due = performance.now() + REFRESH_MILLISECONDS;
      showStatus(`[${String(Math.floor(fraction * 100)).padStart(3)}%] ${run.pass} ${run.function?.ref ?? ""}`);
    },
  };
}
