// A punctuation token is its own byte. The other kinds are numbered from 128.

export const BANG = 0x21;
export const HASH = 0x23;
export const LPAREN = 0x28;
export const RPAREN = 0x29;
export const STAR = 0x2a;
export const COMMA = 0x2c;
export const COLON = 0x3a;
export const LESS = 0x3c;
export const EQUAL = 0x3d;
export const GREATER = 0x3e;
export const LBRACKET = 0x5b;
export const RBRACKET = 0x5d;
export const LBRACE = 0x7b;
export const BAR = 0x7c;
export const RBRACE = 0x7d;

export const END = 128;
export const DOTS = 129;
export const KEYWORD = 130;
export const STRING = 131;
export const INTEGER = 132;
export const FLOAT = 133;
/** `$name` */
export const COMDAT = 134;
/** `#0` */
export const GROUP_ID = 135;
/** `^0` */
export const SUMMARY_ID = 136;
/** `name:` */
export const LABEL = 140;
export const LABEL_ID = 141;
/** `%name` */
export const LOCAL = 142;
export const LOCAL_ID = 143;
/** `@name` */
export const GLOBAL = 144;
export const GLOBAL_ID = 145;
/** `!name` */
export const METADATA = 146;
export const METADATA_ID = 147;
