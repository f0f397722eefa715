import type { Pass } from "../manager/pass.js";
import { bottomUpVec, packReuse, seedCollection } from "./region-passes.js";
import { createVectorizer } from "./search.js";

export const VECTORIZE_PASSES: readonly Pass[] = [createVectorizer(), seedCollection, bottomUpVec, packReuse];
