// Target-independent intrinsics that have changed. Each name is matched without its `llvm.`.

import { AttributeList } from "../../attributes/attribute-list.js";
import type { AttributeSet } from "../../attributes/attribute-set.js";
import { isNullValue } from "../../core/constant-pool.js";
import type { Graph } from "../../core/graph.js";
import type { Node } from "../../core/node.js";
import { callData, moduleData } from "../../core/payloads.js";
import { type Intrinsic, lookupIntrinsic, mangleName } from "../../intrinsics/index.js";
import { MAX_ALIGNMENT } from "../../limits.js";
import type { OldCall } from "./old-call.js";
import { type Renaming, type Rule, withParams } from "./rules.js";

export const GENERIC_RENAMINGS: readonly Renaming[] = [
  [
    /^experimental\.vector\.(extract(?!\.last\.active)|insert|reverse|(?:de)?interleave2|partial\.reduce\.add)\b/,
    "vector.$1",
  ],
  [/^experimental\.vector\.reduce\.(add|mul|and|or|xor|[suf]max|[suf]min)\./, "vector.reduce.$1."],
  [/^experimental\.vector\.reduce\.v2\.(fadd|fmul)\./, "vector.reduce.$1."],
  [/^experimental\.stepvector\./, "stepvector."],
  [/^flt\.rounds$/, "get.rounding"],
  [/^invariant\.group\.barrier/, "launder.invariant.group"],
];

/** Parameters were added at the end, and their zero means what the old form did. */
function extended(name: RegExp, when: number, added: (graph: Graph) => Node[]): Rule {
  return {
    name,
    when,
    prepare({ node, type, declare }, [matched]) {
      const zeros = added(node.graph);
      const result = matched === "coro.end" ? type.context.void : type.returnType;
      const callee = declare(
        `llvm.${matched}`,
        withParams(type, [...type.params, ...zeros.map((zero) => zero.type)], result),
      );
      return (call) => call.replace(call.call(callee, [...call.args, ...zeros]));
    },
  };
}

const falseConstant = ({ constants, context }: Graph): Node => constants.int(context.i1, 0);

function aligned(call: OldCall, attributes: AttributeSet, alignment: bigint): AttributeSet {
  if (alignment === 0n || (alignment & (alignment - 1n)) !== 0n || alignment > MAX_ALIGNMENT) {
    call.fail(`its alignment must be a power of two, but is ${alignment}`);
  }
  return attributes.with({ kind: "align", value: Number(alignment) });
}

/** Before LLVM 7 the alignment was the fourth argument. */
const MEMORY_TRANSFER: Rule = {
  name: /^(memcpy|memmove|memset)(?=\.p)/,
  when: 5,
  prepare({ type, declare }, [name]) {
    const callee = declare(`llvm.${name}`, withParams(type, type.params.toSpliced(3, 1)));
    return (call) => {
      const { attributes } = callData(call.node);
      const alignment = call.integer(3);
      const params = [0, 1, 2, 4].map((index) => {
        const kept = attributes.param(index);
        if (!type.params[index].isPointer) return kept;
        return alignment === 0n ? kept.without("align") : aligned(call, kept, alignment);
      });
      call.replace(
        call.call(callee, call.args.toSpliced(3, 1), new AttributeList(attributes.fn, attributes.ret, params)),
      );
    };
  },
};

/** Before LLVM 22 the alignment followed the pointer as an argument. */
const MASKED_ACCESS: Rule = {
  name: /^masked\.(?:(load|gather)|store|scatter)\b/,
  when: 4,
  prepare({ type, declare, declarations }, [name, reads]) {
    const pointer = reads === undefined ? 1 : 0;
    const callee = declare(`llvm.${name}`, withParams(type, type.params.toSpliced(pointer + 1, 1)));
    const lane = (reads === undefined ? type.params[0] : type.returnType).scalarType;
    return (call) => {
      let alignment = call.integer(pointer + 1);
      if (alignment === 0n && type.params[pointer].isVector) {
        alignment = BigInt(moduleData(declarations.module).dataLayout.getABITypeAlign(lane));
      }
      const { EMPTY } = AttributeList;
      const attributes = EMPTY.withParam(pointer, aligned(call, EMPTY.fn, alignment));
      const replacement = call.call(callee, call.args.toSpliced(pointer + 1, 1), attributes);
      replacement.data = { ...callData(replacement), tailKind: callData(call.node).tailKind };
      replacement.attachments = call.node.attachments;
      call.replace(replacement);
    };
  },
};

/** `bases` remembers the answers, so that a long chain of casts is walked once. */
function stripPointerCasts(pointer: Node, bases: Map<Node, Node>): Node {
  // A set, since unreachable code may cast in a circle. It grows while it is read.
  const chain = new Set([pointer]);
  let base = pointer;
  for (const link of chain) {
    base = link;
    const { name } = link.op;
    const stays = name === "getelementptr" && link.operands.every(({ value }, i) => i === 0 || isNullValue(value));
    if (stays || name === "bitcast" || name === "addrspacecast") chain.add(bases.get(link) ?? link.operands[0].value);
  }
  for (const link of chain) bases.set(link, base);
  return base;
}

/** Before LLVM 22 a marker had a size, and could stand on any pointer. Now it marks an alloca or nothing. */
const LIFETIME: Rule = {
  name: /^lifetime\.(start|end)\b/,
  when: 2,
  prepare({ node, type, declare, declarations }, [name]) {
    // LLVM 22 leaves this unused declaration behind, and we print what it prints.
    const size = type.params.slice(0, 1);
    const leftOver = mangleName(lookupIntrinsic(`llvm.${name}`) as Intrinsic, size);
    if (declarations.version === 22) declarations.declare(leftOver, withParams(type, size), node);
    const bases = new Map<Node, Node>();
    return (call) => {
      const slot = stripPointerCasts(call.args[1], bases);
      const marks = slot.op.name === "alloca";
      call.replace(marks ? call.call(declare(`llvm.${name}`, withParams(type, [slot.type])), [slot]) : null);
    };
  },
};

/** Before LLVM 22 the offset's sign chose the direction. */
const SPLICE: Rule = {
  name: /^(experimental\.)?vector\.splice(?!\.left|\.right)\b/,
  when: 3,
  prepare:
    ({ type, declare }) =>
    (call) => {
      const offset = BigInt.asIntN(call.args[2].type.scalarSizeInBits, call.integer(2));
      const callee = declare(`llvm.vector.splice.${offset < 0n ? "right" : "left"}`, type);
      const distance = callee.graph.constants.int(type.params[2], offset < 0n ? -offset : offset);
      call.replace(call.call(callee, call.args.with(2, distance)), false);
    },
};

export const GENERIC_RULES: readonly Rule[] = [
  LIFETIME,
  MEMORY_TRANSFER,
  MASKED_ACCESS,
  SPLICE,
  extended(/^ct[lt]z(?=\.)/, 1, (graph) => [falseConstant(graph)]),
  extended(/^objectsize(?=\.)/, 2, (graph) => [falseConstant(graph), falseConstant(graph)]),
  extended(/^objectsize(?=\.)/, 3, (graph) => [falseConstant(graph)]),
  extended(/^(ptr|var)\.annotation\b/, 4, ({ constants, context }) => [constants.nullValue(context.ptr)]),
  extended(/^coro\.end$/, 2, ({ constants, context }) => [constants.nullValue(context.token)]),
  { name: /^stackprotectorcheck$/, prepare: () => (call) => call.replace(null) },
];
