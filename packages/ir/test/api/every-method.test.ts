// Every public method of every IR class is either declared to leave the IR alone, or is called by a
// test that edits, reverts and redoes. A new method fails here until it is one or the other.

import * as ir from "sandbox-ir";
import { expect, test, vi } from "vitest";
import { builderCases } from "./builder-cases.js";
import { editCases } from "./edit-cases.js";
import { EVERYTHING } from "./fixture.js";
import { edit, load } from "./support.js";

/** Methods that read, or that make something immutable or unattached, by the class that declares them. */
const QUERIES = {
  Value: "hasNUses hasNUsesOrMore toString",
  User: "getOperand getOperandUse",
  Operator: "hasFlag",
  Instruction: "getMetadata comesBefore",
  CastInst: "isValid",
  SelectInst: "areInvalidOperands",
  PHINode: "getIncomingValue getIncomingBlock getBasicBlockIndex getIncomingValueForBlock",
  SwitchInst: "findCaseValue findCaseDest",
  CallBase: "getArgOperand hasFnAttr hasRetAttr paramHasAttr",
  AtomicCmpXchgInst: "isValidSuccessOrdering isValidFailureOrdering",
  ExtractElementInst: "isValidOperands",
  InsertElementInst: "isValidOperands",
  ShuffleVectorInst: "isValidOperands",
  ExtractValueInst: "getIndexedType",
  Argument: "hasAttr",
  IRFunction: "getArg getValue hasFnAttr",
  GlobalObject: "getMetadata",
  Module:
    "create getNamedValue getFunction getGlobalVariable getAlias getIFunc getNamedMetadata getModuleFlag toString",
  Constant: "getNullValue getAllOnesValue getAggregateElement",
  ConstantInt: "get getBool fromString isValueValidForType isMinValue isMaxValue getLimitedValue",
  ConstantByte: "get",
  StablePrinter: "print",
  ConstantFP: "get fromBits fromString getNaN isExactlyValue",
  ConstantPointerNull: "get",
  ConstantTokenNone: "get",
  ConstantAggregateZero: "get",
  UndefValue: "get",
  PoisonValue: "get",
  ConstantStruct: "get",
  ConstantArray: "get getOperand",
  ConstantDataArray: "getString",
  ConstantVector: "get getSplat",
  ConstantExpr: `getBinary getCast getGetElementPtr getExtractElement getInsertElement getShuffleVector getSizeOf
    getAlignOf getConstantOffset`,
  BlockAddress: "get",
  DSOLocalEquivalent: "get",
  NoCFIValue: "get",
  ConstantPtrAuth: "get",
  InlineAsm: "get",
  MetadataAsValue: "get",
  MDString: "get toString",
  ValueAsMetadata: "get toString",
  MDNode: "get getDistinct getDI getExpression getOperand getField withFields toString",
  DbgRecord: "toString",
  Type: "withScalarType canLosslesslyBitCastTo toString",
  IntegerType: "get",
  ByteType: "get",
  PointerType: "get",
  FunctionType: "get isValidReturnType isValidArgumentType",
  ArrayType: "get isValidElementType",
  VectorType: `get isValidElementType withScalarType withNumElements withIntegerElements withExtendedElements
    withTruncatedElements subdivided`,
  FixedVectorType: "get",
  ScalableVectorType: "get",
  StructType: "get isValidElementType",
  TargetExtType: "get",
  DataLayout: `isLegalInteger isNullZero isNonIntegralAddressSpace getPointerSizeInBits getIndexSizeInBits getIntPtrType
    getIndexType getTypeSizeInBits getTypeStoreSize getTypeAllocSize getABITypeAlign getPrefTypeAlign getStructLayout
    knownStoreSize knownAllocSize knownFieldOffset toString`,
  AttributeSet: "of has get getString with without withoutString filter equals toString",
  AttributeList: "param with without withFn withRet withParam equals",
  Cursor: "setPosition setDebugLoc",
};

/** Methods that the declarations hide, as `private` or `@internal`. */
const HIDDEN = {
  Value: "countUses",
  Use: "current",
  PHINode: "slot",
  BranchInst: "conditional",
  GlobalValue: "update",
  ConstantFP: "parts",
  Module: "list find",
  MDNode: "raw replaceValues",
  StructType: "facts",
  AttributeList: "edited",
  DataLayout: "pointer alignment integer known",
  Cursor: "place atomically",
  VectorBuilder: "maskedRead maskedWrite maskedAccess",
  IRBuilder: "sizeOf continuation blockBefore arm",
};

/** Classes that hold no IR. The context's checkpoints are the subject of the tracker's tests. */
const NOT_IR = ["Context", "UndoHistory", "Pattern"];

const namesIn = (table) =>
  Object.entries(table).flatMap(([owner, names]) => names.split(/\s+/).map((name) => `${owner}.${name}`));

function allMethods() {
  const classes = new Set();
  for (const value of Object.values(ir)) {
    if (!/^class\b/.test(`${value instanceof Function ? value : ""}`) || value.prototype instanceof Error) continue;
    for (let each = value; each !== Function.prototype; each = Object.getPrototypeOf(each)) classes.add(each);
  }
  return [...classes]
    .filter(({ name }) => !NOT_IR.includes(name))
    .flatMap((owner) =>
      [owner, owner.prototype].flatMap((holder) =>
        Object.entries(Object.getOwnPropertyDescriptors(holder))
          .filter(
            ([name, { value, set }]) => name !== "constructor" && (value instanceof Function || set !== undefined),
          )
          .map(([name]) => ({ holder, name, fullName: `${owner.name}.${name}` })),
      ),
    );
}

const SUITES = [editCases, builderCases];
const rows = SUITES.flatMap((suite) => suite(load(EVERYTHING)).map(([, text], i) => [`${text}`, suite, i]));

test.each(rows)("edit, revert and redo: %j", (_, suite, i) => {
  const fixture = load(EVERYTHING);
  const [body, expected] = suite(fixture)[i];
  const before = `${fixture.module}`;
  edit(fixture.module, body);
  const after = `${fixture.module}`;
  const removes = expected[0] === "-";
  const text = removes ? expected.slice(1) : expected;
  expect(removes ? before : after).toMatch(text);
  expect(removes ? after : before).not.toMatch(text);
});

test("every method is a query, or is called by one of the edits above", () => {
  const methods = allMethods();
  const declared = [...namesIn(QUERIES), ...namesIn(HIDDEN)];
  expect(declared.filter((name) => !methods.some(({ fullName }) => fullName === name))).toEqual([]);

  // Only a direct call that changes the IR counts, not one that another method makes.
  const editors = new Set();
  let tracker = null;
  let depth = 0;
  for (const { holder, name, fullName } of methods) {
    const original = holder[name];
    vi.spyOn(holder, name).mockImplementation(function (...args) {
      const version = tracker?.version;
      depth++;
      try {
        return original.apply(this, args);
      } finally {
        if (--depth === 0 && tracker?.version !== version) editors.add(fullName);
      }
    });
  }
  try {
    const fixture = load(EVERYTHING);
    for (const [, suite, i] of rows) {
      fixture.ctx.transaction((tx) => {
        const [body] = suite(fixture)[i];
        tracker = fixture.ctx.tracker;
        body();
        tracker = null;
        tx.revert();
      });
    }
  } finally {
    vi.restoreAllMocks();
  }
  expect(namesIn(QUERIES).filter((name) => editors.has(name))).toEqual([]);
  expect(
    methods.map(({ fullName }) => fullName).filter((name) => !editors.has(name) && !declared.includes(name)),
  ).toEqual([]);
});
