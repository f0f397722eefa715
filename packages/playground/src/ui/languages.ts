// Highlighting. The colours are in theme.css.

import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { tags } from "@lezer/highlight";

const TOKENS: readonly (readonly [RegExp, string | null])[] = [
  [/^;.*/, "comment"],
  [/^("[^"]*"|[\w.$-]+):/, "labelName"],
  [/^c?"[^"]*"?/, "string"],
  [/^%("[^"]*"?|[\w.$-]+)/, "variableName"],
  [/^[@$]("[^"]*"?|[\w.$-]+)/, "labelName"],
  [/^[!#][\w.$-]*/, "meta"],
  [/^([ib]\d+|ptr|void|half|bfloat|float|double|fp128|x86_fp80|ppc_fp128|label|token|metadata|x)\b/, "typeName"],
  [/^[-+](inf\b|qnan\b|s?nan\(0x[\dA-Fa-f]+\)|0x[\dA-Fa-f.]+p[-+]?\d+)|^0x[\dA-Fa-f.]+p[-+]?\d+/, "number"],
  [/^([usf]?0x[\dA-Za-z]+|[-+]?\d+(\.\d*)?(e[-+]?\d+)?|(true|false|null|undef|poison|zeroinitializer)\b)/, "number"],
  [/^[A-Za-z_][\w.]*/, "keyword"],
  [/^\s+|^./, null],
];

export const llvm = StreamLanguage.define({
  name: "llvm",
  token: (stream) => TOKENS.find(([pattern]) => stream.match(pattern))?.[1] ?? null,
  languageData: { commentTokens: { line: ";" } },
});

export const colours = syntaxHighlighting(
  HighlightStyle.define([
    { tag: [tags.comment, tags.meta], color: "var(--muted)" },
    { tag: tags.keyword, color: "var(--keyword)" },
    { tag: tags.typeName, color: "var(--type)" },
    { tag: [tags.number, tags.bool, tags.null], color: "var(--number)" },
    { tag: tags.string, color: "var(--string)" },
    { tag: tags.labelName, fontWeight: "600" },
  ]),
);
