#!/usr/bin/env node
// Picks the form of the command that suits a call. scripts/bundle.ts names these files.

import { createRequire } from "node:module";
import { isPlain, needsWorker } from "./thread/choice.js";

const args = process.argv.slice(2);
const load = (name: string): Promise<unknown> => import(new URL(name, import.meta.url).href);

// Sources run through a loader, which a worker would not inherit.
if (import.meta.url.endsWith(".ts")) load("program.ts");
else if (needsWorker(args)) load("start-worker.js");
else if (isPlain(args)) createRequire(import.meta.url)("./plain.cjs");
else load("program.js");
