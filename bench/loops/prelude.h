// The rules for a loop kernel. native.ts reads the element types from the signature:
//
//   void NAME(U *restrict out, const T *restrict a, const T *restrict b, long n)
//
// n is from 0 to 2048, and a kernel touches at most 8n + 1024 elements of each buffer.
// Without `restrict` on `out`, it is also checked on overlapping buffers.
// It must be free of undefined behaviour on i32 within +-2^20, i64 within +-2^40, any value of the
// other integer types, and any float. A kernel that may reassociate gets small whole numbers, on
// which every order gives the same result. It loads nothing that it does not use, since the driver
// allows only the memory that the optimised scalar code touches.

typedef signed char i8;
typedef unsigned char u8;
typedef short i16;
typedef unsigned short u16;
typedef int i32;
typedef unsigned u32;
typedef long long i64;
typedef unsigned long long u64;
typedef float f32;
typedef double f64;

#define R restrict
#ifdef __clang__
#define MAY_REASSOCIATE
#define REASSOCIATE _Pragma("clang fp reassociate(on)")
#else
#define MAY_REASSOCIATE __attribute__((optimize("associative-math", "no-signed-zeros")))
#define REASSOCIATE
#endif
