#!/usr/bin/env node
import { needsWorker } from "./thread/choice.js";

// Sources run through a loader, which a worker would not inherit.
const isBuilt = import.meta.url.endsWith(".js");
if (isBuilt && needsWorker(process.argv.slice(2))) {
  import("./thread/start.js").then(({ startWorker }) => startWorker(new URL("worker.js", import.meta.url)));
} else import("./program.js");
