// The bits of a node's `state`.

export const ERASED = 1;
/** Plain constants, inline asm and metadata keep no use list. */
export const NO_USE_LIST = 2;
/** Its operands follow replacement and erasure, but do not count as uses. */
export const WEAK = 4;
/** A constant that refers to a global. Its operands are on use lists only while it is in use itself. */
export const DEPENDENT = 8;
/** A constant, which includes every global. */
export const CONSTANT = 16;
export const GLOBAL = 32;
/** A dependent constant whose operands are on their use lists. */
export const ATTACHED = 64;
/** A constant whose type, operands or indexed type hold an identified struct, whose body a revert can take away. */
export const OVER_STRUCT = 128;
