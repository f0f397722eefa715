// A second set, written after the vectorizer's rules. The header of kernels.c gives the conventions.

typedef unsigned char u8;
typedef short i16;
typedef int i32;
typedef unsigned u32;
typedef unsigned long long u64;
typedef float f32;
typedef double f64;

#define INLINE static inline __attribute__((always_inline))

void fir4_f32(f32 *restrict out, const f32 *restrict a, const f32 *restrict b) {
  for (int i = 0; i < 16; i++) out[i] = a[i] * b[0] + a[i + 1] * b[1] + a[i + 2] * b[2] + a[i + 3] * b[3];
}

void transpose4_add(i32 *restrict out, const i32 *restrict a, const i32 *restrict b) {
  for (int r = 0; r < 4; r++)
    for (int c = 0; c < 4; c++) out[4 * r + c] = a[4 * c + r] + b[4 * r + c];
}

void rgba_to_gray(u8 *restrict out, const u8 *restrict a, const u8 *restrict b) {
  for (int i = 0; i < 16; i++) out[i] = (u8)((77 * a[4 * i] + 150 * a[4 * i + 1] + 29 * a[4 * i + 2]) >> 8);
}

void swap_red_blue(u8 *restrict out, const u8 *restrict a, const u8 *restrict b) {
  for (int i = 0; i < 32; i += 4) {
    out[i] = a[i + 2], out[i + 1] = a[i + 1];
    out[i + 2] = a[i], out[i + 3] = a[i + 3];
  }
}

void average_u8(u8 *restrict out, const u8 *restrict a, const u8 *restrict b) {
  for (int i = 0; i < 32; i++) out[i] = (u8)((a[i] + b[i] + 1) >> 1);
}

void interleave_i16(i16 *restrict out, const i16 *restrict a, const i16 *restrict b) {
  for (int i = 0; i < 16; i++) out[2 * i] = (i16)(a[i] >> 1), out[2 * i + 1] = (i16)(b[i] >> 1);
}

void fft_radix2(f32 *restrict out, const f32 *restrict a, const f32 *restrict b) {
#pragma clang fp contract(off)
  for (int i = 0; i < 16; i += 2) {
    f32 re = a[16 + i] * b[i] - a[17 + i] * b[i + 1], im = a[16 + i] * b[i + 1] + a[17 + i] * b[i];
    out[i] = a[i] + re, out[i + 1] = a[i + 1] + im;
    out[16 + i] = a[i] - re, out[17 + i] = a[i + 1] - im;
  }
}

void horner_f64(f64 *restrict out, const f64 *restrict a, const f64 *restrict b) {
  for (int i = 0; i < 8; i++) out[i] = ((b[0] * a[i] + b[1]) * a[i] + b[2]) * a[i] + b[3];
}

void squared_error(u32 *restrict out, const u8 *restrict a, const u8 *restrict b) {
  u32 sum = 0;
  for (int i = 0; i < 32; i++) sum += (u32)((a[i] - b[i]) * (a[i] - b[i]));
  out[0] = sum;
}

void count_above(i32 *restrict out, const i32 *restrict a, const i32 *restrict b) {
  i32 count = 0;
  for (int i = 0; i < 24; i++) count += a[i] > b[i];
  out[0] = count;
}

INLINE u32 rotr32(u32 x, int n) { return x >> n | x << (32 - n); }

void sha_schedule(u32 *restrict out, const u32 *restrict a, const u32 *restrict b) {
  for (int i = 0; i < 8; i++) {
    u32 x = a[i + 1];
    out[i] = a[i] + b[i] + (rotr32(x, 7) ^ rotr32(x, 18) ^ (x >> 3));
  }
}

void dequantize(f32 *restrict out, const i16 *restrict a, const i16 *restrict b) {
  const f32 scale = 1.0f / 256;
  for (int i = 0; i < 20; i++) out[i] = (f32)(a[i] - b[i % 4]) * scale;
}

void prefix_sums(u64 *restrict out, const u64 *restrict a, const u64 *restrict b) {
  u64 sum = b[0];
  for (int i = 0; i < 16; i++) out[i] = sum += a[i];
}
