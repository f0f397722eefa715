import type { Pass } from "../manager/pass.js";
import { bottomUpVec, packReuse, seedCollection } from "./slp/region-passes.js";
import { createVectorizer } from "./slp/search.js";

export const VECTORIZE_PASSES: readonly Pass[] = [createVectorizer(), seedCollection, bottomUpVec, packReuse];
