// What each byte is to the lexer and the printer. This file has no imports, so that its constants are inlined.

export const TAB = 0x09;
export const NEWLINE = 0x0a;
export const RETURN = 0x0d;
export const ESCAPE = 0x1b;
export const SPACE = 0x20;
export const QUOTE = 0x22;
export const PERCENT = 0x25;
export const PLUS = 0x2b;
export const MINUS = 0x2d;
export const DOT = 0x2e;
export const SLASH = 0x2f;
export const ZERO = 0x30;
export const SEMICOLON = 0x3b;
export const AT = 0x40;
export const BACKSLASH = 0x5c;

// The bits of `CLASSES`: what a byte may be part of.
export const DIGIT = 1;
export const HEX = 2;
export const IN_KEYWORD = 4;
export const IN_NAME = 8;
export const PUNCTUATION = 16;
/** What ends a piece of an instruction: a name may follow, or the instruction may be over. */
export const ENDS_PIECE = 32;

/** A word's hash is `(hash * 33 + byte) & HASH_MASK`. It stays a small integer, which even unoptimized code handles fast. */
export const HASH_MASK = 0x1ffffff;

const DIGITS = "0123456789";
const WORD = `${DIGITS}abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_`;

/** A table that has bit N set for each character of the Nth set. */
function tableOf(...sets: string[]): Uint8Array {
  const table = new Uint8Array(256);
  for (const [bit, set] of sets.entries()) for (let i = 0; i < set.length; i++) table[set.charCodeAt(i)] |= 1 << bit;
  return table;
}

export const CLASSES = tableOf(DIGITS, `${DIGITS}abcdefABCDEF`, WORD, `${WORD}-$.`, "()*,:<=>[]{|}", "%@!;\r\n");

/** LLVM reads a `$` in a name without quotes, but prints it with them. */
export const IN_BARE_NAME = tableOf(`${WORD}-.`);

/** Whether LLVM prints a name without quotes. */
export function isBareName(name: string): boolean {
  for (let i = 0; i < name.length; i++) {
    const code = name.charCodeAt(i);
    if (code > 0x7f || IN_BARE_NAME[code] === 0) return false;
  }
  return name !== "" && !isDigit(name.charCodeAt(0));
}

export function isDigit(byte: number): boolean {
  return byte >= ZERO && byte <= ZERO + 9;
}
