import { encodeText, toBinary } from "./bytes.js";
import { isBareName } from "./characters.js";

const NEEDS_ESCAPE = /[^ !#-[\]-~]/;
const ALL_ESCAPES = new RegExp(NEEDS_ESCAPE, "g");

function hexEscape(byte: string): string {
  return `\\${byte.charCodeAt(0).toString(16).toUpperCase().padStart(2, "0")}`;
}

/** Quotes a string that has one character per byte. */
export function quoteBinary(binary: string): string {
  return `"${binary.replace(ALL_ESCAPES, (byte) => (byte === "\\" ? "\\\\" : hexEscape(byte)))}"`;
}

export function quote(text: string): string {
  return NEEDS_ESCAPE.test(text) ? quoteBinary(toBinary(encodeText(text))) : `"${text}"`;
}

/** A name as it follows `%`, `@` or `$`. */
export function nameText(name: string): string {
  return isBareName(name) ? name : quote(name);
}

/** A name as it follows `!`, where there are no quotes. */
export function metadataNameText(name: string): string {
  return isBareName(name) ? name : toBinary(encodeText(name)).replace(/^[0-9]|[^-a-zA-Z$._0-9]/g, hexEscape);
}
