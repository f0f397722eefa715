import { IRError } from "../errors.js";
import { Enumeration } from "../metadata/dwarf.js";

export const MAX_CALLING_CONV = 1023;

export const CALLING_CONVS = new Enumeration(
  "",
  `ccc fastcc=8 coldcc ghccc anyregcc=13 preserve_mostcc preserve_allcc swiftcc cxx_fast_tlscc tailcc cfguard_checkcc
  swifttailcc preserve_nonecc x86_stdcallcc=64 x86_fastcallcc arm_apcscc arm_aapcscc arm_aapcs_vfpcc msp430_intrcc
  x86_thiscallcc ptx_kernel ptx_device spir_func=75 spir_kernel intel_ocl_bicc x86_64_sysvcc win64cc x86_vectorcallcc
  hhvmcc hhvm_ccc x86_intrcc avr_intrcc avr_signalcc amdgpu_vs=87 amdgpu_gs amdgpu_ps amdgpu_cs amdgpu_kernel
  x86_regcallcc amdgpu_hs amdgpu_ls=95 amdgpu_es aarch64_vector_pcs aarch64_sve_vector_pcs amdgpu_gfx=100
  aarch64_sme_preservemost_from_x0=102 aarch64_sme_preservemost_from_x2 amdgpu_cs_chain amdgpu_cs_chain_preserve
  m68k_rtdcc graalcc riscv_vector_cc=110 aarch64_sme_preservemost_from_x1
  ${Array.from({ length: 12 }, (_, i) => `riscv_vls_cc(${32 << i})`).join(" ")}
  amdgpu_gfx_whole_wave cheriot_compartmentcallcc cheriot_compartmentcalleecc cheriot_librarycallcc`,
);

/** The keyword of a calling convention, such as `fastcc`, or `cc` and its number. */
export function callingConvName(number: number): string {
  return CALLING_CONVS.nameOf(number) ?? `cc${number}`;
}

export function callingConvNumber(name: string): number {
  const number = CALLING_CONVS.numberOf(name) ?? Number(/^cc ?(\d+)$/.exec(name)?.[1]);
  if (!(number <= MAX_CALLING_CONV)) throw new IRError(`there is no calling convention named ${name}`);
  return number;
}
