import {
  accessSync,
  chmodSync,
  constants,
  lstatSync,
  readlinkSync,
  realpathSync,
  renameSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, isAbsolute, join, sep } from "node:path";
import { withTemporaryFile } from "./temporary.js";

/** The real path of the file that writing to `path` reaches. The file need not exist, but its folder must. */
export function followLinks(path: string): string {
  if (statSync(path, { throwIfNoEntry: false }) !== undefined) return realpathSync.native(path);
  const folder = realpathSync.native(dirname(path));
  if (lstatSync(path, { throwIfNoEntry: false }) === undefined) return join(folder, basename(path));
  const target = readlinkSync(path);
  // `join` would cancel a `..` against a link before it.
  return followLinks(isAbsolute(target) ? target : folder + sep + target);
}

/** Writes beside the file and renames, so that no one sees half of it. */
export function replaceFile(path: string, contents: string | Uint8Array): void {
  const old = statSync(path, { throwIfNoEntry: false });
  // Only a regular file can be replaced. The system writes to a device or a pipe, and refuses a folder.
  if (old === undefined ? path.endsWith(sep) : !old.isFile()) {
    writeFileSync(path, contents);
    return;
  }
  const target = followLinks(path);
  if (old !== undefined) accessSync(target, constants.W_OK);
  withTemporaryFile(dirname(target), (draft) => {
    writeFileSync(draft, contents, { flag: "wx", mode: old?.mode });
    // The umask has narrowed the mode.
    if (old !== undefined) chmodSync(draft, old.mode);
    renameSync(draft, target);
  });
}
