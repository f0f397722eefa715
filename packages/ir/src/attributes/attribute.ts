import type { Type } from "../types/type.js";

// Each kind with the places where it may stand: on a `f`unction, a `p`arameter or a `r`eturn value.
// The order is LLVM's printing order.
const FLAG_PLACES = {
  allocalign: "p",
  allocptr: "p",
  alwaysinline: "f",
  builtin: "f",
  cold: "f",
  convergent: "f",
  coro_only_destroy_when_complete: "f",
  coro_elide_safe: "f",
  dead_on_return: "p",
  dead_on_unwind: "p",
  disable_sanitizer_instrumentation: "f",
  flatten: "f",
  fn_ret_thunk_extern: "f",
  hot: "f",
  hybrid_patchable: "f",
  immarg: "p",
  inreg: "pr",
  inlinehint: "f",
  jumptable: "f",
  minsize: "f",
  mustprogress: "f",
  naked: "f",
  nest: "p",
  noalias: "pr",
  nobuiltin: "f",
  nocallback: "f",
  nocf_check: "f",
  nocreateundeforpoison: "f",
  nodivergencesource: "f",
  noduplicate: "f",
  noext: "pr",
  nofree: "fp",
  noipa: "f",
  noimplicitfloat: "f",
  noinline: "f",
  nomerge: "f",
  nooutline: "f",
  noprofile: "f",
  norecurse: "f",
  noredzone: "f",
  noreturn: "f",
  nosanitize_bounds: "f",
  nosanitize_coverage: "f",
  nosync: "f",
  noundef: "pr",
  nounwind: "f",
  nonlazybind: "f",
  nonnull: "pr",
  null_pointer_is_valid: "f",
  optforfuzzing: "f",
  optdebug: "f",
  optsize: "f",
  optnone: "f",
  presplitcoroutine: "f",
  readnone: "p",
  readonly: "p",
  returned: "p",
  returns_twice: "f",
  signext: "pr",
  safestack: "f",
  sanitize_address: "f",
  sanitize_alloc_token: "f",
  sanitize_hwaddress: "f",
  sanitize_memtag: "f",
  sanitize_memory: "f",
  sanitize_numerical_stability: "f",
  sanitize_realtime: "f",
  sanitize_realtime_blocking: "f",
  sanitize_thread: "f",
  sanitize_type: "f",
  shadowcallstack: "f",
  skipprofile: "f",
  speculatable: "f",
  speculative_load_hardening: "f",
  ssp: "f",
  sspreq: "f",
  sspstrong: "f",
  strictfp: "f",
  swiftasync: "p",
  swifterror: "p",
  swiftself: "p",
  willreturn: "f",
  writable: "p",
  writeonly: "p",
  zeroext: "pr",
};
const TYPE_PLACES = { byref: "p", byval: "p", elementtype: "pr", inalloca: "p", preallocated: "fp", sret: "p" };
const VALUE_PLACES = {
  align: "pr",
  allockind: "f",
  allocsize: "f",
  captures: "p",
  denormal_fpenv: "f",
  dereferenceable: "pr",
  dereferenceable_or_null: "pr",
  memory: "f",
  nofpclass: "pr",
  alignstack: "fpr",
  uwtable: "f",
  vscale_range: "f",
  range: "pr",
  initializes: "p",
};

export type FlagAttributeKind = keyof typeof FLAG_PLACES;
export type TypeAttributeKind = keyof typeof TYPE_PLACES;
/** The kinds of attribute that LLVM defines, as opposed to free-form strings. */
export type AttributeKind = FlagAttributeKind | TypeAttributeKind | keyof typeof VALUE_PLACES;

export const MOD_REFS = ["none", "read", "write", "readwrite"] as const;
export type ModRef = (typeof MOD_REFS)[number];
export const MEMORY_LOCATIONS = [
  "argmem",
  "inaccessiblemem",
  "errnomem",
  "other",
  "target_mem0",
  "target_mem1",
] as const;
export type MemoryLocationKind = (typeof MEMORY_LOCATIONS)[number];
export type MemoryEffects = Readonly<Record<MemoryLocationKind, ModRef>>;

