// Optimisers know what these functions do, so a rewrite may rely on more than a call's attributes.

const MATH = `a?(sin|cos|tan)h? atan2 cabs cbrt ceil copysign erfc? [tl]gamma exp(2|10|m1)? fabs fdim floor fma fmax
fmin fm(ax|in)imum(_num)? fmod frexp hypot ilogb ldexp log(2|10|1p|b)? modf nan nearbyint next(after|toward) pow
remainder remquo l{0,2}rint l{0,2}round roundeven scalbl?n sincos sqrt trunc`;

const OTHERS = String.raw`(str|stp|wcs|mem)[a-z0-9_]{3,10} b(cmp|copy|zero) ato(f|i|l|ll) l{0,2}abs (ffs|fls)l{0,2}
is(ascii|digit) toascii (hton|ntoh)[ls] v?(f|s|sn)?i?(printf|scanf) f?(put|get)(c|s|char)(_unlocked)?
f(read|write)(_unlocked)? perror (vec_)?(m|c|re|v|pv)alloc(f|array)? (vec_)?free aligned_alloc posix_memalign
qsort exit abort atexit getenv _Z(n[wa]|d[la]).* _ZG[Vv].* __(?!assert|errno|ctype).* \?\?.* llvm\..* objc_.*`;

const either = (words: string): string => words.split(/\s+/).join("|");

let pattern: RegExp | undefined;

export function isLibraryName(name: string): boolean {
  pattern ??= new RegExp(`^((${either(MATH)})[fl]?|${either(OTHERS)})$`);
  return pattern.test(name);
}
