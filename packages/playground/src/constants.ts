// Numbers as users type and read them.

export const costText = (cost: number): string => `${Number(cost.toFixed(2))}`;

/** A constant with its type in front. The parser would wrap an integer that is too large, so that is refused here. */
export function typedConstant(text: string, type: string): string {
  const typed = text.startsWith(`${type} `) ? text : `${type} ${text}`;
  for (const [, width, digits] of typed.replace(/"[^"]*"/g, "").matchAll(/\bi(\d+)\s+(-?\d+|u0x[\da-f]+)\b/gi)) {
    const [bits, value] = [Number(width), BigInt(digits.replace(/^u/i, ""))];
    if (BigInt.asIntN(bits, value) === value || BigInt.asUintN(bits, value) === value) continue;
    const half = 1n << BigInt(bits - 1);
    throw new Error(`${digits} does not fit an i${bits}, which holds ${-half} to ${2n * half - 1n}`);
  }
  return typed;
}
