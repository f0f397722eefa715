/** The attachment kinds that LLVM numbers in advance. Attachments print in the order of their kinds. */
export const FIXED_KINDS = `dbg tbaa prof fpmath range tbaa.struct invariant.load alias.scope noalias nontemporal
  llvm.mem.parallel_loop_access nonnull dereferenceable dereferenceable_or_null make.implicit unpredictable
  invariant.group align llvm.loop type section_prefix absolute_symbol associated callees irr_loop llvm.access.group
  callback llvm.preserve.access.index vcall_visibility noundef annotation nosanitize func_sanitize exclude memprof
  callsite kcfi_type pcsections DIAssignID coro.outside.frame mmra noalias.addrspace callee_type nofree captures
  alloc_token implicit.ref`;

/** The attachment kinds that LLVM 23 numbers in advance, after those of LLVM 22. */
export const NEW_FIXED_KINDS = `nofpclass call_target inline_history elf_section_properties guid mem.cache_hint
  block.uniformity.profile callgraph`.split(/\s+/);