/** The effects that are `access` everywhere, but for the exceptions. */
export function memoryEffects(access: ModRef, exceptions: Partial<MemoryEffects> = {}): MemoryEffects {
  return Object.freeze(
    Object.fromEntries(MEMORY_LOCATIONS.map((where) => [where, exceptions[where] ?? access])),
  ) as MemoryEffects;
}

/** How much of a pointer escapes. Nothing does if both are `none`. */
export interface CaptureComponents {
  readonly address: "none" | "address_is_null" | "address";
  readonly provenance: "none" | "read_provenance" | "provenance";
}

export const ALLOC_KINDS = ["alloc", "realloc", "free", "uninitialized", "zeroed", "aligned"] as const;
export type AllocKind = (typeof ALLOC_KINDS)[number];

/** The bits of `nofpclass` and `llvm.is.fpclass`, with each group before its members. */
export const FP_CLASSES = {
  all: 1023,
  nan: 3,
  snan: 1,
  qnan: 2,
  inf: 516,
  ninf: 4,
  pinf: 512,
  zero: 96,
  nzero: 32,
  pzero: 64,
  sub: 144,
  nsub: 16,
  psub: 128,
  norm: 264,
  nnorm: 8,
  pnorm: 256,
} as const;

export const DENORMAL_KINDS = ["ieee", "preservesign", "positivezero", "dynamic"] as const;
export type DenormalKind = (typeof DENORMAL_KINDS)[number];

/** What becomes of a subnormal result, and of a subnormal operand. */
export interface DenormalMode {
  readonly output: DenormalKind;
  readonly input: DenormalKind;
}

/** Attributes are plain, immutable data. */
export type Attribute = Readonly<
  | { kind: FlagAttributeKind }
  | { kind: TypeAttributeKind; type: Type }
  | { kind: "align" | "alignstack"; value: number }
  | { kind: "dereferenceable" | "dereferenceable_or_null"; bytes: bigint }
  | { kind: "allockind"; kinds: readonly AllocKind[] }
  | { kind: "allocsize"; sizeArg: number; countArg: number | null }
  | { kind: "captures"; other: CaptureComponents; ret: CaptureComponents }
  /** Only the first `bytes` are dead. Without them, the whole object is. */
  | { kind: "dead_on_return"; bytes: bigint }
  /** `floatMode` is for the type `float`, and `mode` for the others. */
  | { kind: "denormal_fpenv"; mode: DenormalMode; floatMode: DenormalMode }
  | { kind: "memory"; effects: MemoryEffects }
  | { kind: "nofpclass"; mask: number }
  | { kind: "uwtable"; sync: boolean }
  /** A `max` of 0 means no bound. */
  | { kind: "vscale_range"; min: number; max: number }
  /** From `lower` up to but not including `upper`, wrapping. Both are signed. */
  | { kind: "range"; type: Type; lower: bigint; upper: bigint }
  | { kind: "initializes"; ranges: readonly (readonly [bigint, bigint])[] }
  | { kind: "string"; key: string; value: string }
>;

export type AttributeOf<Kind extends Attribute["kind"]> = Attribute & { readonly kind: Kind };

/** An attribute, or the name of one that has no arguments. */
export type AttributeLike = Attribute | FlagAttributeKind;

export type AttributePlace = "function" | "parameter" | "return";

export interface AttributeInfo {
  readonly rank: number;
  readonly shape: "flag" | "type" | "value";
  readonly places: string;
}

export const ATTRIBUTE_KINDS: ReadonlyMap<string, AttributeInfo> = new Map(
  Object.entries({ ...FLAG_PLACES, ...TYPE_PLACES, ...VALUE_PLACES }).map(([kind, places], rank) => {
    const shape = kind in FLAG_PLACES ? "flag" : kind in TYPE_PLACES ? "type" : "value";
    return [kind, { rank, shape, places }];
  }),
);

export function fitsPlace({ kind }: Attribute, place: AttributePlace): boolean {
  return ATTRIBUTE_KINDS.get(kind)?.places.includes(place[0]) ?? true;
}
