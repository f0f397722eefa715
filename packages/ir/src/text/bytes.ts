// Names and strings are bytes. In the API they are ordinary strings: valid UTF-8 is decoded, and any
// other byte B becomes the lone surrogate U+DC00 + B, so every byte sequence survives a round trip.

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
const ESCAPED_BYTE = /([\udc80-\udcff])/u;
const ESCAPE_BASE = 0xdc00;
const CHUNK = 8192;

/** A string with one character per byte. */
export function toBinary(bytes: Uint8Array): string {
  let text = "";
  for (let i = 0; i < bytes.length; i += CHUNK)
    text += Reflect.apply(String.fromCharCode, null, bytes.subarray(i, i + CHUNK));
  return text;
}

export function fromBinary(binary: string): Uint8Array {
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < binary.length; i++) bytes[i] = binary.charCodeAt(i);
  return bytes;
}

export function encodeText(text: string): Uint8Array {
  if (!ESCAPED_BYTE.test(text)) return encoder.encode(text);
  const parts = text.split(ESCAPED_BYTE);
  return Uint8Array.from(
    parts.flatMap((part, i) => (i % 2 === 1 ? part.charCodeAt(0) - ESCAPE_BASE : [...encoder.encode(part)])),
  );
}

export function decodeText(bytes: Uint8Array): string {
  const whole = decoder.decode(bytes);
  if (!whole.includes("\ufffd")) return whole;
  let text = "";
  for (let i = 0; i < bytes.length; ) {
    let end = i;
    while (end < bytes.length && bytes[end] < 0x80) end++;
    if (end > i) {
      text += decoder.decode(bytes.subarray(i, end));
      i = end;
      continue;
    }
    const lead = bytes[i];
    const sequence = bytes.subarray(i, i + (lead < 0xc0 ? 1 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4));
    const character = decoder.decode(sequence);
    const valid = !character.includes("\ufffd") || toBinary(sequence) === "\xef\xbf\xbd";
    text += valid ? character : String.fromCharCode(ESCAPE_BASE + lead);
    i += valid ? sequence.length : 1;
  }
  return text;
}
