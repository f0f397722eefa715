// Builds dist/: the bundles and their declarations.

import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { bundle, ROOT } from "./bundle.js";

const dist = join(ROOT, "dist");
rmSync(dist, { recursive: true, force: true });
await bundle(dist);
execFileSync(process.execPath, [join(ROOT, "node_modules/typescript/bin/tsc"), "-p", "tsconfig.build.json"], {
  cwd: ROOT,
  stdio: "inherit",
});
