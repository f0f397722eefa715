// How the checker treats each attribute, metadata kind and marker. Tests and proofs both go by these tables.

export type Treatment =
  /** It does not change what the code may do, so it may come and go. */
  | "hint"
  /** Runs enforce it wherever it stands. A proof encodes it, or is not attempted. */
  | "modelled"
  /** Modelled on the function under test. On a callee or a call it is a promise. */
  | "modelled-on-entry"
  /** A promise that the target may add to a function if the code that it reaches shows it to hold. */
  | "inferable"
  /** It is not enforced, so the target may drop it and may not add it. */
  | "promise"
  /** It limits the compiler, so the target may add it and may not drop it. */
  | "restriction"
  /** It says how values are passed. It must be the same on both sides, and at a call as on its callee. */
  | "convention"
  /** It must be the same on both sides. */
  | "same"
  /** The verdict is never `tested` or `proved`. */
  | "unsupported";

export const MAY_NOT_APPEAR: readonly Treatment[] = ["modelled-on-entry", "inferable", "promise", "convention", "same"];
export const MAY_NOT_VANISH: readonly Treatment[] = ["restriction", "convention", "same"];

function table(rows: Partial<Record<Treatment, string>>): ReadonlyMap<string, Treatment> {
  return new Map(
    Object.entries(rows).flatMap(([treatment, names]) =>
      names.split(/\s+/).map((name) => [name, treatment as Treatment] as const),
    ),
  );
}

/** String attributes are in quotes. */
export const ATTRIBUTES = table({
  hint: `alwaysinline cold flatten hot immarg inlinehint minsize noinline nonlazybind nooutline optdebug optforfuzzing
    optnone optsize "no-inline-line-tables" "nooutline" "profile-sample-accurate" "tune-cpu"
    "use-sample-profile" "warn-stack-size"`,
  modelled: "align dereferenceable dereferenceable_or_null nofpclass nonnull noreturn noundef nounwind range",
  "modelled-on-entry": "memory readnone readonly writeonly",
  inferable: "captures mustprogress nocallback nofree norecurse nosync willreturn",
  promise: `allocalign allockind allocptr allocsize builtin coro_elide_safe coro_only_destroy_when_complete
    dead_on_return dead_on_unwind initializes noalias nocreateundeforpoison nodivergencesource returned speculatable
    vscale_range writable "alloc-family" "alloc-variant-zeroed" "approx-func-fp-math" "less-precise-fpmad"
    "no-infs-fp-math" "no-nans-fp-math" "no-signed-zeros-fp-math" "no-trapping-math" "unsafe-fp-math"
    "vector-function-abi-variant"`,
  restriction: `convergent nobuiltin noduplicate noimplicitfloat noipa nomerge noredzone speculative_load_hardening
    ssp sspreq sspstrong strictfp "no-jump-tables"`,
  convention: `alignstack byref byval elementtype inalloca inreg nest noext preallocated signext sret swiftasync
    swifterror swiftself zeroext`,
  same: `denormal_fpenv disable_sanitizer_instrumentation fn_ret_thunk_extern hybrid_patchable jumptable nocf_check
    noprofile nosanitize_bounds nosanitize_coverage safestack sanitize_address sanitize_alloc_token
    sanitize_hwaddress sanitize_memory sanitize_memtag sanitize_numerical_stability sanitize_realtime
    sanitize_realtime_blocking sanitize_thread sanitize_type shadowcallstack skipprofile uwtable`,
  unsupported: "naked null_pointer_is_valid presplitcoroutine returns_twice",
});

/** Such as `"target-features"` and `"denormal-fp-math"`. */
export const UNLISTED_ATTRIBUTE: Treatment = "same";

/** A property of `!llvm.loop` counts as a kind of its own. Those that are not listed only steer passes. */
export const METADATA = table({
  hint: `DIAssignID alloc_token annotation callsite dbg heapallocsite irr_loop llvm.access.group llvm.loop
    make.implicit memprof nontemporal prof sandboxaux sandboxvec section_prefix srcloc unpredictable
    block.uniformity.profile call_target guid inline_history mem.cache_hint`,
  modelled: "align dereferenceable dereferenceable_or_null invariant.load nofpclass nonnull noundef range",
  "modelled-on-entry": "alias.scope noalias",
  promise: `callback callee_type callees captures coro.outside.frame fpmath invariant.group llvm.loop.mustprogress
    llvm.loop.parallel_accesses llvm.mem.parallel_loop_access mmra noalias.addrspace nofree nosanitize tbaa tbaa.struct`,
  same: `absolute_symbol associated exclude func_sanitize implicit.ref kcfi_type llvm.preserve.access.index pcsections
    type vcall_visibility callgraph elf_section_properties`,
});

/** LLVM lets any pass drop metadata that it does not know. */
export const UNLISTED_METADATA: Treatment = "promise";

/** What else an instruction or a function can carry. All other flags are modelled, as are `volatile` and orderings. */
export const KEYWORDS = {
  tail: "modelled",
  musttail: "restriction",
  notail: "restriction",
  reassoc: "promise",
  arcp: "promise",
  contract: "promise",
  afn: "promise",
  bundle: "same",
  cc: "convention",
  gc: "same",
  prefix: "same",
  prologue: "same",
} as const satisfies Record<string, Treatment>;
