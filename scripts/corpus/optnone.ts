/** Clang's -O0 output as `-Xclang -disable-O0-optnone` would leave it. */
export function withoutOptnone(text: string): string {
  return text.replace(/^(attributes #\d+ = \{.*?) optnone\b/gm, "$1");
}
