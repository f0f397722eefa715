// Loops from numeric, image and text code, written after the vectorizer was tuned. prelude.h gives the rules.
#include "prelude.h"

// ---- Numeric

void horner(f64 *out, const f64 *a, const f64 *b, long n) {
  for (long i = 0; i < n; i++) {
    f64 x = a[i];
    out[i] = (((x * 0.0416 + 0.1666) * x + 0.5) * x + 1) * x + b[i];
  }
}

void leaky_relu_backward(f32 *R out, const f32 *R a, const f32 *R b, long n) {
  for (int i = 0; i < (int)n; i++) out[i] = a[i] > 0 ? b[i] : b[i] * 0.01f;
}

MAY_REASSOCIATE void sum_and_squares(f64 *R out, const f64 *R a, const f64 *R b, long n) {
  REASSOCIATE
  f64 sum = 0, squares = 0;
  for (long i = 0; i < n; i++) sum += a[i] - b[i], squares += (a[i] - b[i]) * (a[i] - b[i]);
  out[0] = sum, out[1] = squares;
}

void transposed_product(f64 *R out, const f64 *R a, const f64 *R b, long n) {
  long m = n / 24;
  for (long column = 0; column < m; column++) {
    f64 sum = 0;
    for (long row = 0; row < m; row++) sum += a[row * m + column] * b[row];
    out[column] = sum;
  }
}

void move_particles(f32 *R out, const f32 *R a, const f32 *R b, long n) {
  for (long i = 0; i < n; i++)
    for (int axis = 0; axis < 3; axis++) out[3 * i + axis] += a[3 * i + axis] * b[i];
}

void forward_substitution(f64 *R out, const f64 *R a, const f64 *R b, long n) {
  for (long i = 1; i < n; i++) out[i] = b[i] - a[i] * out[i - 1];
}

static f32 scratch[2048];

void normalize(f32 *R out, const f32 *R a, const f32 *R b, long n) {
  f32 least = 0, most = 1;
  for (int i = 0; i < (int)n; i++) {
    scratch[i] = a[i] + b[i];
    if (scratch[i] < least) least = scratch[i];
    if (scratch[i] > most) most = scratch[i];
  }
  for (int i = 0; i < (int)n; i++) out[i] = (scratch[i] - least) / (most - least);
}

void fixed_point_gain(i16 *out, const i16 *a, const i16 *b, long n) {
  for (long i = 0; i < n; i++) out[i] = (a[i] * b[i] + (1 << 14)) >> 15;
}

// ---- Images

void premultiply(u8 *R out, const u8 *R a, const u8 *R b, long n) {
  for (long i = 0; i < n; i++) {
    u8 alpha = a[4 * i + 3];
    for (int channel = 0; channel < 3; channel++) out[4 * i + channel] = a[4 * i + channel] * alpha / 255;
    out[4 * i + 3] = alpha;
  }
}

void pack_rgb565(u16 *R out, const u32 *R a, const u32 *R b, long n) {
  for (long i = 0; i < n; i++) out[i] = (a[i] >> 8 & 0xf800) | (a[i] >> 5 & 0x07e0) | (a[i] >> 3 & 0x001f);
}

void halve_rows(u8 *R out, const u8 *R a, const u8 *R b, long n) {
  for (long x = 0; x < n; x++) out[x] = (a[2 * x] + a[2 * x + 1] + b[2 * x] + b[2 * x + 1] + 2) >> 2;
}

void edges(u8 *R out, const u8 *R a, const u8 *R b, long n) {
  int width = n / 8, height = 24;
  for (int y = 1; y < height - 1; y++)
    for (int x = 1; x < width - 1; x++) {
      const u8 *p = a + y * width + x;
      int sum = __builtin_abs(p[1] - p[-1]) + __builtin_abs(p[width] - p[-width]);
      out[y * width + x] = sum > 255 ? 255 : sum;
    }
}

static i32 block[32][32];

void column_sums(i32 *R out, const i32 *R a, const i32 *R b, long n) {
  for (int y = 0; y < 32; y++)
    for (int x = 0; x < 32; x++) block[y][x] = a[32 * y + x] - b[x];
  for (int x = 0; x < 32; x++)
    for (int y = 1; y < 32; y++) block[y][x] += block[y - 1][x];
  for (long i = 0; i < n; i++) out[i] = block[i >> 5 & 31][i & 31];
}

void unfilter_average(u8 *out, const u8 *a, const u8 *b, long n) {
  for (long i = 4; i < n; i++) out[i] = a[i] + ((out[i - 4] + b[i]) >> 1);
}

// ---- Text

void count_words(i32 *R out, const u8 *R a, const u8 *R b, long n) {
  int words = 0, inside = 0;
  for (long i = 0; i < n; i++) {
    int letter = a[i] > ' ';
    words += letter && !inside;
    inside = letter;
  }
  out[0] = words;
}

void is_ascii_and_length(i64 *R out, const u8 *R a, const u8 *R b, long n) {
  int ascii = 1;
  long characters = 0;
  for (long i = 0; i < n; i++) {
    if (a[i] & 0x80) ascii = 0;
    if ((a[i] & 0xc0) != 0x80) characters++;
  }
  out[0] = ascii, out[1] = characters;
}

void to_hex(u8 *R out, const u8 *R a, const u8 *R b, long n) {
  for (long i = 0; i < n; i++) {
    int high = a[i] >> 4, low = a[i] & 15;
    out[2 * i] = high < 10 ? '0' + high : 'a' + high - 10;
    out[2 * i + 1] = low < 10 ? '0' + low : 'a' + low - 10;
  }
}

void adler_sums(u32 *R out, const u8 *R a, const u8 *R b, long n) {
  u32 low = 1, high = 0;
  for (long i = 0; i < n; i++) low += a[i], high += low;
  out[0] = high % 65521 << 16 | low % 65521;
}

void last_slash(i64 *R out, const u8 *R a, const u8 *R b, long n) {
  long at = -1;
  for (long i = 0; i < n; i++)
    if (a[i] == '/' || a[i] == '\\') at = i;
  out[0] = at;
}

void drop_spaces(u8 *R out, const u8 *R a, const u8 *R b, long n) {
  long length = 0;
  for (long i = 0; i < n; i++)
    if (a[i] != ' ') out[length++] = a[i];
}
