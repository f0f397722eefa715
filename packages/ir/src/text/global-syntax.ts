// What the parser and the printer must agree on about globals.

/** A function's optional operands, in the order of the text. */
export const WRITTEN_SLOTS = ["prefix", "prologue", "personality"] as const;

/** The expressions that an alias or an ifunc names without a type, since theirs can be told. */
export const BARE_TARGETS = ["bitcast", "getelementptr", "addrspacecast", "inttoptr"];
