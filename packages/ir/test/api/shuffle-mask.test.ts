import { ShuffleMask } from "sandbox-ir";
import { expect, test } from "vitest";

// Each row has a query, its further arguments, and masks with their answers. `_` is poison.
test.each([
  ["commuted", [2], { "0 3 _": [2, 1, -1] }],
  ["isSingleSource", [2], { "3 2": true, "0 2": false, "_ _": false, "0 1 0": true }],
  ["isOneUseSingleSource", [2], { "1 0 _ _": true, "1 1": false, "0 _": false, "0 1 0": false }],
  ["isIdentity", [3], { "0 _ 2": true, "3 4 5": true, "0 4 2": false, "0 1": false }],
  ["isIdentityWithPadding", [2], { "2 3 _": true, "0 1 2": false, "0 1 0": false, "_ _ 2": false }],
  ["isIdentityWithExtract", [3], { "3 4": true, "1 2": false, "0 1 2": false }],
  ["isConcat", [2], { "0 1 _ 3": true, "2 3 0 1": false }],
  ["isSelect", [3], { "0 4 _": true, "0 1 2": false, "1 4 2": false }],
  ["isReverse", [3], { "5 _ 3": true, "2 4 0": false }],
  ["isZeroEltSplat", [3], { "3 _ 3": true, "0 3 0": false, "1 1 1": false }],
  ["isTranspose", [4], { "0 4 2 6": true, "1 5 3 7": true, "0 4 1 5": false, "0 4 _ 6": false }],
  ["getSpliceIndex", [4], { "_ 2 3 4": 1, "4 5 6 7": null, "_ 0 1 2": null }],
  ["getExtractSubvectorIndex", [4], { "6 7": 2, "_ 2": 1, "3 4": null, "3 _": null }],
  [
    "getInsertSubvector",
    [4],
    { "0 4 5 3": { index: 1, length: 2 }, "4 5 0 7": { index: 2, length: 1 }, "0 5 6 3": null },
  ],
  ["getReplicationFactor", [2], { "0 0 _ 1 1 1": 3, "0 1 0 1": null }],
  ["getInterleaveStarts", [4, 2], { "0 4 1 5": [0, 4], "_ 6 3 _": [2, 6], "0 7 1 _": null, "0 4 2 6": null }],
  ["getDeinterleaveIndex", [2], { "1 _ 5 7": 1, "2 4 6": null }],
  ["getBitRotate", [8, 2, 8], { "1 0 3 2": { lanes: 2, bits: 8 }, "1 2 3 0": { lanes: 4, bits: 24 }, "0 2 1 3": null }],
])("%s", (query, args, answers) => {
  for (const [text, answer] of Object.entries(answers)) {
    const mask = text.split(" ").map((lane) => (lane === "_" ? -1 : Number(lane)));
    expect(ShuffleMask[query](mask, ...args), text).toEqual(answer);
  }
});
