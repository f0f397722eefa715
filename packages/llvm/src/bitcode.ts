const RAW_MAGIC = [0x42, 0x43, 0xc0, 0xde];
/** Apple's targets wrap bitcode in a header. */
const WRAPPER_MAGIC = [0xde, 0xc0, 0x17, 0x0b];

/** Whether bytes start as LLVM bitcode does. */
export function isBitcode(bytes: Uint8Array): boolean {
  return [RAW_MAGIC, WRAPPER_MAGIC].some((magic) => magic.every((byte, i) => bytes[i] === byte));
}

/** Whether a file's name asks for bitcode. */
export function isBitcodePath(path: string): boolean {
  return path.toLowerCase().endsWith(".bc");
}
