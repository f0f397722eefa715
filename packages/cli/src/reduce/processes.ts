// Ends what a script has started. The script leads a session and a process group of its own.

import { spawnSync } from "node:child_process";

export function endGroup(leader: number | undefined): void {
  try {
    if (leader !== undefined) process.kill(-leader, "SIGKILL");
  } catch (error) {
    // It has ended by itself. For a group that holds only zombies, macOS says EPERM.
    const { code } = error as NodeJS.ErrnoException;
    if (code !== "ESRCH" && code !== "EPERM") throw error;
  }
}

/** Also ends the groups of a running script's descendants: `timeout`, which many scripts use, makes one of its own. */
export function endTree(leader: number | undefined): void {
  if (leader === undefined) return;
  const { stdout } = spawnSync("ps", ["-A", "-o", "pid=", "-o", "ppid=", "-o", "pgid="], { encoding: "utf8" });
  const rows = (stdout ?? "").split("\n").map((line) => line.trim().split(/\s+/).map(Number));
  const descendants = new Set([leader]);
  const groups = new Set([leader]);
  for (const ancestor of descendants) {
    for (const [pid, , group] of rows.filter(([, parent]) => parent === ancestor)) {
      descendants.add(pid);
      groups.add(group);
    }
  }
  for (const group of groups) endGroup(group);
}
