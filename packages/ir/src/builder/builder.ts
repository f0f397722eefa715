import type { CallInst } from "../instructions/calls.js";
import type { ReturnInst } from "../instructions/terminators.js";
import { FunctionType } from "../types/derived-types.js";
import { elementCount } from "../types/elements.js";
import type { Type } from "../types/type.js";
import { BasicBlock } from "../values/basic-block.js";
import { fail, nodeOf } from "../values/checks.js";
import { type Constant, ConstantDataArray, ConstantInt, PoisonValue } from "../values/constants.js";
import { GlobalVariable } from "../values/global-variable.js";
import { ConstantExpr } from "../values/symbolic-constants.js";
import { Value } from "../values/value.js";
import { alike, type BuildOperand, typed } from "./arithmetic.js";
import { VectorBuilder } from "./vectors.js";

/** The values that a loop carries from one round to the next. */
type Carried<Initial extends readonly Value[]> = { [Index in keyof Initial]: Value };

/**
 * Builds instructions one after another at a position. It infers types, folds operations on
 * constants, and declares the intrinsics that it calls. A call that throws has changed nothing.
 */
export class IRBuilder extends VectorBuilder {
  /** Adds an empty block at the end of the function. The position stays. */
  createBlock(name = ""): BasicBlock {
    return BasicBlock.create(this.function, { name });
  }

  /** A private constant that holds the text and a null byte. */
  globalString(text: string | Uint8Array, name = ".str"): GlobalVariable {
    const initializer = ConstantDataArray.getString(this.context, text);
    return this.atomically(() => {
      const options = { initializer, isConstant: true, linkage: "private" } as const;
      const global = GlobalVariable.create(this.module, name, initializer.type, options);
      global.setUnnamedAddr("unnamed_addr");
      global.setAlignment(1);
      return global;
    });
  }

  /** How many elements lie between two pointers into one array. */
  ptrDiff(elementType: Type, lhs: Value, rhs: Value, name = ""): Value {
    if (!nodeOf(lhs).type.isPointer || lhs.type !== nodeOf(rhs).type)
      fail(`cannot subtract ${rhs.ref} from ${lhs.ref}: they must be pointers of one type`);
    const type = this.module.dataLayout.getIndexType(lhs.type);
    const size = this.sizeOf(elementType, type);
    if (elementType.isEmpty) fail(`cannot count elements of ${elementType}, which is empty`);
    return this.atomically(() => {
      const bytes = this.sub(this.ptrtoint(lhs, type), this.ptrtoint(rhs, type));
      return this.sdiv(bytes, size, { name, flags: ["exact"] });
    });
  }

  /**
   * Calls C's `malloc` for `count` values of a type. The count is unsigned. In a module with no data layout,
   * `size_t` is what its declaration of `malloc` says, or else i64.
   */
  malloc(type: Type, count: BuildOperand = 1, name = ""): CallInst {
    const { ptr } = this.context;
    const layout = this.module.dataLayout;
    const declared = this.module.getFunction("malloc")?.functionType.params[0];
    const sizeType = !layout.isStated && declared?.isInteger ? declared : layout.getIntPtrType(ptr);
    const size = this.sizeOf(type, sizeType);
    return this.atomically(() => {
      const bytes = count === 1 ? size : this.mul(this.intCast(typed(count, sizeType), sizeType, false), size);
      return this.call(this.module.getOrInsertFunction("malloc", FunctionType.get(ptr, [sizeType])), [bytes], name);
    });
  }

  free(pointer: Value): CallInst {
    const type = FunctionType.get(this.context.void, [this.context.ptr]);
    return this.atomically(() => this.call(this.module.getOrInsertFunction("free", type), [pointer]));
  }

  /** Returns a struct or an array of the values. */
  aggregateRet(values: readonly BuildOperand[]): ReturnInst {
    const type = this.function.returnType;
    if (!type.isAggregate || values.length !== elementCount(type)) {
      fail(`${this.function.ref} returns ${type}, not ${values.length} values`);
    }
    return this.atomically(() =>
      this.ret(values.reduce<Value>((whole, value, i) => this.insertValue(whole, value, [i]), PoisonValue.get(type))),
    );
  }

  /** Builds code that runs if the condition holds, and goes on after it. The body may end its block itself. */
  ifThen(condition: Value, body: () => void): void {
    this.atomically(() => {
      const end = this.continuation("if.end");
      const then = this.blockBefore(end, "if.then");
      this.condBr(condition, then, end);
      this.arm(then, end, body);
      this.setPosition({ atStart: end });
    });
  }

