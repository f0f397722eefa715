import { setFlags } from "../core/edits.js";
import type { Node } from "../core/node.js";
import { versionAround } from "../core/payloads.js";
import { describe } from "../text/print.js";
import { editable, fail, usableAs } from "../values/checks.js";
import { User } from "../values/value.js";
import { ADDITIONS } from "../versions/additions.js";
import {
  DISJOINT,
  EXACT,
  FAST,
  type FastMathFlag,
  FLAG_BITS,
  flagNames,
  INBOUNDS,
  type IRFlag,
  NNEG,
  NSW,
  NUSW,
  NUW,
  OPTIONAL_FLAGS,
  POISON_FLAGS,
} from "./flags.js";
import { allowedFlags, flagBits, flagProblem } from "./typing.js";

/** The part of an instruction that reads and edits its optional flags. */
export abstract class Operator extends User {
  /** The optional flags that are set, in printing order. */
  get flags(): IRFlag[] {
    return flagNames(this.node.flags);
  }

  /** The optional flags that it could have. */
  get allowedFlags(): IRFlag[] {
    return flagNames(settableFlags(this.node));
  }

  get hasNoUnsignedWrap(): boolean {
    return (this.node.flags & NUW) !== 0;
  }

  get hasNoSignedWrap(): boolean {
    return (this.node.flags & NSW) !== 0;
  }

  get isExact(): boolean {
    return (this.node.flags & EXACT) !== 0;
  }

  get isDisjoint(): boolean {
    return (this.node.flags & DISJOINT) !== 0;
  }

  get hasNonNeg(): boolean {
    return (this.node.flags & NNEG) !== 0;
  }

  /** Whether every fast-math flag is set. */
  get isFast(): boolean {
    return (this.node.flags & FAST) === FAST;
  }

  get fastMathFlags(): FastMathFlag[] {
    return flagNames(this.node.flags & FAST) as FastMathFlag[];
  }

  get hasPoisonGeneratingFlags(): boolean {
    return (this.node.flags & POISON_FLAGS) !== 0;
  }

  hasFlag(flag: IRFlag): boolean {
    return (this.node.flags & FLAG_BITS[flag]) !== 0;
  }

  /** Sets or clears one optional flag. `inbounds` implies `nusw`. */
  setFlag(flag: IRFlag, on: boolean): void {
    const bits = flagBits([flag]);
    if (on) setOptional(this.node, bits, bits);
    else setOptional(this.node, flag === "nusw" ? INBOUNDS | NUSW : FLAG_BITS[flag], 0);
  }

  /** Sets exactly these optional flags. */
  setFlags(flags: readonly (IRFlag | "fast")[]): void {
    setOptional(this.node, OPTIONAL_FLAGS, flagBits(flags));
  }

  setHasNoUnsignedWrap(on: boolean): void {
    setOptional(this.node, NUW, on ? NUW : 0);
  }

  setHasNoSignedWrap(on: boolean): void {
    setOptional(this.node, NSW, on ? NSW : 0);
  }

  setIsExact(on: boolean): void {
    setOptional(this.node, EXACT, on ? EXACT : 0);
  }

  setIsDisjoint(on: boolean): void {
    setOptional(this.node, DISJOINT, on ? DISJOINT : 0);
  }

  setNonNeg(on: boolean): void {
    setOptional(this.node, NNEG, on ? NNEG : 0);
  }

  /** Sets or clears every fast-math flag. */
  setFast(on: boolean): void {
    setOptional(this.node, FAST, on ? FAST : 0);
  }

  /** Sets exactly these fast-math flags. */
  setFastMathFlags(flags: readonly (FastMathFlag | "fast")[]): void {
    setOptional(this.node, FAST, flagBits(flags));
  }

  /** Takes on the optional flags of another instruction, as far as it can have them. */
  copyFlags(from: Operator): void {
    const { node } = this;
    setOptional(node, OPTIONAL_FLAGS, usableAs(node.graph, from, "instruction").flags & settableFlags(node));
  }

  /** Keeps only the optional flags that another instruction has too. */
  intersectFlags(other: Operator): void {
    const { node } = this;
    setOptional(node, OPTIONAL_FLAGS, usableAs(node.graph, other, "instruction").flags & node.flags & OPTIONAL_FLAGS);
  }

  dropPoisonGeneratingFlags(): void {
    setOptional(this.node, POISON_FLAGS, 0);
  }
}

function setOptional(node: Node, mask: number, bits: number): void {
  if ((bits & ~settableFlags(editable(node))) !== 0) refuseFlags(node, bits);
  setFlags(node, mask, bits);
}

function refuseFlags(node: Node, bits: number): never {
  if ((bits & ~allowedFlags(node)) !== 0) fail(`cannot edit ${describe(node)}: ${flagProblem(node, bits)}`);
  fail(`cannot edit ${describe(node)}: ${ADDITIONS.conversionFlags.what} needs a module of LLVM 23`);
}

/** `sitofp` and `uitofp` take fast-math flags only in a module of LLVM 23. */
function settableFlags(node: Node): number {
  const allowed = allowedFlags(node);
  return node.op.format !== "cast" || node.op.float || versionAround(node) === 23
    ? allowed
    : allowed & (~FAST | node.flags);
}
