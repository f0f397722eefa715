#!/usr/bin/env node
// The command's entry. It is bundled as CommonJS, since Node's loader of ES modules takes a tenth of a small run.

import { needsWorker } from "./thread/choice.js";
import { runHere } from "./thread/run-here.js";

const args = process.argv.slice(2);
if (needsWorker(args)) require("./start-worker.cjs");
else runHere(args);
