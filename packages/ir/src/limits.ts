/** How deep types, constants and inline metadata may nest. */
export const MAX_NESTING = 512;
/** The size of text that `parseModule` accepts unless told otherwise. */
export const MAX_TEXT_BYTES = 128 * 1024 * 1024;

// LLVM's own bounds.
export const MAX_INT_BITS = 2 ** 23;
export const MAX_ADDRESS_SPACE = 2 ** 24 - 1;
export const MAX_VECTOR_LENGTH = 2 ** 32 - 1;
export const MAX_ARRAY_LENGTH = 2n ** 64n - 1n;
export const MAX_ALIGNMENT = 2 ** 32;