  /**
   * Builds both arms, and goes on after them. If they return values, it gives the phi of those.
   * If both end their blocks themselves, it goes on in a block that nothing branches to.
   */
  ifElse(condition: Value, ifTrue: () => Value, ifFalse: () => Value): Value;
  ifElse(condition: Value, ifTrue: () => void, ifFalse: () => void): void;
  ifElse(condition: Value, ifTrue: () => unknown, ifFalse: () => unknown): Value | undefined {
    return this.atomically(() => {
      const end = this.continuation("if.end");
      const [then, otherwise] = [this.blockBefore(end, "if.then"), this.blockBefore(end, "if.else")];
      this.condBr(condition, then, otherwise);
      const arms = [this.arm(then, end, ifTrue), this.arm(otherwise, end, ifFalse)].filter((arm) => arm !== null);
      this.setPosition({ atStart: end });
      const hasValue = (arm: [unknown, BasicBlock]): arm is [Value, BasicBlock] =>
        arm[0] instanceof Value && !arm[0].type.isVoid;
      return arms.length > 0 && arms.every(hasValue) ? this.phi(arms[0][0].type, arms) : undefined;
    });
  }

  /**
   * Builds a loop that runs while `condition` holds. Both callbacks get the carried values, which start
   * as `initial`, and `body` returns their next ones. Gives the values with which the loop ended.
   */
  whileLoop<const Initial extends readonly Value[]>(
    initial: Initial,
    condition: (...carried: Carried<Initial>) => Value,
    body: (...carried: Carried<Initial>) => readonly BuildOperand[],
  ): Carried<Initial> {
    return this.atomically(() => {
      const end = this.continuation("loop.end");
      const [head, first] = [this.blockBefore(end, "loop.head"), this.blockBefore(end, "loop.body")];
      const entry = this.block;
      this.br(head);
      this.setPosition({ atEnd: head });
      const phis = initial.map((value) => this.phi(nodeOf(value).type, [[value, entry]]));
      const carried = phis as unknown as Carried<Initial>;
      this.condBr(condition(...carried), first, end);
      const latch = this.arm(first, head, () => body(...carried));
      if (latch !== null) {
        const next = checkedNext(latch[0], phis.length);
        for (const [i, phi] of phis.entries()) phi.addIncoming(typed(next[i], phi.type), latch[1]);
      }
      this.setPosition({ atStart: end });
      return carried;
    });
  }

  /** A `whileLoop` whose body also gets a signed counter, from `start` up to but not including `end`. */
  forRange<const Initial extends readonly Value[]>(
    start: BuildOperand,
    end: BuildOperand,
    initial: Initial,
    body: (index: Value, ...carried: Carried<Initial>) => readonly BuildOperand[],
  ): Carried<Initial> {
    const [from, to] = alike(start, end);
    const [, ...results] = this.whileLoop<Value[]>(
      [from, ...initial],
      (index) => this.icmp("slt", index, to),
      (index, ...carried) => {
        const next = body(index, ...(carried as unknown as Carried<Initial>));
        if (this.block.terminator !== null) return [];
        return [
          this.add(index, 1, { flags: index.type === this.context.i1 ? [] : ["nsw"] }),
          ...checkedNext(next, initial.length),
        ];
      },
    );
    return results as unknown as Carried<Initial>;
  }

  /** A number if the size is known, and otherwise an expression that the target works out. */
  private sizeOf(type: Type, sizeType: Type): Constant {
    if (type.isScalable) fail(`${type} has no fixed size`);
    const size = this.module.dataLayout.knownAllocSize(type);
    if (size !== null) return ConstantInt.get(sizeType, size);
    const symbolic = ConstantExpr.getSizeOf(type);
    return symbolic.type === sizeType ? symbolic : ConstantExpr.getCast("trunc", symbolic, sizeType);
  }

  /** Makes the block in which building goes on afterwards, and leaves the builder at the open end of this one. */
  private continuation(name: string): BasicBlock {
    const { before } = this.place("");
    const { block } = this;
    if (before === undefined) return BasicBlock.create(this.function, { name, after: block });
    const tail = block.splitBefore(before, name);
    block.terminator?.eraseFromParent();
    this.setPosition({ atEnd: block });
    return tail;
  }

  private blockBefore(before: BasicBlock, name: string): BasicBlock {
    return BasicBlock.create(this.function, { name, before });
  }

  /** Builds from `start`, and branches to `next`. Gives the body's result and last block, or null if it ended that itself. */
  private arm(start: BasicBlock, next: BasicBlock, body: () => unknown): [unknown, BasicBlock] | null {
    this.setPosition({ atEnd: start });
    const result = body();
    const { block } = this;
    if (block.terminator !== null) return null;
    this.br(next);
    return [result, block];
  }
}

function checkedNext(values: unknown, count: number): readonly BuildOperand[] {
  if (count === 0) return [];
  if (Array.isArray(values) && values.length === count) return values;
  return fail(`the loop carries ${count} value(s), so its body must return an array of that many`);
}
