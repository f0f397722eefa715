import { appendAsm, type InlineAsmBlock } from "../../core/payloads.js";
import { ADDITIONS } from "../../versions/additions.js";
import { NEWLINE } from "../characters.js";
import type { Parser } from "./parser.js";
import * as T from "./tokens.js";

const PROPERTIES = { target_features: "targetFeatures", target_cpu: "targetCPU" } as const;

// 'asm' ('(' (name ':' string) separated by commas ')')? string+
export function parseModuleAsm(p: Parser, blocks: InlineAsmBlock[]): void {
  p.expectWord("asm");
  const block = { targetFeatures: "", targetCPU: "" };
  if (p.eat(T.LPAREN)) {
    p.uses(ADDITIONS.asmProperties, p.previousStart);
    p.list(T.RPAREN, () => {
      const name = p.eatPrefix(Object.keys(PROPERTIES) as (keyof typeof PROPERTIES)[]);
      block[PROPERTIES[name ?? p.expected("'target_features:' or 'target_cpu:'")]] = p.string();
    });
  }
  // LLVM 22 reads a string on the next line, but only LLVM 23 puts it there.
  if (p.at(T.STRING) && p.source.bytes.subarray(p.previousEnd, p.start).includes(NEWLINE)) p.looksLike23 = true;
  appendAsm(blocks, { ...block, text: p.string() });
  while (p.at(T.STRING)) {
    p.uses(ADDITIONS.asmBlock);
    appendAsm(blocks, { ...block, text: p.string() });
  }
}
