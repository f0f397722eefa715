// Expressions as text, in the notation of LLVM's `print<scalar-evolution>`.

import type { Atom } from "./atom.js";
import type { Expression } from "./expression.js";
import type { Polynomial } from "./polynomial.js";

export function formatExpression({ polynomial, width, flags }: Expression): string {
  return formatPolynomial(polynomial, width, flags.map((flag) => `<${flag}>`).join(""));
}

function formatPolynomial(polynomial: Polynomial, width: number, flags = ""): string {
  const iteration = polynomial.innermostIteration;
  const split = iteration === null ? null : polynomial.split(iteration);
  if (split !== null) {
    const [start, step] = [formatPolynomial(split.rest, width), formatPolynomial(split.factor, width)];
    return `{${start},+,${step}}${flags}<${iteration?.value?.ref}>`;
  }
  const terms = polynomial.terms.map(({ coefficient, atoms }) => {
    const factors = atoms.map((atom) => formatAtom(atom, width));
    return joined(BigInt.asUintN(width, coefficient) === 1n ? factors : [`${coefficient}`, ...factors], "*");
  });
  return joined(polynomial.offset === 0n && terms.length > 0 ? terms : [`${polynomial.offset}`, ...terms], "+");
}

const joined = (parts: readonly string[], operator: string): string =>
  parts.length === 1 ? parts[0] : `(${parts.join(` ${operator} `)})`;

function formatAtom(atom: Atom, width: number): string {
  if (atom.kind === "iteration") return `{0,+,1}<${atom.value?.ref}>`;
  const bits = atom.value?.ref ?? joined(atom.operands.map(formatExpression), atom.kind === "udiv" ? "/u" : atom.kind);
  if (atom.width === width) return bits;
  const extension = atom.signed ? "sext" : "zext";
  return `(${atom.width > width ? "trunc" : extension} i${atom.width} ${bits} to i${width})`;
}
