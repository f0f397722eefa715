// Builds dist/: the bundles, their declarations and the playground.

import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { bundle, ROOT } from "./bundle.js";
import { buildSite } from "./site.js";

const dist = join(ROOT, "dist");
rmSync(dist, { recursive: true, force: true });
await bundle(dist);
await buildSite(join(dist, "playground"));
execFileSync(process.execPath, [join(ROOT, "node_modules/typescript/bin/tsc"), "-p", "tsconfig.build.json"], {
  cwd: ROOT,
  stdio: "inherit",
});
