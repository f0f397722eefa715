import {
  type Argument,
  AttributeList,
  AttributeSet,
  CallInst,
  FunctionType,
  type IRFunction,
  replaceGlobal,
  type Type,
  type Use,
} from "sandbox-ir";
import { moveToNewType } from "#ir";
import { copyCall, isPlainCall } from "./calls.js";
import { zeroOf } from "./zero.js";

export interface NewArgument {
  readonly type: Type;
  readonly name: string;
  /** The operands that it becomes. */
  readonly uses: readonly Use[];
}

export interface SignatureChange {
  readonly fn: IRFunction;
  /** Arguments that nothing uses. */
  readonly dropped?: readonly Argument[];
  readonly added?: readonly NewArgument[];
  /** Only for a function that nothing calls. Its `ret` instructions are left to the caller. */
  readonly returnType?: Type;
}

const isMustTail = (value: unknown): boolean => value instanceof CallInst && value.tailKind === "musttail";

/** Whether its type may change. Whoever runs `main` decides on that one's. */
export function mayChangeSignature(fn: IRFunction): boolean {
  if (fn.isIntrinsic || fn.name === "main" || fn.hasFnAttr("naked") || fn.users.some(isMustTail)) return false;
  return !fn.blocks.some((block) => block.hasAddressTaken || isMustTail(block.terminator?.prev));
}

/** Replaces functions with ones of other types. Their callers pass zero for new arguments. */
export function changeSignatures(changes: readonly SignatureChange[]): void {
  const retypings = changes.map((change) => new Retyping(change));
  // Calls are replaced last, as an operand of one may be waiting for a new argument.
  const heirs = retypings.map((retyping) => retyping.moveBody());
  for (const [i, retyping] of retypings.entries()) retyping.moveCalls(heirs[i]);
}

class Retyping {
  private readonly fn: IRFunction;
  private readonly kept: readonly Argument[];
  private readonly added: readonly NewArgument[];
  private readonly type: FunctionType;

  constructor({ fn, dropped = [], added = [], returnType = fn.returnType }: SignatureChange) {
    const gone = new Set(dropped);
    this.fn = fn;
    this.kept = fn.args.filter((arg) => !gone.has(arg));
    this.added = added;
    const params = [...this.kept, ...added].map(({ type }) => type);
    this.type = FunctionType.get(returnType, params, fn.isVarArg);
  }

  moveBody(): IRFunction {
    const { fn, kept, added } = this;
    const heir = moveToNewType(fn, this.type, this.adapted(fn.attributes, fn.args.length));
    const { args } = heir;
    for (const [i, { name }] of [...kept, ...added].entries()) args[i].setName(name);
    for (const [i, arg] of kept.entries()) arg.replaceAllUsesWith(args[i]);
    for (const [i, { uses }] of added.entries()) for (const use of uses) use.set(args[kept.length + i]);
    return heir;
  }

  moveCalls(heir: IRFunction): void {
    const { fn } = this;
    for (const call of new Set(fn.users.filter(isPlainCall))) {
      if (call.calledFunction !== fn) continue;
      const attributes = this.adapted(call.attributes, call.numArgs);
      const args = this.rearranged(call.args, ({ type }) => zeroOf(type));
      call.replaceWith(copyCall(call, { functionType: this.type, attributes, args }));
    }
    replaceGlobal(fn, heir);
  }

  /** Rearranges a list with an entry for each argument of a call, the variadic ones included. */
  private rearranged<Entry>(entries: readonly Entry[], fresh: (arg: NewArgument) => Entry): Entry[] {
    const variadic = entries.slice(this.fn.functionType.params.length);
    return [...this.kept.map(({ argNo }) => entries[argNo]), ...this.added.map(fresh), ...variadic];
  }

  private adapted(list: AttributeList, count: number): AttributeList {
    const before = Array.from({ length: count }, (_, i) => list.param(i));
    const params = this.rearranged(before, () => AttributeSet.EMPTY);
    // `allocsize` names arguments by position.
    const ofFunction = this.kept.length < this.fn.functionType.params.length ? list.fn.without("allocsize") : list.fn;
    if (this.type.returnType === this.fn.returnType) return new AttributeList(ofFunction, list.ret, params);
    const unreturned = params.map((set) => set.without("returned", "sret"));
    return new AttributeList(ofFunction, AttributeSet.EMPTY, unreturned);
  }
}
