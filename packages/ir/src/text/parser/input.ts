// Turns what the user gave into bytes, and names the cause when it is something other than IR text.

import { encodeText, toBinary } from "../bytes.js";
import { ParseError } from "../diagnostic.js";
import { SourceText } from "../source-text.js";

export const TRUNCATED = "the file may be truncated";

const BYTE_ORDER_MARK = "\xef\xbb\xbf";

/** What a file is, by its first bytes as a string of one character per byte. */
const FOREIGN: readonly (readonly [(head: string) => boolean, string])[] = [
  [
    (head) => head.startsWith("BC\xc0\xde") || head.startsWith("\xde\xc0\x17\x0b"),
    "this is LLVM bitcode, not text; read it with sandbox-ir/llvm, or convert it with llvm-dis",
  ],
  [(head) => /^(\xff\xfe|\xfe\xff|[^\0]\0[^\0]\0|\0[^\0]\0[^\0])/.test(head), "this text is UTF-16; save it as UTF-8"],
  [(head) => head.startsWith("\x7fELF"), "this is a compiled program or object file, not LLVM IR"],
  [(head) => head.startsWith("\x1f\x8b"), "this file is compressed; unpack it with gunzip"],
];

export function readInput(input: string | Uint8Array, file: string, maxBytes: number): SourceText {
  const refuse = (reason: string): never => {
    throw new ParseError(reason, { file, line: 1, column: 1, lineText: "", caret: 0 });
  };
  // A string that is too long is refused without encoding it.
  const bytes = typeof input === "string" && input.length <= maxBytes ? encodeText(input) : input;
  if (typeof bytes === "string" || bytes.length > maxBytes) {
    return refuse(`the text is larger than the limit of ${maxBytes} bytes; raise it with the option maxBytes`);
  }
  const head = toBinary(bytes.subarray(0, 4));
  for (const [matches, reason] of FOREIGN) if (matches(head)) refuse(reason);
  // A plain view, so that the lexer sees one kind of array whether or not it was given a Buffer.
  const skipped = head.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK.length : 0;
  return new SourceText(new Uint8Array(bytes.buffer, bytes.byteOffset + skipped, bytes.length - skipped), file);
}

const C_SOURCE =
  /^\s*(#\s*(include|define|pragma|if)|\/\/|(int|void|static|struct|typedef|unsigned|char|float|double|long|extern|const|class|template|namespace|using)\b)/;

/** Whether the line at which parsing stopped, before anything was read, is C. */
export function looksLikeC(error: ParseError): boolean {
  return C_SOURCE.test(error.location.lineText) && !/[@%]\w/.test(error.location.lineText);
}
